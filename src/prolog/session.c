#include "prolog/session.h"

#include "formats/prolog_writer.h"
#include "util/error.h"
#include "util/process.h"
#include "util/stage.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGEST_RULES_MIB = 256
};

static void append_request(GString *text, const char *test, const TkCall *call) {
    tk_prolog_append_atom(g_string_append(text, "request("), test);
    tk_prolog_append_path(g_string_append(text, ", "), call);
    g_string_append_printf(text, ", %" G_GINT64_FORMAT ", ", call->sequence);
    tk_prolog_append_atom(text, call->callee);
    tk_prolog_append_parameters(g_string_append(text, ", "), call);
    tk_prolog_append_atom(g_string_append(text, ", "), call->http_method);
    tk_prolog_append_atom(g_string_append(text, ", "), call->uri);
    g_string_append(text, ").\n");
}

static void append_calls(GString *text, const TkTest *test) {
    const GArray *calls = test->facts->calls;
    gboolean leaves_out_callees = FALSE;
    for (guint index = 0; index < calls->len; index++)
        leaves_out_callees |= tk_call_at(calls, index)->is_callee_left_out;
    for (guint index = 0; index < calls->len; index++) {
        const TkCall *call = tk_call_at(calls, index);
        if (call->is_caller_left_out)
            continue;
        if (!call->is_callee_left_out)
            tk_prolog_append_call(text, "invokes", test->name, call);
        if (leaves_out_callees)
            tk_prolog_append_call(text, "any_call", test->name, call);
        if (call->uri)
            append_request(text, test->name, call);
    }
}

static void append_test(GString *text, const TkTest *test, GHashTable *uris) {
    tk_prolog_append_fact(text, "test", test->name, NULL);
    append_calls(text, test);
    tk_prolog_append_exceptions(text, test->name, test->facts);
    tk_prolog_append_marks(text, test->name, test->facts);
    tk_prolog_append_endpoints(text, test->name, test->facts);
    const GArray *requests = tk_facts_requests(test->facts);
    for (guint index = 0; index < requests->len; index++) {
        const TkCall *call = tk_call_at(requests, index);
        if (call->uri && g_hash_table_add(uris, (char *)call->uri))
            tk_prolog_append_fact(text, "uri_pattern", call->uri, call->uri_pattern, NULL);
    }
}

static gboolean write_input(const TkPrologRequest *request, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) uris = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < tk_suite_size(request->suite); index++) {
        if (tk_suite_test(request->suite, index)->facts)
            append_test(text, tk_suite_test(request->suite, index), uris);
    }
    const char *expression = NULL;
    const char *name = NULL;
    for (guint index = 0;
         tk_uri_patterns_get(request->suite->uri_patterns, index, &expression, &name); index++)
        tk_prolog_append_fact(text, "pattern", expression, name, NULL);
    for (GStrv each = request->rules; each && *each; each++) {
        g_autoptr(GString) rules = tk_input_read_text(*each, LARGEST_RULES_MIB, error);
        if (!rules)
            return FALSE;
        g_string_replace(rules, "\r\n", "\n", 0);
        g_strdelimit(rules->str, "\r", '\n');
        tk_prolog_append_fact(text, "rules", *each, rules->str, NULL);
    }
    g_string_append_printf(text, "task(%s).\n", request->task);
    FILE *file = fopen(path, "we");
    gboolean is_written = file && fwrite(text->str, 1, text->len, file) == text->len;
    is_written = file && fclose(file) == 0 && is_written;
    return is_written || tk_fail(error, "cannot hand the facts to Prolog: %s", g_strerror(errno));
}

static gboolean run_prolog(const TkPrologRequest *request, const char *input, const char *answers,
                           GError **error) {
    g_autofree char *program = g_find_program_in_path("swipl");
    if (!program)
        return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                            "this needs SWI-Prolog: install the package swi-prolog-nox");
    const char *command[] = {program,    "-f",           "none",    "--no-packs",
                             "--no-tty", "--no-signals", "--quiet", request->script,
                             "--",       input,          answers,   NULL};
    TkLaunch launch = {.command = (GStrv)command,
                       .environment = (char *[]){"LC_ALL=C.UTF-8", NULL}};
    g_auto(TkProcessResult) result = {0};
    if (!tk_process_run(&(TkProcessRequest){&launch, request->timeout, request->echo}, &result,
                        error))
        return FALSE;
    if (result.end == TK_PROCESS_TIMED_OUT)
        return tk_fail(error,
                       "Prolog did not finish within the limit of %g s: --timeout sets another",
                       request->timeout);
    return result.end == TK_PROCESS_EXITED ||
           tk_fail(error, "SWI-Prolog was killed: %s", g_strsignal(result.status));
}

/* With no visitor, only checks that they are complete. */
static gboolean read_answers(const char *path, TkAnswerVisitor visit, gpointer data,
                             GError **error) {
    g_autoptr(TkPrologReader) reader = tk_prolog_open(path, error);
    if (!reader)
        return FALSE;
    tk_prolog_scanner(reader)->has_standard_escapes = TRUE;
    for (const TkPrologTerm *answer = NULL; (answer = tk_prolog_next(reader, error));) {
        if (g_str_equal(answer->text, "end"))
            return TRUE;
        if (g_str_equal(answer->text, "failure") && answer->part_count == 1)
            return tk_fail(error, "%.2000s", tk_term_first_part(answer)->text);
        if (visit)
            visit(answer, data);
    }
    g_prefix_error(error, "Prolog's answer cannot be shown: ");
    return !*error && tk_fail(error, "Prolog halted before it had finished");
}

/* A file in memory, which no kill can leave behind. Returns its path. */
static char *make_file(int *descriptor, GError **error) {
    *descriptor = memfd_create("prolog", MFD_CLOEXEC);
    if (*descriptor >= 0)
        return g_strdup_printf("/proc/%d/fd/%d", getpid(), *descriptor);
    tk_fail(error, "cannot make a file for Prolog: %s", g_strerror(errno));
    return NULL;
}

gboolean tk_prolog_run(const TkPrologRequest *request, TkAnswerVisitor visit, gpointer data,
                       GError **error) {
    TK_STAGE("running Prolog");
    int descriptors[] = {-1, -1};
    g_autofree char *input = make_file(&descriptors[0], error);
    g_autofree char *answers = input ? make_file(&descriptors[1], error) : NULL;
    gboolean is_done = answers && write_input(request, input, error) &&
                       run_prolog(request, input, answers, error) &&
                       read_answers(answers, NULL, NULL, error) &&
                       read_answers(answers, visit, data, error);
    for (gsize index = 0; index < G_N_ELEMENTS(descriptors) && descriptors[index] >= 0; index++)
        close(descriptors[index]);
    return is_done;
}
