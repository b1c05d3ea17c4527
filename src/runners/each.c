/* A file of NAME<TAB>SHELL COMMAND lines. */
#include "exec/listing.h"
#include "formats/lines.h"
#include "formats/rows.h"
#include "patch/removal.h"
#include "util/error.h"
#include "util/patterns.h"

#include <string.h>

#define NAME "each"

/* Such as "./my test" or "$PROGRAM", whose quotes are the shell's and not a spreadsheet's. */
static gboolean is_quoted_program(const char *command) {
    if (!tk_field_is_quoted(command))
        return FALSE;
    g_autofree char *word = g_strndup(command + 1, strlen(command) - 2);
    return g_file_test(word, G_FILE_TEST_EXISTS) || tk_matches("^\\$[^\"]*$", word, G_REGEX_RAW);
}

static gboolean add_job(GPtrArray *jobs, GHashTable *names, const TkLines *lines, char *line,
                        GError **error) {
    char *fields[2] = {NULL};
    if (tk_row_split(line, fields, G_N_ELEMENTS(fields)) < 2)
        return tk_lines_fail(lines, error,
                             "no tab: a line is NAME<TAB>SHELL COMMAND" TK_HINT_FOR_TITLES);
    if (!is_quoted_program(fields[1]))
        tk_field_unquote(fields[1]);
    tk_field_unquote(fields[0]);
    if (tk_row_is_header(fields, G_N_ELEMENTS(fields)))
        return TRUE;
    if (!*fields[0] || !*fields[1])
        return tk_lines_fail(lines, error, "the test has no %s",
                             *fields[0] ? "command" TK_HINT_FOR_TITLES : "name");
    if (g_hash_table_contains(names, fields[0]))
        return tk_lines_fail(lines, error, "a second test is named \"%s\": names must differ",
                             fields[0]);
    TkJob *job = tk_job_new(fields[0], NAME, (const char *[]){"/bin/sh", "-c", fields[1], NULL});
    job->skip_status = TK_USUAL_SKIP_STATUS;
    g_hash_table_add(names, job->name);
    g_ptr_array_add(jobs, job);
    return TRUE;
}

static GPtrArray *list_jobs(const TkListingRequest *request, GError **error) {
    const char *path = request->path;
    g_autoptr(TkLines) lines = tk_lines_open(path, error);
    if (!lines)
        return NULL;
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    char *line = tk_lines_next(lines, error);
    while (line && add_job(jobs, names, lines, line, error))
        line = tk_lines_next(lines, error);
    if (!*error && jobs->len == 0)
        tk_fail(error, "%s: the file lists no tests", path);
    return *error ? NULL : g_steal_pointer(&jobs);
}

static const char *unregister(TkRemoval *removal, const TkTest *test) {
    TkPatchFile *file = tk_project_file(removal->project, test->listing, NULL);
    g_autofree char *row = g_strconcat(test->job, "\t", test->launch.command[2], NULL);
    for (guint number = 1; file && number < file->lines->len; number++) {
        const char *line = file->bytes + MAX(tk_patch_line(file, number)->start, file->text_start);
        if (g_str_has_prefix(line, row) && strchr("\r\n", line[strlen(row)])) {
            tk_cut_line(removal->cuts, file, number);
            return NULL;
        }
    }
    return TK_OBJECTION_UNLISTED;
}

static const TkListingOption listing = {
    .argument = "FILE",
    .help = "Run each NAME<TAB>SHELL COMMAND line of a file",
    .list = list_jobs,
    .may_be_stream = TRUE,
    .has_users_names = TRUE,
};

const TkRunner tk_each_runner = {.name = NAME, .listing = &listing, .unregister = unregister};
