/* Parsing a command's options, and what most commands have in common. */
#pragma once

#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/table.h"
#include "store/store.h"
#include "suite/faults.h"

#define TK_ANY_NUMBER G_MAXUINT

typedef struct {
    const GOptionEntry *entries; /* the command's own; may be NULL */
    guint fewest_operands;
    guint most_operands;
    gboolean writes_settings; /* so the file that --settings names need not exist */
    gboolean reads_calls;     /* and so takes the options for them */
    /* Explored paths are not what a test checks, so they must not make it seem to cover another. */
    gboolean judges_tests;
} TkSyntax;

/* For a command that decides between tests. */
#define TK_JUDGING_SYNTAX(entries, most_operands)                                                  \
    ((TkSyntax){(entries), 0, (most_operands), .reads_calls = TRUE, .judges_tests = TRUE})

typedef struct {
    char *store_path;
    TkTableFormat format;
    GStrv operands;
    TkSettings settings;
    gboolean names_settings; /* by an option or the environment */
    TkCallChoices calls;
} TkOptions;

/* Declare text options as G_OPTION_ARG_FILENAME, which takes bytes as they are in any locale. */
gboolean tk_options_parse(const TkCommand *command, const TkSyntax *syntax, GStrv arguments,
                          TkOptions *options, GError **error);
void tk_options_clear(TkOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkOptions, tk_options_clear)

/* Reads the value of `option`: a number from 0 to `most`, which `unit` may follow. `wanted` says so
 * in words. */
gboolean tk_options_number(const char *option, const char *text, const char *unit, double most,
                           const char *wanted, double *number, GError **error);
gboolean tk_options_distance(const char *option, const char *text, double *distance,
                             GError **error);
gboolean tk_options_share(const char *text, double *percent, GError **error);
/* Such as 90s, 1.5m or 1h30m. NAN if it is no time. */
double tk_options_seconds(const char *text);
/* For -j. */
gboolean tk_options_check_threads(int threads, GError **error);

gboolean tk_is_same_file(const char *first, const char *second);
/* Finds out now, rather than after the work, whether the file may be written. */
gboolean tk_options_check_output(const TkOptions *options, const char *path, GError **error);

/* The store's suite, with the settings applied; it is an error if that has no tests. */
TkSuite *tk_options_load(const TkOptions *options, TkLoadFlags flags, GError **error);
/* With annotated facts, but no features made of them; it is an error if it has none. */
TkSuite *tk_options_load_facts(const TkOptions *options, GError **error);
/* By its name as it is or as a table spells it, or by a part that only its name has. */
gboolean tk_options_find_test(const TkSuite *suite, const char *name, guint *number,
                              GError **error);
/* Of guint: the tests that some globs match, or all if they are NULL. Each must match one. */
GArray *tk_options_match_tests(const TkSuite *suite, GStrv globs, GError **error);

GOptionEntry tk_faults_option(char **path);
TkFaults *tk_options_load_faults(const char *path, const TkSuite *suite, GError **error);
