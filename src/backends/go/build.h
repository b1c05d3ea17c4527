/* The test programs of one `go test` command, in each form that is needed. The checkout is never
 * touched: the rewritten files reach the compiler through -overlay. */
#pragma once

#include "formats/json_file.h"
#include "source/scope.h"
#include "util/folder.h"
#include "util/launch.h"

typedef enum {
    TK_GO_PLAIN,
    TK_GO_WITH_PROBES,
    TK_GO_WITH_MUTANTS,
    TK_GO_FORM_COUNT,
} TkGoForm;

typedef struct {
    char *folder;         /* which also has the descriptions of rewritten code */
    GHashTable *launches; /* as `go test` would start each program, by its package's path */
    json_t *tests;        /* what the tool tells of them */
    GError *failure;
} TkGoPrograms;

/* It goes when its last reference does. All of this is safe on several threads. */
typedef struct {
    TkLaunch launch;
    TkFolder *folder;
    GStrv modules; /* a path and a folder for each main module */
    GMutex mutex;
    TkGoPrograms forms[TK_GO_FORM_COUNT];
} TkGoBuild;

/* It has the plain programs, so a build that fails is the project's own. */
TkGoBuild *tk_go_build_new(const TkLaunch *launch, GError **error);
TkGoBuild *tk_go_build_ref(TkGoBuild *build);
void tk_go_build_unref(TkGoBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkGoBuild, tk_go_build_unref)

/* What a job keeps. */
typedef struct {
    TkGoBuild *build;
    const char *package; /* the build's own string */
    char *pattern;       /* for -run: the user's, narrowed to this function */
    gboolean is_cut;     /* -run or -skip may leave out some of its subtests */
} TkGoFunction;

/* Its package's program, which is built when it is first asked for. `scope` says which files are
 * rewritten then. */
const TkLaunch *tk_go_program_of(const TkGoFunction *function, TkGoForm form, const TkScope *scope,
                                 GError **error);
/* The names (strings) of its tests, examples and fuzz targets. */
GPtrArray *tk_go_functions_of(const TkLaunch *program, GError **error);
