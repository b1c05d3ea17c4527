/* The targets for what compilers, linkers, native programs and Valgrind write. */
#include "backends/go/commands.h"
#include "backends/native/binary/program.h"
#include "backends/native/framework_output.h"
#include "backends/native/instrument/rewrite.h"
#include "backends/native/split.h"
#include "backends/native/valgrind/callgrind_trace.h"
#include "backends/rust/wrapper/assembly.h"
#include "fuzz/targets.h"
#include "util/output.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LARGEST_RECORDING = 1 << 24
};

void fuzz_assembly(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = tk_rewrite(input->text, input->size, TK_WIRE_FULL, &error);
    g_assert_false(text && error);
}

/* A form feed parts rustc's assembly from its bitcode. */
void fuzz_rust_assembly(const FuzzInput *input) {
    const char *gap = strchr(input->text, '\f');
    g_autofree char *assembly = g_strndup(input->text, strcspn(input->text, "\f"));
    g_autoptr(GString) plain = tk_rust_assembly(assembly, gap ? gap + 1 : "");
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = tk_rewrite(plain->str, plain->len, TK_WIRE_FULL, &error);
    g_assert_false(text && error);
}

void fuzz_elf(const FuzzInput *input) {
    GError *error = NULL;
    g_setenv("XDG_CACHE_HOME", "/dev/null", TRUE);
    g_autoptr(TkProgram) program = tk_program_analyse(input->path, &error);
    if (!fuzz_check(program != NULL, &error))
        return;
    for (guint index = 0; index < program->routines->len; index++)
        g_free(tk_routine_name(tk_program_routine(program, index)));
}

void fuzz_callgrind(const FuzzInput *input) {
    TkScope scope = {"/nowhere"};
    TkTrace *trace = tk_trace_new(&scope);
    g_auto(GStrv) dumps = g_strsplit(input->text, "\f", -1);
    for (GStrv dump = dumps; *dump; dump++)
        tk_trace_add_dump(trace, *dump);
    tk_trace_free(trace);
}

/* A channel takes its size from the limit on files. At the usual 4 GiB, a record that claims most
 * of that would be a fair reason to exceed the fuzzer's memory. */
static TkChannel *small_channel(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_RECORDING, usual.rlim_max});
    TkChannel *channel = tk_channel_new(&(TkFunctionGlobs){0}, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    return channel;
}

void fuzz_native_log(const FuzzInput *input) {
    g_autoptr(TkChannel) channel = small_channel();
    int file = open(tk_channel_path(channel), O_WRONLY);
    g_assert_cmpint(write(file, input->bytes, input->size), ==, input->size);
    close(file);
    TkScope scope = {"/nowhere"};
    g_autoptr(TkInventory) inventory = tk_inventory_new(&scope);
    g_autoptr(TkProbeMap) probe_map = tk_probe_map_new(inventory);
    TkJob *job = tk_job_new("job", "each", (const char *[]){"./echo", NULL});
    g_auto(TkProcessResult) result = {.output = g_string_new(NULL)};
    tk_channel_activity(channel);
    g_auto(TkJobResult) split = tk_job_result_whole(job, &result);
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
    TkSessionOptions options = {.wants_profiles = TRUE};
    tk_split(&(TkFinishedRun){job, &result, channel, probe_map, &options, texts}, &split);
    g_assert_cmpuint(split.tests->len, >, 0);
    tk_job_free(job);
}

void fuzz_runner_output(const FuzzInput *input) {
    static const char *const names[] = {"a", "b", "loop", "loop", "größe", NULL};
    g_autoptr(GString) output = g_string_new_len(input->text, (gssize)input->size);
    g_autoptr(GPtrArray) unseen = tk_tests_new();
    g_autoptr(GArray) verdicts = tk_framework_outcomes(output, names, TK_OUTCOME_PASSED, unseen);
    g_assert_cmpuint(verdicts->len, ==, G_N_ELEMENTS(names) - 1);
    g_autofree char *tail = tk_output_tail(input->text, input->size);
    g_assert_true(g_utf8_validate(tail, -1, NULL));
    g_auto(GStrv) excerpt = tk_output_excerpt(input->text);
    for (GStrv line = excerpt; *line; line++)
        g_assert_true(g_utf8_validate(*line, -1, NULL));
    g_ptr_array_unref(tk_go_find_tests(input->text, "", "$"));
    tk_suite_free(tk_go_read_outcomes(output));
    tk_go_remove_report(output);
}
