#include "runners/meson/registration.h"

#include "patch/removal.h"
#include "source/text_lines.h"

#include <string.h>

static const char *skip_literal(const char *text) {
    const char *quote = g_str_has_prefix(text, "'''") ? "'''" : "'";
    return *text == '\'' ? tk_skip_string(text + strlen(quote), quote, !quote[1]) : text;
}

static const TkLanguage language = {
    .lines = &(const TkLineSyntax){.line_comment = "#", .skip_literal = skip_literal}};

/* Meson does not say where it met a test, so the name must stand in one call, and in no loop. */
const char *tk_meson_unregister(TkRemoval *removal, const TkTest *test) {
    g_autofree char *name = g_strconcat("'", test->job, "'", NULL);
    g_autoptr(GPtrArray) paths = tk_project_namesakes(removal->project, "meson.build");
    guint count = 0;
    for (guint index = 0; index < paths->len; index++) {
        TkPatchFile *file = tk_project_file(removal->project, paths->pdata[index], &language);
        TkSpan all = file && file->tokens ? tk_patch_file_all(file) : (TkSpan){0};
        int loops = 0;
        for (const TkToken *token = all.first; token < all.end; token = tk_token_skip(token)) {
            loops += tk_token_is(token, "foreach") - tk_token_is(token, "endforeach");
            if (!tk_tokens_match(token, "test ( LITERAL ,") || token[2].length != strlen(name) ||
                !g_str_has_prefix(token[2].text, name))
                continue;
            count += loops == 0 && tk_patch_file_starts_line(file, token) ? 1 : 2;
            tk_cut_statement(removal->cuts, file, (TkSpan){token, tk_token_skip(token + 1)});
        }
    }
    return count == 1 ? NULL : TK_OBJECTION_UNLISTED;
}
