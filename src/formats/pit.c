#include "formats/pit.h"

#include "formats/pit_names.h"
#include "formats/xml.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const TkPitNames *names;
    GPtrArray *items;
    gboolean *is_named; /* for each test */
    GHashTable *unknown;
    GString *text;
    gboolean is_killed;
    guint killed;
    guint unfinished; /* mutants that PIT gave up on, before it had run all their tests */
    guint mutants;
    gboolean lacks_matrix;
} Reader;

static void start_element(gpointer data, G_GNUC_UNUSED guint depth, const char *name,
                          const char **attributes, G_GNUC_UNUSED GError **error) {
    static const char *const unfinished[] = {"TIMED_OUT", "MEMORY_ERROR", "RUN_ERROR", NULL};
    Reader *reader = data;
    g_string_truncate(reader->text, 0);
    reader->lacks_matrix |= g_str_equal(name, "killingTest");
    const char *status =
        g_str_equal(name, "mutation") ? tk_xml_attribute(attributes, "status") : "";
    if (!*status)
        return;
    reader->mutants++;
    reader->is_killed = g_str_equal(status, "KILLED");
    reader->unfinished += g_strv_contains(unfinished, status);
}

static void add_text(void *data, const char *text, int length) {
    g_string_append_len(((Reader *)data)->text, text, length);
}

static void end_element(void *data, const char *name) {
    Reader *reader = data;
    gboolean kills = reader->is_killed && g_str_equal(name, "killingTests");
    if (!kills && !g_str_equal(name, "succeedingTests"))
        return;
    g_autoptr(GArray) tests =
        tk_pit_names_find(reader->names, g_strstrip(reader->text->str), reader->unknown);
    for (guint index = 0; index < tests->len; index++) {
        guint test = g_array_index(tests, guint, index);
        reader->is_named[test] = TRUE;
        if (kills)
            tk_items_add(reader->items->pdata[test], reader->killed, 1);
    }
    reader->killed += kills && tests->len > 0;
}

static gboolean parse(Reader *reader, TkLines *lines, const char *line, GError **error) {
    g_autoptr(TkXmlParser) parser =
        tk_xml_parser_new(&(TkXmlHandlers){start_element, end_element, add_text}, reader);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; line; line = tk_lines_next(lines, error)) {
        g_string_append_c(g_string_assign(text, line), '\n');
        if (!tk_xml_parser_feed(parser, text->str, text->len, &cause))
            break;
    }
    if (*error)
        return FALSE;
    return (!cause && tk_xml_parser_feed(parser, "", 0, &cause)) ||
           tk_lines_fail(lines, error, "%s", cause->message);
}

static const char *least_unknown(const Reader *reader) {
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(reader->unknown), (GCompareFunc)strcmp);
    return names ? names->data : NULL;
}

static void warn(const Reader *reader, const TkSuite *suite, GPtrArray *warnings) {
    guint unnamed = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        unnamed +=
            !reader->is_named[test] && !tk_profile_is_empty(&tk_suite_test(suite, test)->profile);
    if (reader->unfinished > 0)
        g_ptr_array_add(warnings, g_strdup_printf("mutants left out, as PIT did not run all their "
                                                  "tests (timed out or crashed): %u",
                                                  reader->unfinished));
    if (least_unknown(reader))
        g_ptr_array_add(warnings,
                        g_strdup_printf("tests of PIT's that the store lacks, such as \"%s\": %u",
                                        least_unknown(reader), g_hash_table_size(reader->unknown)));
    if (unnamed > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf("tests that PIT ran on no mutant, and that thus seem "
                                        "safe to drop: %u",
                                        unnamed));
}

guint tk_pit_read(TkLines *lines, char *first_line, const TkSuite *suite, GPtrArray *items,
                  GPtrArray *warnings, GError **error) {
    g_autoptr(TkPitNames) names = tk_pit_names_new(suite);
    g_autofree gboolean *is_named = g_new0(gboolean, tk_suite_size(suite));
    g_autoptr(GHashTable) unknown = tk_string_table_new();
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {names, items, is_named, unknown, text};
    if (!parse(&reader, lines, g_strchug(first_line), error))
        return 0;
    if (reader.mutants == 0)
        tk_lines_fail(lines, error, "no mutants: the only XML that is read is PIT's mutations.xml");
    else if (reader.lacks_matrix)
        tk_lines_fail(
            lines, error,
            "PIT stopped at each mutant's first killer: run it with fullMutationMatrix=true");
    else if (reader.killed == 0 && least_unknown(&reader))
        tk_lines_fail(lines, error, "the store has no test that killed a mutant; it lacks \"%s\"",
                      least_unknown(&reader));
    else if (reader.killed == 0)
        tk_lines_fail(lines, error, "no test killed a mutant");
    else
        warn(&reader, suite, warnings);
    return *error ? 0 : reader.killed;
}
