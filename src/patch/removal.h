/* What a language or a runner provides so that a patch can remove its tests, and what it can use
 * for that. A recording says where a test is written. A remover only takes out what it fully
 * understands there, and else objects. An objection is a lasting string that ends the sentence
 * "The test is left because ...", and NULL stands for none. */
#pragma once

#include "patch/cuts.h"
#include "patch/project.h"
#include "suite/suite.h"

#define TK_NO_ROW G_MAXUINT

#define TK_OBJECTION_MADE "it is made by a macro, a loop or other code"
#define TK_OBJECTION_INHERITED "it is inherited, or hides an inherited test"
#define TK_OBJECTION_SUBCLASS "a subclass inherits it"
#define TK_OBJECTION_LAST "it is the last test of its class or file"
#define TK_OBJECTION_UNLISTED "no line of the checkout plainly registers it alone"
#define TK_OBJECTION_SNAPSHOT "it has a snapshot, which would be left behind"

/* One test function, with all the stored tests that are made of it. */
typedef struct TkRemoval {
    const TkSuite *suite;
    TkProject *project;
    TkCuts *cuts;
    TkPatchFile *file;
    const GPtrArray *tests; /* of TkTest */
    const TkDefinition *definition;
    gboolean is_last_in_file; /* of the stored tests that have not been removed */

    /* The remover's `read` fills the rest. */
    TkSpan whole;         /* with its annotations */
    const TkToken *name;  /* or NULL */
    gboolean is_complete; /* it has no cases but `tests` */
    /* Only if each case is one row. */
    GArray *rows;            /* of TkSpan */
    guint *row_numbers;      /* for each test; TK_NO_ROW at first */
    GArray *labels;          /* of TkSpan: a second list with an item for each row; or NULL */
    TkSpan table;            /* the declaration that holds the rows, if `whole` does not */
    gboolean are_statements; /* and not items of a list */
    gboolean keeps_comma;    /* before the last row */
} TkRemoval;

struct TkRemover {
    const char *(*read)(TkRemoval *removal);
    /* Cuts the function, and whatever must go with it. */
    const char *(*remove)(TkRemoval *removal);
    /* For a word that cut code has used: if it declares an import or a private helper that nothing
     * else uses, cuts that. */
    void (*cut_unused)(TkRemoval *removal, TkPatchFile *file, const TkToken *word);
    /* After all cuts for a function or a row; it may be NULL. */
    const char *(*finish)(TkRemoval *removal);
};

static inline const TkTest *tk_removal_test(const TkRemoval *removal, guint index) {
    return removal->tests->pdata[index];
}

/* Opens the file of its tests, and has the remover read it. `suite`, `project` and `tests` must be
 * set. */
const char *tk_removal_read(TkRemoval *removal);
void tk_removal_clear(TkRemoval *removal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkRemoval, tk_removal_clear)

/* For a runner that numbers the cases: makes rows of a bracket's items, if there are as many. */
void tk_removal_number_rows(TkRemoval *removal, const TkToken *bracket);
/* Whether the tests are all the cases that the runner has counted. */
gboolean tk_removal_has_all_cases(const TkRemoval *removal);

/* Each TkPatchFile that holds a word and has the remover of the test's own file, which is among
 * them. A file that cannot be read as tokens has none. */
GPtrArray *tk_removal_holders(const TkRemoval *removal, const char *word);
/* Whether a file, which may be another, holds a word. */
gboolean tk_removal_file_holds(const TkPatchFile *file, const char *word);
/* The name of a file, without its folder and its ending. The caller frees it. */
char *tk_removal_stem(const TkPatchFile *file);
/* Whether no other file of the project, and no recorded command, names the test's file. */
gboolean tk_removal_may_delete_file(const TkRemoval *removal);
/* Whether its own file uses a word only within a declaration. */
gboolean tk_is_unused(const TkPatchFile *file, const TkToken *word, TkSpan declaration);
/* The objection that the test is named there. `token` may be NULL. */
const char *tk_objection_named(const TkPatchFile *file, const TkToken *token);

/* Has the remover cut what the cuts so far have left unused, and finish. */
const char *tk_removal_tidy(TkRemoval *removal);
