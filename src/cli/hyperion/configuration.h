/* What Hyperion's own commands have in common: a JSON configuration, fact files in place of a
 * store, and JSON output. */
#pragma once

#include "cli/options.h"
#include "measure/facts/similarity.h"

typedef struct {
    const char *path;
    json_t *root;
    const TkOptions *options;
} TkHyperionConfiguration;

/* A key that is not among `keys` gets a notice or, if `is_strict`, is an error. */
gboolean tk_hyperion_open(const TkOptions *options, const char *const *keys, gboolean is_strict,
                          TkHyperionConfiguration *configuration, GError **error);
void tk_hyperion_clear(TkHyperionConfiguration *configuration);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkHyperionConfiguration, tk_hyperion_clear)

/* Leaves `text` as it is if the key is missing, null or empty. */
gboolean tk_hyperion_text(const TkHyperionConfiguration *configuration, const char *key,
                          const char **text, GError **error);
/* Likewise, for a file that is to be written. */
gboolean tk_hyperion_output(const TkHyperionConfiguration *configuration, const char *key,
                            const char **path, GError **error);
/* Leaves `list` NULL if it is empty. One string will do. */
gboolean tk_hyperion_list(const TkHyperionConfiguration *configuration, const char *key,
                          GStrv *list, GError **error);

/* The tests of the files under "invokes", in order of name and annotated. */
TkSuite *tk_hyperion_read_facts(const TkHyperionConfiguration *configuration, GError **error);
/* By the configuration's domain and source. */
gboolean tk_hyperion_find_pairs(const TkHyperionConfiguration *configuration, const TkSuite *suite,
                                const char *criterion_name, TkPairVisitor visit, gpointer data,
                                GError **error);
/* To "outputFile", or else to standard output. */
gboolean tk_hyperion_write(const TkHyperionConfiguration *configuration, const char *json,
                           GError **error);
