#include "formats/junit_read.h"

#include "formats/input_files.h"
#include "formats/seconds.h"
#include "formats/xml.h"
#include "util/error.h"

#include <string.h>

enum {
    LONGEST_MESSAGE = 4096
};

typedef struct {
    GArray *cases;
    gboolean is_in_case;
    char **message; /* where the text in hand goes; or NULL */
    GString *text;
    TkDecimalSign sign;
} Reader;

static void clear_case(gpointer data) {
    TkCase *own = data;
    g_free(own->class);
    g_free(own->name);
    g_free(own->run.message);
    g_free(own->flake);
    g_free(own->time);
}

static void start_case(Reader *reader, const char **attributes) {
    static const char *const not_run[] = {"notrun", "disabled", "skipped", NULL};
    gboolean is_skipped = g_strv_contains(not_run, tk_xml_attribute(attributes, "status")) ||
                          g_strv_contains(not_run, tk_xml_attribute(attributes, "result"));
    TkCase own = {g_strdup(tk_xml_attribute(attributes, "classname")),
                  g_strdup(tk_xml_attribute(attributes, "name")),
                  {is_skipped ? TK_OUTCOME_SKIPPED : TK_OUTCOME_PASSED},
                  .time = g_strdup(tk_xml_attribute(attributes, "time"))};
    g_array_append_val(reader->cases, own);
    reader->is_in_case = TRUE;
}

static void start_result(Reader *reader, const char *name, const char *message) {
    TkCase *own = &g_array_index(reader->cases, TkCase, reader->cases->len - 1);
    gboolean is_open = !tk_outcome_is_failure(own->run.outcome);
    if (g_str_has_prefix(name, "flaky") && !own->flake) {
        reader->message = &own->flake;
    } else if (is_open && (g_str_equal(name, "failure") || g_str_equal(name, "error"))) {
        own->run.outcome = g_str_equal(name, "error") ? TK_OUTCOME_ERROR : TK_OUTCOME_FAILED;
        reader->message = &own->run.message;
    } else if (is_open && g_str_equal(name, "skipped")) {
        /* So ctest speaks of a program that is missing. */
        gboolean is_broken = g_str_equal(message, "Unable to find executable");
        own->run.outcome = is_broken ? TK_OUTCOME_ERROR : TK_OUTCOME_SKIPPED;
        reader->message = &own->run.message;
    } else {
        return;
    }
    g_string_printf(reader->text, "%.*s\n", LONGEST_MESSAGE / 2, message);
}

static void start_element(gpointer data, guint depth, const char *name, const char **attributes,
                          GError **error) {
    Reader *reader = data;
    if (!reader->sign)
        reader->sign = tk_decimal_sign_of(tk_xml_attribute(attributes, "time"));
    if (depth == 0 && !g_str_has_prefix(name, "testsuite"))
        tk_fail_with(error, TK_ERROR_WRONG_FORMAT,
                     "not JUnit XML, whose root is <testsuites> or <testsuite>");
    else if (g_str_equal(name, "testcase") && !reader->message)
        start_case(reader, attributes);
    else if (reader->is_in_case && !reader->message)
        start_result(reader, name, tk_xml_attribute(attributes, "message"));
}

/* A trace tells most at its two ends. */
static void shorten(GString *text) {
    static const char gap[] = "\n[...]\n";
    if (text->len <= LONGEST_MESSAGE)
        return;
    const gssize half = LONGEST_MESSAGE / 2;
    g_string_erase(text, half, (gssize)(text->len - LONGEST_MESSAGE + strlen(gap)));
    g_string_insert(text, half, gap);
}

static void add_text(gpointer data, const char *text, int length) {
    Reader *reader = data;
    if (reader->message)
        shorten(g_string_append_len(reader->text, text, length));
}

static void end_element(gpointer data, const char *name) {
    Reader *reader = data;
    if (reader->message) {
        g_free(*reader->message);
        *reader->message = g_strstrip(g_utf8_make_valid(reader->text->str, -1));
    }
    reader->message = NULL;
    reader->is_in_case &= !g_str_equal(name, "testcase");
}

GArray *tk_junit_read(const char *path, GError **error) {
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(TkCase));
    g_array_set_clear_func(cases, clear_case);
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {cases, .text = text};
    TkXmlHandlers handlers = {start_element, end_element, add_text, .drops_controls = TRUE};
    if (!tk_xml_read(path, &handlers, &reader, error))
        return NULL;
    for (guint index = 0; index < cases->len; index++) {
        TkCase *own = &g_array_index(cases, TkCase, index);
        own->run.seconds = tk_seconds_read(own->time, reader.sign);
    }
    return g_steal_pointer(&cases);
}

GPtrArray *tk_junit_read_all(const char *const *paths, GError **error) {
    g_autoptr(GArray) files = tk_input_files(paths, (const char *[]){".xml", NULL}, error);
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; files && index < files->len; index++) {
        const char *path = g_array_index(files, TkInputFile, index).path;
        g_autoptr(GError) cause = NULL;
        GArray *cases = tk_junit_read(path, &cause);
        /* Folders of reports hold other XML too, such as failsafe-summary.xml. */
        if (!cases && !g_strv_contains(paths, path) && tk_error_is(cause, TK_ERROR_WRONG_FORMAT))
            continue;
        if (!cases) {
            tk_fail_from(error, &cause);
            break;
        }
        g_ptr_array_add(reports, cases);
    }
    return *error ? NULL : g_steal_pointer(&reports);
}

char *tk_case_describe(const TkCase *test_case) {
    gboolean has_class = *test_case->class && !g_str_equal(test_case->class, test_case->name);
    return g_strconcat(has_class ? test_case->class : "", has_class ? "." : "", test_case->name,
                       NULL);
}
