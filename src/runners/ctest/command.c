/* ctest's command line, and what it says about every test. */
#include "exec/listing.h"
#include "runners/build_tool.h"
#include "runners/ctest/ctest.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdlib.h>

#define CONFIGURATION_VARIABLE "CMAKE_CONFIG_TYPE"
#define NUMBER_OPTIONS "-I|--tests-information"
#define FILE_OPTIONS "--(tests|exclude)-from-file"

/* They would garble the list or write files. */
static const TkOptionWords output_words = {
    "-V+|-Q|--((extra-)?verbose|quiet|debug|progress)",
    "--test-dir|--output-junit|-O|--output-log|-T|--test-action|-M|--test-model"};

static gboolean is_ctest(const char *const *command) {
    return tk_command_is(command, "ctest");
}

gboolean tk_ctest_recognises(const char *const *command) {
    if (is_ctest(command))
        return !tk_option_value(command, "-S|--script|--build-and-test");
    return tk_build_folder_holds(command, "test", TK_CTEST_FILE);
}

/* CMake's `test` target hands ARGS to ctest. */
static GStrv read_target(const char *const *command, char **path, GError **error) {
    *path = tk_build_folder(command, "test");
    const char *arguments = tk_option_value(command, "ARGS");
    const char *configuration = tk_option_value(command, "--config");
    g_autofree char *line = g_strconcat(TK_CTEST " ", arguments, NULL);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, error))
        return NULL;
    return tk_strings_join(words,
                           configuration ? (char *[]){"-C", (char *)configuration, NULL} : NULL);
}

GStrv tk_ctest_read_command(const char *const *command, char **path, GError **error) {
    if (tk_option_value(command, "--preset")) {
        tk_fail(error, "a preset hides ctest's build folder: name that with --test-dir instead");
        return NULL;
    }
    g_auto(GStrv) typed =
        is_ctest(command) ? g_strdupv((GStrv)command) : read_target(command, path, error);
    if (!typed)
        return NULL;
    const char *folder = tk_option_value((const char **)typed, "--test-dir");
    *path = *path ? *path : g_strdup(folder ? folder : ".");
    g_auto(GStrv) kept = tk_words_without((const char **)typed, output_words);
    const char *configuration = g_getenv(CONFIGURATION_VARIABLE);
    if (!configuration || !*configuration || tk_option_value(command, TK_CTEST_CONFIGURATION))
        return g_steal_pointer(&kept);
    return tk_command_insert(kept, (const char *[]){"-C", configuration, NULL});
}

/* A file holds a selection or a shard, and is written anew each time. */
GStrv tk_ctest_lasting_part(const char *const *command) {
    const char *numbers = tk_option_value(command, NUMBER_OPTIONS);
    gboolean names_file = numbers && numbers[strspn(numbers, "0123456789,")];
    return tk_words_without(command, (TkOptionWords){"--rerun-failed", names_file ? FILE_OPTIONS
                                                                           "|" NUMBER_OPTIONS
                                                                                  : FILE_OPTIONS});
}

char *tk_ctest_ask(const char *const *command, const char *folder, const char *option,
                   GError **error) {
    /* Checked first, since ctest leaves a log in whatever folder it is run in. */
    g_autofree char *test_file = g_build_filename(folder, TK_CTEST_FILE, NULL);
    if (!g_file_test(test_file, G_FILE_TEST_EXISTS)) {
        tk_fail(error,
                "%s does not exist: ctest needs the build folder of a CMake project that "
                "calls enable_testing()",
                test_file);
        return NULL;
    }
    g_auto(GStrv) words = tk_command_insert(command ? (GStrv)command : (char *[]){TK_CTEST, NULL},
                                            (const char *[]){option, NULL});
    return tk_listing_ask(&(TkLaunch){.command = words, .folder = (char *)folder}, error);
}

/* include(CTest) writes one of these files. */
static double read_timeout(const char *folder) {
    static const char *const names[] = {"CTestConfiguration.ini", "DartConfiguration.tcl"};
    g_autofree char *text = NULL;
    for (gsize index = 0; !text && index < G_N_ELEMENTS(names); index++) {
        g_autofree char *path = g_build_filename(folder, names[index], NULL);
        g_file_get_contents(path, &text, NULL, NULL);
    }
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*TimeOut:", text ? text : "", G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    return count > 1 ? g_ascii_strtod(parts[count - 1], NULL) : 0;
}

static void read_repeats(TkJob *job, const char *const *command) {
    const char *rule = tk_option_value(command, "--repeat");
    const char *count = tk_option_value(command, "--repeat-until-fail");
    if (rule && strchr(rule, ':')) {
        count = strchr(rule, ':') + 1;
        job->repeat_rule = g_str_has_prefix(rule, "until-pass")      ? TK_UNTIL_SUCCESS
                           : g_str_has_prefix(rule, "after-timeout") ? TK_UNTIL_IN_TIME
                                                                     : TK_UNTIL_FAILURE;
    }
    job->most_turns = count ? strtoul(count, NULL, 10) : 1;
}

TkJob *tk_ctest_defaults(const TkListingRequest *request) {
    const char *const *command = request->command ? request->command : (const char *[]){NULL};
    TkJob *job = tk_job_new(TK_CTEST, TK_CTEST, NULL);
    const char *timeout = tk_option_value(command, "--timeout");
    job->timeout = timeout ? g_ascii_strtod(timeout, NULL) : 0;
    job->timeout = job->timeout > 0 ? job->timeout : read_timeout(request->path);
    read_repeats(job, command);
    const char *configuration = tk_option_value(command, TK_CTEST_CONFIGURATION);
    if (configuration)
        tk_launch_set_variable(&job->launch, CONFIGURATION_VARIABLE, configuration);
    return job;
}
