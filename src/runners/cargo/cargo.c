#include "runners/cargo/cargo.h"

#include "exec/check.h"
#include "record/attempt.h"

/* Options and a toolchain may come before it. */
guint tk_cargo_verb(const char *const *command, gboolean is_nextest) {
    if (!tk_command_is(command, "cargo(-nextest)?"))
        return 0;
    guint index = 1;
    while (command[index] && strchr("+-", *command[index]))
        index += MAX(
            tk_option_length((TkOptionWords){NULL, "-[CZ]|--(config|color)"}, command + index), 1);
    gboolean is_there =
        command[index] && tk_command_is(command + index, is_nextest ? "nextest" : "t|test");
    if (is_there && is_nextest)
        is_there = command[index + 1] && tk_command_is(command + index + 1, "r|run|list");
    return is_there ? index : 0;
}

GStrv tk_cargo_with(const char *const *command, const char *const *options) {
    guint nextest = tk_cargo_verb(command, TRUE);
    guint last = nextest ? nextest + 1 : tk_cargo_verb(command, FALSE);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (guint index = 0; command[index]; index++) {
        g_strv_builder_add(words, command[index]);
        if (index == last)
            g_strv_builder_addv(words, (const char **)options);
    }
    return g_strv_builder_end(words);
}

static gboolean is_cargo(const char *const *command) {
    return tk_cargo_verb(command, FALSE) > 0;
}

static gboolean is_nextest(const char *const *command) {
    guint verb = tk_cargo_verb(command, TRUE);
    return verb > 0 && !g_str_equal(command[verb + 1], "list");
}

static GStrv read_command(const char *const *command, char **path, G_GNUC_UNUSED GError **error) {
    *path = g_strdup(".");
    return g_strdupv((GStrv)command);
}

/* A package's doctests are many programs, which rustdoc builds from comments and throws away. They
 * get no profile, and so always run. */
static gboolean run(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkJob *job = attempt->job;
    if (!g_str_has_suffix(job->name, TK_DOCTESTS))
        return tk_attempt_as_it_stands(attempt, result, error);
    return tk_attempt_unobserved(job, tk_job_timeout(job, attempt->session->options.timeout),
                                 result, error);
}

/* Partitions shift as tests are added. */
static GStrv without_partition(const char *const *command) {
    return tk_words_without(command, (TkOptionWords){NULL, "--partition"});
}

#define SAMPLE                                                                                     \
    "mkdir src && printf '[package]\\nname = \"sample\"\\nedition = \"2021\"\\n' > Cargo.toml && " \
    "printf 'pub fn one() {}\\n#[test]\\nfn test() { one() }\\n' > src/lib.rs && "
#define IDLE_FLAGS "-[qv]+|-j\\d+|--(quiet|verbose|no-fail-fast|locked|offline|frozen|no-?capture)"

const TkRunner tk_cargo_runner = {
    .name = TK_CARGO,
    .recognises = is_cargo,
    .idle_words = {IDLE_FLAGS, "-j|--(jobs|color|target-dir|message-format|test-threads)"},
    .listing = &(const TkListingOption){.argument = "DIR",
                                        .help = "Run the tests of \"cargo test\" in a folder",
                                        .list = tk_cargo_list,
                                        .read_command = read_command,
                                        .gives_folders = TRUE,
                                        .has_users_names = TRUE},
    .run = run,
    .write_selection = tk_cargo_write_selection,
    .checks = (const TkCheck[]){{"record Rust", "cargo", "cargo",
                                 SAMPLE "\"$0\" record -- \"$1\" test --lib",
                                 .remedy = "it needs Rust 1.88 or later, and binutils"},
                                {NULL}},
};

const TkRunner tk_nextest_runner = {
    .name = TK_NEXTEST,
    .recognises = is_nextest,
    .idle_words = {IDLE_FLAGS, "-j|--(jobs|color|target-dir|test-threads|retries|status-level)"},
    .listing =
        &(const TkListingOption){.argument = "DIR",
                                 .help = "Run the tests of \"cargo nextest run\" in a folder",
                                 .list = tk_nextest_list,
                                 .read_command = read_command,
                                 .lasting_part = without_partition,
                                 .gives_folders = TRUE,
                                 .has_users_names = TRUE},
    .write_selection = tk_cargo_write_selection,
};
