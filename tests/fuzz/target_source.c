/* The target for src/source. The first byte picks a language, and a form feed parts the old text
 * from the new. */
#include "fuzz/targets.h"
#include "source/assertions.h"
#include "source/edits.h"
#include "source/pieces.h"
#include "source/sections.h"
#include "source/test_text.h"

void fuzz_source(const FuzzInput *input) {
    if (!input->text[0])
        return;
    static const char *const endings[] = {".txt", ".c",  ".cc", ".h", ".java",
                                          ".py",  ".go", ".rs", ".js"};
    const TkLanguage *language =
        tk_language_of(endings[(guint8)(input->bytes[0] - '0') % G_N_ELEMENTS(endings)]);
    g_auto(GStrv) texts = g_strsplit(input->text + 1, "\f", 2);
    const char *before = texts[0] ? texts[0] : "";
    const char *after = texts[0] && texts[1] ? texts[1] : "";

    g_autoptr(GHashTable) code_lines = g_hash_table_new(NULL, NULL);
    guint line = 1;
    for (const char *next = before; *next; line += *next++ == '\n') {
        if (strchr(";(=", *next))
            g_hash_table_add(code_lines, GUINT_TO_POINTER(line));
    }
    G_GNUC_UNUSED g_auto(TkSections) sections = tk_sections_find(before, language);
    G_GNUC_UNUSED g_autoptr(GArray) edits = tk_edits_find(language, before, after, code_lines);
    G_GNUC_UNUSED g_autoptr(GPtrArray) pieces =
        language && language->tests ? tk_pieces_find(before, language) : NULL;
    if (language) {
        g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GArray) tokens = tk_tokens_of(before, language);
        tk_text_asserting(before, language, names);
        tk_texts_are_alike(before, after, language);
        g_assert_true(!tokens || tk_texts_are_alike(before, before, language));
    }
    g_autoptr(GArray) none = tk_edits_find(language, before, before, code_lines);
    g_assert_true(!none || none->len == 0);
}
