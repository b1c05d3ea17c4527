/* The table of commands, and the choice among them. */
#include "cli/commands.h"
#include "cli/engine.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "measure/search/ranks.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/memory.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const TkCommand commands[] = {
    {"cc", "COMPILER ARGUMENT...", "Compile or link with recording built in",
     "make CC=\"testkin cc gcc\"", tk_command_cc},
    {"record", "[-- COMMAND...]", "Run tests and store what each one does",
     "testkin record -j 4 -- make check", tk_command_record},
    {"explore", "[CONFIGURATION]",
     "Explore the paths of JUnit tests symbolically, and store their calls",
     "testkin explore --test 'org.acme.*'", tk_command_explore},
    {"tests", "", "List the stored tests", "testkin tests --format tsv", tk_command_tests},
    {"forget", "GLOB...", "Stop using tests that no longer exist",
     "testkin forget --suite 'ctest old-build' '*'", tk_command_forget},
    {"redundant", "", "List the tests that repeat a kept test, checked on mutants",
     "testkin redundant --threshold 4 --keep 'regression*'", tk_command_redundant},
    {"verify", "[GLOB...]", "Check the candidates on mutants, and give the reason for each verdict",
     "testkin verify -j 4 --budget 30m", tk_command_verify},
    {"mutants", "", "List the mutants, and the tests that kill them",
     "testkin mutants --since origin/main", tk_command_mutants},
    {"weak", "[GLOB...]", "List the tests that check nothing, and the mutants that they let pass",
     "testkin weak", tk_command_weak},
    {"compare", "TEST TEST", "Show whether one of two tests repeats the other, and how they differ",
     "testkin compare parse_empty parse_blank", tk_command_compare},
    {"report", "", "Write one web page that shows the redundant tests and the evidence",
     "testkin report -o report.html", tk_command_report},
    {"plot", "heatmap|boxplot|dendrogram", "Draw how alike the tests are, as SVG",
     "testkin plot heatmap --criterion nonemptySubSet -o subsets.svg", tk_command_plot},
    {"order", "", "List the tests in the order most likely to find a fault soon",
     "testkin order --since origin/main", tk_command_order},
    {"select", "", "Choose the best tests for a budget, or few that keep every arc",
     "testkin select --budget 5m --for pytest > selected.txt", tk_command_select},
    {"impact", "", "List the tests that a change could touch, and the changed lines that none runs",
     "testkin impact --since origin/main --ignore '*.md'", tk_command_impact},
    {"novelty", "[GLOB...]", "Show whether new tests add anything, as a gate for pull requests",
     "testkin novelty --base main.db --fail-below 1 --annotate", tk_command_novelty},
    {"failures", "", "Group the failed tests by their likely cause", "testkin failures",
     tk_command_failures},
    {"run", "[-- COMMAND...]",
     "Run the suite in the best order, putting off tests like one that failed",
     "testkin run -j 4 --on-failure skip --junit report.xml", tk_command_run},
    {"groups", "", "Split the suite into shards, or into sets to run at once",
     "testkin groups --shards 4", tk_command_groups},
    {"distances", "", "Measure how far apart each pair of tests is",
     "testkin distances --metric control --metric data=2 --max-distance 0.1", tk_command_distances},
    {"cluster", "", "Group similar tests", "testkin cluster --linkage average --count 20",
     tk_command_cluster},
    {"similar", "[TEST...]", "List the pairs of tests whose calls meet one of Hyperion's criteria",
     "testkin similar --domain endpoint --criterion nonemptySubSet --uri-regex openapi.json",
     tk_command_similar},
    {"query", "GOAL", "Run a Prolog goal over the facts",
     "testkin query \"endpoint(Test, _, 'DELETE', URI)\"", tk_command_query},
    {"evaluate", "", "Score the redundant tests, the order and selections against known faults",
     "testkin evaluate --faults mutants.tsv --share 20%", tk_command_evaluate},
    {"learn", "", "Fit the weights and the threshold to known faults",
     "testkin learn --faults mutants.tsv", tk_command_learn},
    {"inspect", "FILE", "List the functions of a program or library, as testkin sees them",
     "testkin inspect /usr/bin/grep", tk_command_inspect},
    {"import", "coveragepy|lcov|jacoco|llvm-cov|go|junit-xml|profiles|facts FILE...",
     "Read other tools' coverage or outcomes, a profile table, or Prolog facts",
     "testkin import lcov --whole coverage/", tk_command_import},
    {"export", "profiles|facts|endpoints|mutants",
     "Write profiles, facts, endpoints or results on mutants to standard output",
     "testkin export profiles > profiles.tsv", tk_command_export},
    {"merge", "STORE...", "Join other stores, such as those of CI shards, into the store",
     "testkin merge --db all.db shard-*.db", tk_command_merge},
    {"doctor", "", "Tell what works on this machine, and what to install for the rest",
     "testkin doctor", tk_command_doctor},
    {"--analyze", "CONFIGURATION", "As in Hyperion: explore JUnit tests, and write their facts",
     "testkin --analyze hyperion.json", tk_command_explore, "-a"},
    {"--extract-similarity", "CONFIGURATION",
     "As in Hyperion: score pairs of tests from fact files",
     "testkin --extract-similarity similarity.json", tk_command_extract_similarity, "-e"},
    {"--group-similar-tests", "CONFIGURATION", "As in Hyperion: choose the tests to include",
     "testkin --group-similar-tests groups.json --seed 7", tk_command_group_similar_tests, "-g"},
};

static void print_usage(FILE *output) {
    fprintf(output, "Usage: testkin COMMAND [OPTION...]\n\n"
                    "Records what every test of a suite does, and finds those that repeat others.\n"
                    "To start, run \"testkin record -- YOUR TEST COMMAND\", and then \"testkin "
                    "redundant\".\n\n");
    for (const TkCommand *each = commands; each < commands + G_N_ELEMENTS(commands); each++) {
        if (each->short_name)
            fprintf(output, "  %s, %s\n  %-10s %s\n", each->short_name, each->name, "",
                    each->summary);
        else
            fprintf(output, "  %-10s %s\n", each->name, each->summary);
    }
    fprintf(output, "\nThe store is --db FILE, else $TESTKIN_DB, else ./testkin.db.\n"
                    "The settings are --settings FILE, else $TESTKIN_SETTINGS, else the project's "
                    "testkin.json.\n"
                    "\"testkin COMMAND --help\" lists a command's options.\n");
}

/* --db may also stand before the command, and is then passed on as if it came just after. */
static void move_command_first(GStrv words) {
    guint position = 0;
    if (g_str_has_prefix(words[0], "--db="))
        position = 1;
    else if (g_str_equal(words[0], "--db") && words[1])
        position = 2;
    char *name = words[position];
    if (!name)
        return;
    memmove(words + 1, words, position * sizeof *words);
    words[0] = name;
}

static TkExit run(GStrv words, GError **error) {
    move_command_first(words);
    gboolean asks_for_help =
        g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, words[0]);
    const char *name = asks_for_help && words[1] ? words[1] : words[0];
    /* A build calls that one thousands of times. */
    if (!g_str_equal(name, "cc")) {
        tk_folders_sweep();
        tk_progress_start();
    }
    for (gsize index = 0; index < G_N_ELEMENTS(commands); index++) {
        if (g_str_equal(name, commands[index].name) ||
            g_strcmp0(name, commands[index].short_name) == 0)
            return commands[index].run(
                &commands[index], asks_for_help ? (char *[]){"--help", NULL} : words + 1, error);
    }
    if (asks_for_help)
        print_usage(stdout);
    else if (g_str_equal(name, "--version"))
        printf("testkin %s\n", TK_VERSION);
    else
        tk_fail(error, "unknown command \"%s\": \"testkin --help\" lists the commands", name);
    return *error ? TK_EXIT_BAD_INPUT : TK_EXIT_DONE;
}

/* Unlike SIG_IGN, a handler is not inherited by the tests. */
static void let_the_write_fail(int signal_number) {
    (void)signal_number;
}

/* The store rolls back, as after any kill. */
static void die_of_memory(void) {
    static const char message[] =
        "testkin: out of memory: use fewer tests at once, or allow it more\n";
    G_GNUC_UNUSED ssize_t size = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(TK_EXIT_BAD_INPUT);
}

/* GLib would abort. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           gpointer data) {
    if (strstr(message, "failed to allocate"))
        die_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* Before 2.76, GLib's allocator for small objects aborts without logging. */
static void on_abort(G_GNUC_UNUSED int signal_number) {
    if (errno == ENOMEM) // NOLINT(bugprone-signal-handler): abort() raises it in this very thread
        die_of_memory();
}

/* So that a shell knows, and stops its own loop too. */
static void die_of_interrupt(void) {
    fflush(stdout);
    signal(tk_interrupt_signal(), SIG_DFL);
    raise(tk_interrupt_signal());
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_usage(stderr);
        return TK_EXIT_BAD_INPUT;
    }
    /* Output is UTF-8 with decimal points, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGABRT, on_abort);
    g_log_set_default_handler(on_fatal_error, NULL);
    signal(SIGXFSZ, let_the_write_fail);
    tk_memory_keep_freed();

    g_autoptr(GError) error = NULL;
    TkExit status = tk_engine_configure(&error) ? run(arguments + 1, &error) : TK_EXIT_BAD_INPUT;
    if (tk_error_is(error, TK_ERROR_INTERRUPTED))
        die_of_interrupt();
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        tk_fail(&error, "cannot write the output: %s", g_strerror(errno));
    tk_notices_mute(FALSE);
    if (error)
        tk_notice("%s", error->message);
    else
        tk_ranks_leave();
    return error ? TK_EXIT_BAD_INPUT : (int)status;
}
