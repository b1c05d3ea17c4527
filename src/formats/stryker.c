#include "formats/stryker.h"

#include "formats/escape.h"
#include "formats/json_file.h"
#include "util/strings.h"

/* JavaScript's strings may hold these, which no UTF-8 can. A recorded name spells them out too. */
#define LONE_SURROGATE "(?:\\\\\\\\|\\\\ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)|\\\\ud[89a-f]"

typedef struct {
    const TkSuite *suite;
    GHashTable *by_title; /* a GArray of tests, for "FILE TITLE" and for " TITLE" */
    GHashTable *by_id;    /* the same, by the report's ids */
    guint unknown_count;
    const char *first_unknown;
} Names;

static void add_title(const Names *names, const char *file, const char *title, guint test) {
    g_autofree char *key = g_strconcat(file, " ", title, NULL);
    GArray *tests = g_hash_table_lookup(names->by_title, key);
    if (!tests)
        g_hash_table_insert(names->by_title, g_steal_pointer(&key),
                            tests = g_array_new(FALSE, FALSE, sizeof(guint)));
    g_array_append_val(tests, test);
}

/* StrykerJS joins a test's groups and its title by spaces, and does not tell namesakes apart. */
static void index_titles(const Names *names) {
    g_autoptr(GRegex) numbering = g_regex_new(" \\[\\d+\\]$", G_REGEX_RAW, 0, NULL);
    for (guint test = 0; test < tk_suite_size(names->suite); test++) {
        g_autofree char *name = g_regex_replace_literal(
            numbering, tk_suite_test(names->suite, test)->name, -1, 0, "", 0, NULL);
        g_auto(GStrv) parts = g_strsplit(name, " > ", -1);
        if (!parts[0] || !parts[1])
            continue;
        g_autofree char *joined = g_strjoinv(" ", parts + 1);
        g_autoptr(GString) title = g_string_new(joined);
        g_string_replace(title, "\\u0020", " ", 0);
        add_title(names, parts[0], g_strstrip(title->str), test);
        add_title(names, "", title->str, test);
    }
}

static void name_test(Names *names, const char *file, const json_t *test) {
    g_autofree char *name = g_strdup(tk_json_text(test, "name"));
    g_autofree char *key = g_strconcat(file, " ", g_strstrip(name), NULL);
    g_autofree char *whole = g_strdup(tk_json_text(test, "name"));
    guint number = 0;
    GArray *tests = g_hash_table_lookup(names->by_title, key);
    if (tk_find_escaped_test(names->suite, whole, &number))
        tests = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), number);
    else if (tests)
        g_array_ref(tests);
    if (tests)
        g_hash_table_insert(names->by_id, (char *)tk_json_text(test, "id"), tests);
    else if (names->unknown_count++ == 0)
        names->first_unknown = tk_json_text(test, "name");
}

/* Returns whether any of its killers is known. */
static gboolean add_mutant(const Names *names, const json_t *mutant, guint fault,
                           GPtrArray *items) {
    gboolean is_known = FALSE;
    const json_t *killers = json_object_get(mutant, "killedBy");
    for (gsize position = 0; position < json_array_size(killers); position++) {
        const char *id = json_string_value(json_array_get(killers, position));
        const GArray *tests = id ? g_hash_table_lookup(names->by_id, id) : NULL;
        for (guint index = 0; tests && index < tests->len; index++)
            tk_items_add(items->pdata[g_array_index(tests, guint, index)], fault, 1);
        is_known |= tests != NULL;
    }
    return is_known;
}

static guint read_matrix(json_t *report, Names *names, GPtrArray *items, GPtrArray *warnings) {
    const char *file = NULL;
    json_t *entry = NULL;
    index_titles(names);
    json_object_foreach(json_object_get(report, "testFiles"), file, entry) {
        const json_t *tests = json_object_get(entry, "tests");
        for (gsize index = 0; index < json_array_size(tests); index++)
            name_test(names, file, json_array_get(tests, index));
    }
    guint count = 0;
    guint unfinished = 0;
    json_object_foreach(json_object_get(report, "files"), file, entry) {
        const json_t *mutants = json_object_get(entry, "mutants");
        for (gsize index = 0; index < json_array_size(mutants); index++) {
            const json_t *mutant = json_array_get(mutants, index);
            gboolean is_known = add_mutant(names, mutant, count, items);
            count += is_known;
            unfinished += !is_known && g_str_equal(tk_json_text(mutant, "status"), "Timeout");
        }
    }
    if (unfinished > 0)
        tk_strings_add(warnings, "mutants left out, as they timed out in no named test: %u",
                       unfinished);
    if (names->first_unknown)
        tk_strings_add(warnings, "tests of the report that the store lacks, such as \"%s\": %u",
                       names->first_unknown, names->unknown_count);
    if (g_str_equal(tk_json_text(json_object_get(report, "framework"), "name"), "testkin"))
        tk_strings_add(warnings, "these are testkin's own mutants, on which a verified verdict "
                                 "cannot be wrong: score it on another tool's");
    return count;
}

/* A string of JSON's holds no line end, so no line of it is taken for a comment. */
static json_t *parse(TkLines *lines, char *line, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; line && text->len < (gsize)TK_LONGEST_LINE_MIB << 20; line = tk_lines_next(lines, error))
        g_string_append_c(g_string_append(text, line), '\n');
    if (line)
        tk_lines_fail(lines, error, "the report is larger than the limit of %d MiB",
                      TK_LONGEST_LINE_MIB);
    g_autoptr(GRegex) lone = g_regex_new(LONE_SURROGATE, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *spelt = g_regex_replace(lone, text->str, -1, 0, "\\\\\\0", 0, NULL);
    json_error_t cause;
    json_t *report = *error ? NULL : json_loads(spelt, JSON_ALLOW_NUL, &cause);
    if (!report && !*error)
        tk_lines_fail(lines, error, "not valid JSON: %s", cause.text);
    return report;
}

guint tk_stryker_read(TkLines *lines, char *first_line, const TkSuite *suite, GPtrArray *items,
                      GPtrArray *warnings, GError **error) {
    g_autoptr(json_t) report = parse(lines, first_line, error);
    if (!report)
        return 0;
    if (!json_is_object(json_object_get(report, "files")))
        return tk_lines_fail(lines, error,
                             "no \"files\": the only JSON that is read is Stryker's report");
    if (json_is_false(json_object_get(json_object_get(report, "config"), "disableBail")))
        return tk_lines_fail(lines, error,
                             "the report lacks some killers of its mutants: run Stryker with "
                             "--disableBail, or \"testkin verify --all\" before the export");
    g_autoptr(GHashTable) by_title =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_id =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    Names names = {suite, by_title, by_id};
    guint count = read_matrix(report, &names, items, warnings);
    if (count == 0 && names.first_unknown)
        tk_lines_fail(lines, error, "the store has no test that killed a mutant; it lacks \"%s\"",
                      names.first_unknown);
    else if (count == 0)
        tk_lines_fail(lines, error, "no test killed a mutant");
    return count;
}
