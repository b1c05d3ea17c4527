/* A file from which a patch takes parts. A patch only ever removes, so the text and its tokens stay
 * as they were read, and each byte is merely marked as cut. */
#pragma once

#include "source/outline.h"

typedef enum {
    TK_LINE_BLANK,
    TK_LINE_COMMENT,
    TK_LINE_CODE,
} TkLineKind;

typedef struct {
    gsize start;
    gsize end; /* after its line ending */
    guint indent;
    TkLineKind kind;
    gboolean is_in_comment; /* at its start */
} TkPatchLine;

typedef struct {
    char *name; /* in the patch */
    char *bytes;
    gsize size;
    gsize text_start; /* after any byte order mark */
    guint64 hash;     /* of the text after that, as a TkDefinition has it */
    gboolean is_executable;
    const TkLanguage *language; /* or NULL */
    GArray *lines;              /* of TkPatchLine; the first is empty, so numbers are positions */
    guint32 *cuts;              /* for each byte, the number of the removal that cut it; or 0 */
    guint32 deletion;           /* of the removal that deletes the whole file; or 0 */
    /* These are NULL without a language, or if the brackets do not pair up. The tokens are a view
     * of `padded`. That has a few more ends on either side, so that a remover may
     * look at the neighbours of any token. */
    const GArray *tokens;
    GArray view;
    GArray *padded;
    guint *openers;    /* see tk_patch_file_opener() */
    GHashTable *words; /* for each, a GArray of its offsets (gsize): in strings and comments too */
    TkNode *outline;   /* only for a language of C's family */
} TkPatchFile;

/* Takes `bytes`, which hold no NUL. */
TkPatchFile *tk_patch_file_new(const char *name, char *bytes, const TkLanguage *language);
void tk_patch_file_free(TkPatchFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPatchFile, tk_patch_file_free)

static inline const TkPatchLine *tk_patch_line(const TkPatchFile *file, guint number) {
    return &g_array_index(file->lines, TkPatchLine, number);
}

static inline TkSpan tk_patch_file_all(const TkPatchFile *file) {
    return (TkSpan){&g_array_index(file->tokens, TkToken, 0),
                    &g_array_index(file->tokens, TkToken, file->tokens->len - 1)};
}

static inline gboolean tk_is_cut(const TkPatchFile *file, const TkToken *token) {
    return token->kind != TK_TOKEN_END && file->cuts[token->text - file->bytes] != 0;
}

/* The tokens that start on these lines. */
TkSpan tk_patch_file_span(const TkPatchFile *file, guint first_line, guint last_line);
/* The bracket that a token stands in, or closes; NULL at the top of the file. */
const TkToken *tk_patch_file_opener(const TkPatchFile *file, const TkToken *token);
/* The nearest that is not cut. Beyond either end of the file, both give TK_TOKEN_END. */
const TkToken *tk_patch_file_before(const TkPatchFile *file, const TkToken *token);
const TkToken *tk_patch_file_from(const TkPatchFile *file, const TkToken *token);
gboolean tk_patch_file_starts_line(const TkPatchFile *file, const TkToken *token);
/* Whether a token that is not cut, at any depth, is one of `choices`. */
gboolean tk_patch_file_holds(const TkPatchFile *file, TkSpan span, const char *choices);

/* Each TkToken that is this word, or a literal or a directive that holds it, and is not cut. */
GPtrArray *tk_patch_file_mentions(const TkPatchFile *file, const char *word);
/* How many of those lie within one span and outside another. */
guint tk_patch_file_count(const TkPatchFile *file, const TkToken *word, TkSpan within,
                          TkSpan outside);

/* Finds the next word from `text` on, and returns its length; 0 at `end`. */
gsize tk_next_word(const char **text, const char *end);
