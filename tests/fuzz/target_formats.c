/* The targets for src/formats. */
#include "formats/diff.h"
#include "formats/faults_file.h"
#include "formats/formats.h"
#include "formats/junit_match.h"
#include "formats/junit_xml.h"
#include "formats/uri_patterns_file.h"
#include "fuzz/targets.h"
#include "measure/facts/calls.h"
#include "util/strings.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static TkSuite *read_suite(const TkFormat *format, const char *path, GError **error) {
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GPtrArray) warnings = tk_strings_new();
    if (!format->read((const char *[]){path, NULL}, suite, warnings, error))
        return NULL;
    tk_suite_sort(suite);
    return g_steal_pointer(&suite);
}

static char *write_suite(const TkFormat *format, const TkSuite *suite) {
    char *text = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&text, &size);
    format->write(suite, output);
    fclose(output);
    return text;
}

static void check_round_trip(const TkFormat *format, const TkSuite *suite) {
    g_autofree char *first = write_suite(format, suite);
    int file = memfd_create("exported", 0);
    dprintf(file, "%s", first);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    GError *error = NULL;
    g_autoptr(TkSuite) again = read_suite(format, path, &error);
    close(file);
    g_assert_no_error(error);
    g_autofree char *second = write_suite(format, again);
    g_assert_cmpstr(first, ==, second);
}

void fuzz_profile_table(const FuzzInput *input) {
    GError *error = NULL;
    const TkFormat *format = tk_format_find("profiles", NULL);
    g_autoptr(TkSuite) suite = read_suite(format, input->path, &error);
    if (fuzz_check(suite != NULL, &error))
        check_round_trip(format, suite);
}

void fuzz_facts(const FuzzInput *input) {
    GError *error = NULL;
    const TkFormat *format = tk_format_find("facts", NULL);
    g_autoptr(TkSuite) suite = read_suite(format, input->path, &error);
    if (!fuzz_check(suite != NULL, &error))
        return;
    check_round_trip(format, suite);
    if (!fuzz_check(tk_calls_annotate(suite, &(TkCallOptions){0}, &error), &error))
        return;
    tk_calls_add_features(suite);
    free(write_suite(tk_format_find("endpoints", NULL), suite));
}

/* The tests that the samples speak of. */
static TkSuite *known_suite(void) {
    static const char *const names[] = {"shop.CartTest:adds[1]",
                                        "shop.CartTest:adds[2]",
                                        "shop.CartTest$Inner:pays",
                                        "tests/test_a.py::test_b[c]",
                                        "example.com/m:TestA",
                                        "Sign.Off",
                                        "größe 7"};
    TkSuite *suite = tk_suite_new();
    for (gsize index = 0; index < G_N_ELEMENTS(names); index++)
        tk_test_add_run(tk_suite_ensure(suite, names[index]), TK_OUTCOME_PASSED, 1, NULL);
    return suite;
}

void fuzz_faults(const FuzzInput *input) {
    GError *error = NULL;
    g_autoptr(TkSuite) suite = known_suite();
    g_autoptr(GPtrArray) warnings = tk_strings_new();
    g_autoptr(TkFaults) faults = tk_faults_file_read(input->path, suite, warnings, &error);
    fuzz_check(faults != NULL, &error);
}

void fuzz_junit_xml(const FuzzInput *input) {
    GError *error = NULL;
    g_autoptr(GArray) cases = tk_junit_read(input->path, &error);
    if (!fuzz_check(cases != NULL, &error))
        return;
    g_autoptr(TkSuite) suite = known_suite();
    g_autoptr(TkMatcher) matcher = tk_matcher_new(suite);
    g_autoptr(TkSuite) results = tk_suite_new();
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    tk_matcher_expect(matcher, cases);
    tk_matcher_apply(matcher, cases, results, unmatched);
    g_autofree char *report = tk_junit_xml(results->tests);
    g_assert_true(g_utf8_validate(report, -1, NULL));
}

void fuzz_diff(const FuzzInput *input) {
    GError *error = NULL;
    g_autoptr(GPtrArray) diffs = tk_diff_parse("diff", input->text, input->size, &error);
    if (!fuzz_check(diffs != NULL, &error))
        return;
    for (guint index = 0; index < diffs->len; index++)
        g_free(tk_file_diff_apply(diffs->pdata[index], "a\nb\nc\na\nb\n\nd", &(gboolean){FALSE}));
}

void fuzz_uri_patterns(const FuzzInput *input) {
    GError *error = NULL;
    g_autoptr(TkUriPatterns) patterns = tk_uri_patterns_new();
    if (fuzz_check(tk_uri_patterns_read(input->path, patterns, &error), &error))
        fuzz_check(tk_uri_patterns_find(patterns, "/api/orders/7?all", &error) != NULL, &error);
}
