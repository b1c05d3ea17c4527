#include "explore/worker.h"

#include "backends/jvm/setting.h"
#include "backends/jvm/text.h"
#include "backends/jvm/wire/java_log.h"
#include "exec/sandbox.h"
#include "explore/child.h"
#include "util/error.h"
#include "util/strings.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    STARTING_SECONDS = 60
};

struct TkWorker {
    const TkWorkerOptions *options;
    const TkJavaModule *module;
    char *scratch;
    char *errors_path;
    GStrv command;
    TkChild *child; /* or NULL */
    TkLoaded *loaded;
    GPtrArray *untraced;
};

static gboolean write_scope(const TkClassFiles *classes, const char *folder, GError **error) {
    g_autoptr(GString) text = g_string_new(TK_JAVA_MODE_WORKER "\n");
    for (guint index = 0; index < classes->own->len; index++) {
        const TkClassFile *file = classes->own->pdata[index];
        g_string_append_printf(text, "%c%s\n", file->is_test_code ? 'T' : 'A', file->name);
    }
    g_autofree char *path = g_build_filename(folder, TK_JAVA_SCOPE_FILE, NULL);
    return g_file_set_contents(path, g_strdelimit(text->str, "/", '.'), -1, error);
}

static GStrv make_command(const TkWorker *worker, const char *folder) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *agent = g_strdup_printf("-agentpath:%s=%s", worker->options->agent, folder);
    g_autofree char *temporary = g_strconcat("-Djava.io.tmpdir=", worker->scratch, NULL);
    g_strv_builder_add_many(words, worker->options->java, agent, temporary, "-ea", "-Xmx512m",
                            NULL);
    g_auto(GStrv) places = tk_java_module_class_path(worker->module);
    tk_java_add_confined_options(words, (const char **)places);
    if (worker->options->jvm_options)
        g_strv_builder_addv(words, (const char **)worker->options->jvm_options);
    g_autofree char *path = g_strjoinv(":", places);
    g_strv_builder_add_many(words, "-cp", path, "java.lang.TestkinWorker", NULL);
    return g_strv_builder_end(words);
}

TkWorker *tk_worker_new(const TkWorkerOptions *options, const TkJavaModule *module,
                        const TkClassFiles *classes, const char *folder, GError **error) {
    g_autoptr(TkWorker) worker = g_new(TkWorker, 1);
    *worker = (TkWorker){options,
                         module,
                         g_build_filename(folder, "scratch", NULL),
                         g_build_filename(folder, "errors", NULL),
                         .loaded = tk_loaded_new(),
                         .untraced = tk_strings_new()};
    worker->command = make_command(worker, folder);
    g_mkdir(worker->scratch, 0700);
    return write_scope(classes, folder, error) ? g_steal_pointer(&worker) : NULL;
}

void tk_worker_free(TkWorker *worker) {
    if (worker->child)
        tk_child_kill(worker->child);
    g_free(worker->scratch);
    g_free(worker->errors_path);
    g_strfreev(worker->command);
    tk_loaded_free(worker->loaded);
    g_ptr_array_unref(worker->untraced);
    g_free(worker);
}

TkLoaded *tk_worker_loaded(const TkWorker *worker) {
    return worker->loaded;
}

const GPtrArray *tk_worker_untraced(const TkWorker *worker) {
    return worker->untraced;
}

static void free_run(gpointer data) {
    TkWorkerRun *run = data;
    g_free(run->name);
    g_clear_pointer(&run->trace, g_bytes_unref);
    g_free(run->outcome);
    g_free(run->message);
    g_free(run);
}

/* The latest if that is open and has the name, and else a new one. It takes `name`. */
static TkWorkerRun *open_run(GPtrArray *runs, char *name) {
    TkWorkerRun *run = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
    if (!run || run->outcome || !g_str_equal(run->name, name))
        g_ptr_array_add(runs, run = g_new0(TkWorkerRun, 1));
    g_free(run->name);
    run->name = name;
    return run;
}

static void take_record(TkWorker *worker, guint kind, TkCursor record, GPtrArray *runs) {
    TkCursor whole = record;
    if (kind == TK_JAVA_TRACED_CLASS) {
        tk_loaded_add(worker->loaded, record);
    } else if (kind == TK_JAVA_NOTICE) {
        g_free(tk_java_read_string(&record));
        g_ptr_array_add(worker->untraced, tk_java_read_string(&record));
    } else if (kind == TK_JAVA_START || kind == TK_JAVA_TRACE || kind == TK_JAVA_END) {
        TkWorkerRun *run = open_run(runs, tk_java_read_string(&record));
        if (kind == TK_JAVA_TRACE && !run->trace)
            run->trace = g_bytes_new(whole.next, tk_cursor_left(&whole));
        run->outcome = kind == TK_JAVA_END ? tk_java_read_string(&record) : NULL;
        run->message = kind == TK_JAVA_END ? tk_java_read_string(&record) : NULL;
    }
}

/* Until it is ready for an order. `problem` is then set. */
static TkChildEnd take_records(TkWorker *worker, double seconds, GPtrArray *runs, char **problem) {
    for (;;) {
        guint kind = 0;
        TkCursor record = {0};
        TkChildEnd end = tk_child_read(worker->child, seconds, &kind, &record);
        if (end == TK_CHILD_ANSWERED && kind == TK_JAVA_DONE)
            *problem = tk_java_read_string(&record);
        if (end != TK_CHILD_ANSWERED || kind == TK_JAVA_DONE)
            return end;
        take_record(worker, kind, record, runs);
    }
}

static gboolean start(TkWorker *worker, GPtrArray *runs, GError **error) {
    const TkWorkerOptions *options = worker->options;
    TkChildSetup setup = {(const char **)worker->command, worker->module->folder,
                          worker->errors_path, options->is_sandboxed ? worker->scratch : NULL};
    worker->child = tk_child_start(&setup, error);
    if (!worker->child)
        return FALSE;
    g_autofree char *problem = NULL;
    TkChildEnd end = take_records(worker, STARTING_SECONDS, runs, &problem);
    if (end == TK_CHILD_ANSWERED || end == TK_CHILD_INTERRUPTED)
        return end == TK_CHILD_ANSWERED || tk_fail_interrupted(error);
    int status = tk_child_kill(g_steal_pointer(&worker->child));
    g_autofree char *errors = NULL;
    g_file_get_contents(worker->errors_path, &errors, NULL, NULL);
    const char *cause = errors ? g_strdelimit(g_strstrip(errors), "\n", ' ') : "";
    if (WIFEXITED(status) && WEXITSTATUS(status) == TK_SANDBOX_FAILED)
        return tk_fail_with(error, TK_ERROR_NO_SANDBOX, TK_SANDBOX_REFUSAL, "explored paths",
                            cause);
    return tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s did not start: %.500s", options->java,
                        cause);
}

static void append_assignment(TkBuffer *order, const TkAssignment *assignment) {
    tk_buffer_number(order, assignment->site, 4);
    tk_buffer_number(order, assignment->occurrence, 4);
    tk_buffer_number(order, assignment->kind, 1);
    tk_buffer_number(order, assignment->number, 8);
    tk_buffer_number(order, assignment->text.length, 4);
    for (guint index = 0; index < assignment->text.length; index++)
        tk_buffer_number(order, assignment->text.units[index], 2);
    const char *names[] = {assignment->owner, assignment->field, assignment->type,
                           assignment->element_type};
    for (gsize index = 0; index < G_N_ELEMENTS(names); index++)
        tk_buffer_string(order, names[index]);
}

static void send_order(TkWorker *worker, const TkTestMethod *test, const char *invocation,
                       const GArray *assignments) {
    g_autofree char *method = g_strconcat(test->method, invocation, NULL);
    TkBuffer order = {0};
    tk_buffer_string(&order, test->class);
    tk_buffer_string(&order, method);
    tk_buffer_number(&order, test->junit_version, 4);
    tk_buffer_number(&order, worker->options->most_events, 4);
    tk_buffer_number(&order, (guint64)MIN(worker->options->run_seconds * 1000, G_MAXINT32), 4);
    tk_buffer_number(&order, assignments ? assignments->len : 0, 4);
    for (guint index = 0; assignments && index < assignments->len; index++)
        append_assignment(&order, &g_array_index(assignments, TkAssignment, index));
    tk_child_send(worker->child, &order);
    tk_buffer_clear(&order);
}

GPtrArray *tk_worker_run(TkWorker *worker, const TkTestMethod *test, const char *invocation,
                         const GArray *assignments, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run);
    if (!worker->child && !start(worker, runs, error))
        return NULL;
    send_order(worker, test, invocation, assignments);
    g_autofree char *problem = NULL;
    TkChildEnd end = take_records(worker, worker->options->silent_seconds, runs, &problem);
    if (end != TK_CHILD_ANSWERED) {
        tk_child_kill(g_steal_pointer(&worker->child));
        problem = g_strdup(end == TK_CHILD_DIED ? "its JVM ended" : "it did not end in time");
    }
    if (end == TK_CHILD_INTERRUPTED) {
        tk_fail_interrupted(error);
        return NULL;
    }
    if (runs->len == 0)
        open_run(runs, g_strconcat(test->class, ":", test->method, invocation, NULL));
    TkWorkerRun *last = runs->pdata[runs->len - 1];
    if (!last->outcome)
        last->message = g_strdup(*problem ? problem : "JUnit did not run it");
    return g_steal_pointer(&runs);
}
