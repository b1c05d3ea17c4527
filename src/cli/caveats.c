#include "cli/caveats.h"

#include "advise/caveats.h"
#include "cli/messages.h"
#include "suite/strings.h"

static void tell_unsound_tests(const TkSuite *suite) {
    guint standings[TK_STANDING_COUNT] = {0};
    for (guint test = 0; test < tk_suite_size(suite); test++)
        standings[tk_standing(tk_suite_test(suite, test))]++;
    g_autoptr(GString) list = g_string_new(NULL);
    for (TkStanding standing = TK_STANDING_FAILING; standing < TK_STANDING_COUNT; standing++) {
        if (standings[standing] > 0)
            tk_list_append(list, "%u %s", standings[standing], tk_standing_phrases[standing]);
    }
    if (list->len > 0)
        tk_notice("kept without being judged: %s (see \"testkin tests\")", list->str);
}

void tk_caveats_tell(const TkSuite *suite) {
    tell_unsound_tests(suite);
    g_autoptr(GPtrArray) caveats = tk_caveats_of_suite(suite);
    tk_notice_each(caveats);
}

/* A mistyped glob would leave the test that it meant unprotected. */
static void tell_idle_globs(const TkSuite *suite, GStrv globs, const char *origin) {
    for (; globs && *globs; globs++) {
        guint test = 0;
        while (test < tk_suite_size(suite) &&
               !tk_name_matches(*globs, tk_suite_test(suite, test)->name))
            test++;
        g_autofree char *hint =
            test == tk_suite_size(suite) ? tk_hint_for_name(suite, *globs) : NULL;
        if (hint)
            tk_notice("%s \"%s\" matches no test: %s", origin, *globs, hint);
    }
}

void tk_caveats_tell_idle_globs(const TkSuite *suite, GStrv of_settings, GStrv of_option) {
    tell_idle_globs(suite, of_option, "--keep");
    tell_idle_globs(suite, of_settings, "in the settings, keep");
}
