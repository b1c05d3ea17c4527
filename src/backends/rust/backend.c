/* The source text of Rust. wrapper/ gives its machine code the probes of C, and the native back end
 * then records and mutates it. */
#include "backends/backend.h"

#include "backends/rust/remover.h"
#include "source/text_lines.h"

#include <string.h>

static const char *skip_literal(const char *text) {
    gsize hashes = *text == 'r' ? strspn(text + 1, "#") : 0;
    if (*text == 'r' && text[1 + hashes] == '"') {
        g_autofree char *quote = g_strdup_printf("\"%.*s", (int)hashes, text + 1);
        return tk_skip_string(text + 2 + hashes, quote, FALSE);
    }
    if (*text == '"')
        return tk_skip_string(text + 1, "\"", TRUE);
    return *text == '\'' ? tk_skip_character(text) : text;
}

static const char *find_hidden_reach(const TkFunctionChange *change) {
    return change->has_code ? NULL
                            : "it may be a test or a part of a macro, which no profile holds";
}

static const TkLineSyntax syntax = {
    .line_comment = "//",
    .has_block_comments = TRUE,
    .nests_comments = TRUE,
    .makes_comments_count = "```", /* they may be doctests */
    .skip_literal = skip_literal,
    .head = "^\\s*(?:#\\[(?:cfg\\((?:all\\()?|\\w+::)?(test)\\b|"
            "(?:(?:pub\\S*|async|unsafe|extern|\"\\w+\")\\s+)*fn\\s+" TK_NAME_GROUP ")",
    .has_heads_in_brackets = TRUE,
    .find_hidden_reach = find_hidden_reach,
};

static const TkLanguage language = {
    .name = "Rust", .endings = ".rs", .lines = &syntax, .remover = &tk_rust_remover};

const TkBackend tk_rust_backend = {
    .name = "rust",
    .languages = (const TkLanguage *const[]){&language, NULL},
    .paths = {.system_folders =
                  (const char *const[]){"*/.cargo/registry", "*/.cargo/git", "*/lib/rustlib",
                                        "/rustc", "/rust/deps", NULL}},
};
