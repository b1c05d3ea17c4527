#include "cli/caveats.h"

#include "advise/caveats.h"
#include "cli/messages.h"
#include "util/strings.h"

void tk_caveats_tell_ineligible(const TkSuite *suite) {
    guint eligibilities[TK_ELIGIBILITY_COUNT] = {0};
    for (guint test = 0; test < tk_suite_size(suite); test++)
        eligibilities[tk_eligibility(tk_suite_test(suite, test))]++;
    g_autoptr(GString) list = g_string_new(NULL);
    for (TkEligibility eligibility = TK_INELIGIBLE_FAILING; eligibility < TK_ELIGIBILITY_COUNT;
         eligibility++) {
        if (eligibilities[eligibility] > 0)
            tk_list_append(list, "%u %s", eligibilities[eligibility],
                           tk_eligibility_phrases[eligibility]);
    }
    if (list->len > 0)
        tk_notice("kept without being judged: %s (see \"testkin tests\")", list->str);
}

void tk_caveats_tell(const TkSuite *suite) {
    tk_caveats_tell_ineligible(suite);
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
