#include "report/mutation_report.h"

#include "formats/escape.h"
#include "source/language.h"
#include "source/text_lines.h"
#include "verify/catalogue.h"
#include "verify/kills.h"

/* The schema asks for these. They are Stryker's defaults. */
enum {
    GOOD_SCORE = 80,
    BAD_SCORE = 60,
};

static json_t *describe_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *describe_id(guint number) {
    return json_sprintf("%u", number);
}

/* A name stays as it is wherever JSON can hold it. */
static json_t *describe_name(const char *name) {
    g_autofree char *escaped = g_utf8_validate(name, -1, NULL) ? NULL : tk_escape_cell(name);
    return json_string(escaped ? escaped : name);
}

static json_t *entry_of(json_t *files, const char *file, const char *list) {
    g_autofree char *key = g_utf8_make_valid(file, -1);
    if (!json_object_get(files, key))
        json_object_set_new(files, key, json_pack("{s[]}", list));
    return json_object_get(files, key);
}

/* Tests whose place is not known stand under the empty name. */
static json_t *describe_tests(const TkSuite *suite) {
    json_t *files = json_object();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        const char *file = test->definition.file;
        const TkSource *source =
            file ? g_hash_table_lookup(tk_sites_sources(suite->sites), file) : NULL;
        json_t *entry = entry_of(files, file ? file : "", "tests");
        json_t *row =
            json_pack("{soso}", "id", describe_id(number), "name", describe_name(test->name));
        if (source && test->definition.first_line > 0)
            json_object_set_new(
                row, "location",
                json_pack("{s{sisi}}", "start", "line", test->definition.first_line, "column", 1));
        if (source && !json_object_get(entry, "source"))
            json_object_set_new(entry, "source", describe_text(source->text->str));
        json_array_append_new(json_object_get(entry, "tests"), row);
    }
    return files;
}

/* For each mutant by its number, the ids of the tests that reach it. */
static json_t *list_coverage(const TkSuite *suite) {
    json_t *lists = json_array();
    while (json_array_size(lists) < suite->mutants->all->len)
        json_array_append_new(lists, json_array());
    g_autoptr(TkCatalogue) catalogue = tk_catalogue_new(suite);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        g_autoptr(json_t) id = describe_id(test);
        g_autoptr(GPtrArray) mutants =
            tk_catalogue_find(catalogue, &tk_suite_test(suite, test)->profile, FALSE);
        for (guint index = 0; index < mutants->len; index++)
            json_array_append(
                json_array_get(lists, ((const TkMutant *)mutants->pdata[index])->number), id);
    }
    return lists;
}

/* testkin knows a mutant's line, and not its columns. */
static json_t *describe_place(const GArray *lines, guint number) {
    const TkTextLine *line = number < lines->len ? tk_text_line(lines, number) : NULL;
    glong start = line ? MIN(line->indent, line->length) : 0;
    glong end = line ? g_utf8_strlen(line->text, line->length) : 0;
    return json_pack("{s{sisi}s{sisi}}", "start", "line", MAX(number, 1), "column", (int)start + 1,
                     "end", "line", MAX(number, 1), "column", (int)MAX(end, start) + 1);
}

static json_t *describe_mutant(const TkMutantRow *row, const GArray *lines, json_t *coverage) {
    static const char *const statuses[TK_MUTANT_STATUS_COUNT] = {
        [TK_MUTANT_UNTRIED] = "Pending",           [TK_MUTANT_NOT_REACHED] = "NoCoverage",
        [TK_MUTANT_SURVIVED] = "Survived",         [TK_MUTANT_CHANGED_OUTPUT] = "Survived",
        [TK_MUTANT_FAILED_SETUP] = "RuntimeError", [TK_MUTANT_UNSTEADY] = "RuntimeError",
        [TK_MUTANT_NOT_RUN] = "Ignored",           [TK_MUTANT_KILLED_BY_CHECK] = "Killed",
        [TK_MUTANT_KILLED_BY_CRASH] = "Killed",    [TK_MUTANT_KILLED_BY_BOUND] = "Timeout"};
    json_t *killers = json_array();
    for (guint index = 0; index < row->killers->len; index++)
        json_array_append_new(killers, describe_id(g_array_index(row->killers, guint, index)));
    return json_pack("{sososossssso sO}", "id", describe_id(row->mutant->number), "mutatorName",
                     describe_text(row->mutant->change), "location",
                     describe_place(lines, row->mutant->place.line), "status",
                     statuses[row->status], "statusReason", tk_mutant_status_name(row->status),
                     "killedBy", killers, "coveredBy",
                     json_array_get(coverage, row->mutant->number));
}

static json_t *describe_files(const TkSuite *suite, const GArray *rows) {
    json_t *files = json_object();
    g_autoptr(json_t) coverage = list_coverage(suite);
    g_autoptr(GArray) lines = NULL;
    for (guint index = 0; index < rows->len; index++) {
        const TkMutantRow *row = &g_array_index(rows, TkMutantRow, index);
        const char *file = row->mutant->place.file;
        json_t *entry = entry_of(files, file, "mutants");
        if (!lines || !json_object_get(entry, "source")) {
            const TkSource *source = g_hash_table_lookup(tk_sites_sources(suite->sites), file);
            const TkLanguage *language = tk_language_of(file);
            g_autofree char *name =
                g_ascii_strdown(language && language->name ? language->name : "text", -1);
            json_object_set_new(entry, "language", json_string(name));
            json_object_set_new(entry, "source", describe_text(source ? source->text->str : ""));
            g_clear_pointer(&lines, g_array_unref);
            lines = tk_text_lines_read(tk_json_text(entry, "source"), NULL);
        }
        json_array_append_new(json_object_get(entry, "mutants"),
                              describe_mutant(row, lines, coverage));
    }
    return files;
}

json_t *tk_mutation_report_make(TkVerifier *verifier, const char *version, gboolean *is_complete) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    g_autoptr(GArray) rows = tk_kills_by_mutant(verifier);
    *is_complete = TRUE;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        *is_complete &= tk_verifier_standing(verifier, number) == TK_STANDING_UNSUPPORTED ||
                        tk_test_is_whole(test) || tk_test_problem(test);
    }
    return json_pack("{sss{sisi}s{ssss}s{sb}soso}", "schemaVersion", "2", "thresholds", "high",
                     GOOD_SCORE, "low", BAD_SCORE, "framework", "name", "testkin", "version",
                     version, "config", "disableBail", *is_complete, "files",
                     describe_files(suite, rows), "testFiles", describe_tests(suite));
}
