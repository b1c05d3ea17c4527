/* What testkin must know of a language to follow its source text. Each back end describes its own,
 * so that nothing in this folder asks which language it has in hand. */
#pragma once

#include <glib.h>

typedef struct TkEdit TkEdit;
typedef struct TkNode TkNode;
typedef struct TkRemover TkRemover;
typedef struct TkToken TkToken;

/* Which tests a change can touch. */
typedef enum {
    TK_REACH_LINES,    /* only the tests that ran one of the edit's ranges */
    TK_REACH_FUNCTION, /* any that ran a line of the function */
    TK_REACH_FILE,     /* any that ran code of the file */
    TK_REACH_ALL,
} TkReach;

/* For a language of C's family, which is read as tokens and outlined down to its statements. */
typedef struct {
    /* See source/tokens.h. */
    gboolean has_preprocessor;
    gboolean has_text_blocks; /* between triple quotes */
    const char *raw_prefixes; /* of R"(text)", split by spaces; or NULL */

    /* See source/outline.h. */
    gboolean has_functions_in_scopes;
    /* Whether the word makes its declaration a class, a namespace or the like. */
    gboolean (*names_scope)(const TkToken *word);
    /* Whether the word names a function although no parameters follow; or NULL. */
    gboolean (*names_bare_function)(const TkNode *scope, const TkToken *word);
    /* For a brace after what looks like a function's head. */
    gboolean (*opens_function)(const TkNode *scope, const TkToken *brace, gboolean names_scope);

    /* See source/edits.h. */
    gboolean binds_without_names; /* a parameter's name is no part of a signature */
    /* `is_known_name` says whether the old text has its name anywhere. */
    TkReach (*reach_of_new_function)(const TkNode *function, gboolean is_known_name);
    /* Widens an edit to what is no function. If this is NULL, it reaches all that can see it. */
    void (*judge_declaration)(const TkNode *node, const TkNode *other_file, TkEdit *edit);
    /* Whether other files can only get at its data through its functions; or NULL. */
    gboolean (*shares_no_data)(const TkNode *file);
} TkTokenSyntax;

/* A function whose body has changed. */
typedef struct {
    const char *before;
    const char *after;
    const char *old_body; /* the parts of those that come after the head */
    const char *new_body;
    gboolean has_code; /* some profile knows a line of it */
} TkFunctionChange;

/* For a name in `head`. */
#define TK_NAME_GROUP "([\\w\\x80-\\xff]+)"

/* For any other, which is read as lines and divided into its outermost functions. */
typedef struct {
    /* See source/text_lines.h. */
    const char *line_comment;
    const char *directive; /* a line comment that starts so is code; or NULL */
    gboolean has_block_comments;
    gboolean nests_comments;
    const char *makes_comments_count; /* if this regular expression matches anywhere; or NULL */
    /* The end of the string or character at `text`: `text` if none starts there, and NULL if it
     * has no end. */
    const char *(*skip_literal)(const char *text);
    /* The same for a slash, which may start a regular expression after some of a `line`; or NULL.
     */
    const char *(*skip_pattern)(const char *line, const char *text);

    /* See source/sections.h. */
    /* A regular expression for a function's first line. Its first group is a class, a receiver or
     * the mark of a test, and its second the function. */
    const char *head;
    gboolean is_indented;             /* else a body stands in braces */
    gboolean has_heads_in_brackets;   /* as in a module */
    gboolean ends_with_line;          /* so a function needs no brace or semicolon at its end */
    gboolean runs_head_at_definition; /* and not at each call */

    /* See source/edits.h. */
    gboolean counts_first_line; /* a statement of several lines may show only on its first */
    /* Why a change may touch tests that ran no line of the function; NULL, as this may be too, if
     * it cannot. */
    const char *(*find_hidden_reach)(const TkFunctionChange *change);
    /* Whether a new function of this name can only run if it is called; NULL if none is sure to. */
    gboolean (*needs_a_call)(const char *name);
    const char *const *decorators; /* the beginnings of lines that belong to the next function */
} TkLineSyntax;

/* Whom a piece of test code can make a difference to. See source/pieces.h. */
typedef enum {
    TK_PIECE_GLOBAL,  /* any test */
    TK_PIECE_SHARED,  /* those of its class, or else of its file */
    TK_PIECE_NAMED,   /* whatever names it; if nothing does, a framework may, and it is shared */
    TK_PIECE_IMPORTS, /* a list of such names */
    TK_PIECE_TEST,
    TK_PIECE_IDLE,
} TkPieceRole;

typedef struct {
    /* For the text of a piece, or the head of a class. The group `defined` has its names. */
    const char *pattern;
    TkPieceRole role;
    gboolean is_for_members; /* else it is for what stands at the top of a file */
} TkPieceRule;

/* For a language whose test code has no probes. All strings are regular expressions. */
typedef struct {
    const TkPieceRule *rules; /* the first that matches counts; they end in one without a pattern */
    const char *class_head;   /* with `lines`: of a piece that has members; or NULL */
    const char *test_files;   /* for the paths of those in which a runner finds new tests */
    const char *found_files;  /* of the others that may run although nothing imports them */
    gboolean shares_folder;   /* its files need no import to use each other */
    const char *reflection;   /* code that may find a function without naming it */
    const char *scanning;     /* and that does not even name its file; or NULL */
    const char *wildcard;     /* an import by which a new function may hide another; or NULL */
} TkTestSyntax;

typedef struct TkLanguage {
    const char *name;    /* for messages; NULL if it goes by another's */
    const char *endings; /* of its files, split by spaces */
    /* It has one of these two. */
    const TkTokenSyntax *tokens;
    const TkLineSyntax *lines;
    const TkTestSyntax *tests; /* or NULL */
    const TkRemover *remover;  /* see patch/removal.h; or NULL */
    gboolean is_included;      /* other files compile its text as their own */
    /* Whether a glob of --include or --exclude names a file in the language's own way; or NULL. */
    gboolean (*glob_names_file)(const char *glob, const char *file);
} TkLanguage;

/* NULL if it is in none that is known. */
const TkLanguage *tk_language_of(const char *file);
/* "it is not C, C++ or Java", with all that are known. */
const char *tk_language_unknown(void);

/* Whether the tests of a file, which may be NULL, are followed through its text and not by probes.
 */
gboolean tk_is_followed_by_source(const char *file);
