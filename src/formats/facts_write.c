/* Writes invokes/9, exception/2 and mark/5, or endpoint/4 (docs/facts.md). */
#include "formats/formats.h"
#include "formats/prolog_writer.h"

typedef void TestWriter(GString *text, const char *test, const TkFacts *facts);

/* Prolog warns unless all clauses of a predicate come together. */
static void write_predicate(const TkSuite *suite, TestWriter *write_test, FILE *output) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint index = 0; index < tk_suite_size(suite) && !ferror(output); index++) {
        const TkTest *test = tk_suite_test(suite, index);
        if (!test->facts)
            continue;
        write_test(g_string_truncate(text, 0), test->name, test->facts);
        fwrite(text->str, 1, text->len, output);
    }
}

static void append_calls(GString *text, const char *test, const TkFacts *facts) {
    for (guint index = 0; index < facts->calls->len; index++)
        tk_prolog_append_call(text, "invokes", test, tk_call_at(facts->calls, index));
}

static void append_imported_endpoints(GString *text, const char *test, const TkFacts *facts) {
    if (facts->calls->len == 0)
        tk_prolog_append_endpoints(text, test, facts);
}

void tk_facts_write(const TkSuite *suite, FILE *output) {
    fprintf(output, "%s\n", TK_PROLOG_STANDARD_MARK);
    write_predicate(suite, append_calls, output);
    write_predicate(suite, tk_prolog_append_exceptions, output);
    write_predicate(suite, tk_prolog_append_marks, output);
    write_predicate(suite, append_imported_endpoints, output);
}

void tk_endpoints_write(const TkSuite *suite, FILE *output) {
    fprintf(output, "%s\n", TK_PROLOG_STANDARD_MARK);
    write_predicate(suite, tk_prolog_append_endpoints, output);
}
