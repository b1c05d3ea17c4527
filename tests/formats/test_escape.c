#include "formats/escape.h"
#include "support/check.h"

#include <string.h>

static char *random_text(GRand *random) {
    static const char *const pieces[] = {"%", "4", "1",    "0",    "a",        " ",       "\t",
                                         "=", "é", "\xff", "\x1b", "\xc2\x9b", "\xe2\x82"};
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 9); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

TEST(any_bytes_become_plain_utf8_and_come_back) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        g_autofree char *text = random_text(random);
        g_autoptr(GString) item = g_string_new(NULL);
        tk_escape_append(item, text, " =");
        assert_true(g_utf8_validate(item->str, -1, NULL));
        assert_null(strpbrk(item->str, " =\t\x1b"));
        assert_true(tk_unescape(item->str));
        assert_string_equal(item->str, text);

        g_autofree char *cell = tk_escape_cell(text);
        assert_true(g_utf8_validate(cell, -1, NULL));
        assert_null(strstr(cell, "\xc2\x9b"));
        tk_unescape(cell);
        assert_string_equal(cell, text);
    }
}

TEST(a_stray_percent_sign_is_reported_and_kept) {
    const char *const texts[] = {"100%", "%4", "%zz", "a%00b"};
    for (gsize index = 0; index < G_N_ELEMENTS(texts); index++) {
        g_autofree char *text = g_strdup(texts[index]);
        assert_false(tk_unescape(text));
        assert_string_equal(text, texts[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_become_plain_utf8_and_come_back),
        cmocka_unit_test(a_stray_percent_sign_is_reported_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
