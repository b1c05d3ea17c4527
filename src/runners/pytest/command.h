/* A pytest command: how to add options to it, and to ask it for its tests. */
#pragma once

#include "exec/job.h"
#include "suite/suite.h"

#define TK_PYTEST "pytest"
#define TK_PYTEST_PROGRAM "py\\.?test(-3)?"

/* Also for `python -m pytest`, `uv run pytest` and the like. */
gboolean tk_is_pytest(const char *const *command);
/* `first` goes before the command's own options, which thus win, and `last` after them. */
GStrv tk_pytest_command(GStrv command, const char *const *first, const char *const *last);

/* The command without any @FILE, which is taken for a selection that has since changed. With a
 * `suite` it also reaches what that suite's other pytest commands do, such as those of other
 * shards: it has all their paths, and its options only if they all have the same. */
GStrv tk_pytest_widen(const TkLaunch *launch, const TkSuite *suite);

typedef struct {
    GPtrArray *ids;          /* in pytest's order */
    GHashTable *known;       /* the same, as a set */
    char *prefix;            /* that makes an id an argument, in the command's folder */
    GStrv command;           /* without the files and folders that it named */
    gboolean remembers_runs; /* as with --lf, and so may leave tests out */
} TkPytestList;

TkPytestList *tk_pytest_list(const TkLaunch *launch, GError **error);
void tk_pytest_list_free(TkPytestList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPytestList, tk_pytest_list_free)

/* The caller frees it. */
char *tk_pytest_file_of(const char *id);
/* For an id or a file. The caller frees it. */
char *tk_pytest_argument(const TkPytestList *list, const char *id);
/* The arguments, in pytest's order, for the listed tests that `suite` does not know and for those
 * that are chosen. `is_chosen` may be NULL. */
GPtrArray *tk_pytest_arguments(const TkPytestList *list, const TkSuite *suite,
                               const gboolean *is_chosen);
/* Fails if it is known to be too old for a file of arguments. */
gboolean tk_pytest_check_version(const TkLaunch *launch, GError **error);
