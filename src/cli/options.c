#include "cli/options.h"

#include "advise/scopes.h"
#include "cli/checkout.h"
#include "cli/messages.h"
#include "formats/escape.h"
#include "formats/faults_file.h"
#include "measure/facts/calls.h"
#include "util/error.h"
#include "util/strings.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean read_format(const char *name, TkTableFormat *format, GError **error) {
    static const char *const names[] = {"text", "tsv", "json", "markdown"};
    for (*format = TK_FORMAT_TEXT; *format <= TK_FORMAT_MARKDOWN; (*format)++) {
        if (!name || g_str_equal(name, names[*format]))
            return TRUE;
    }
    return tk_fail(error, "--format takes text, tsv, json or markdown, not \"%s\"", name);
}

static gboolean parse(const TkCommand *command, GOptionContext *context, GStrv arguments,
                      GError **error) {
    g_autofree char *program = g_strconcat("testkin ", command->name, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, NULL);
    g_set_prgname(program);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    gboolean are_options = TRUE;
    for (; *arguments; arguments++) {
        are_options = are_options && !g_str_equal(*arguments, "--");
        /* GLib does not know the usual -j4. */
        if (are_options && g_str_has_prefix(*arguments, "-j") && g_ascii_isdigit((*arguments)[2]))
            g_strv_builder_add_many(builder, "-j", *arguments + 2, NULL);
        else
            g_strv_builder_add(builder, *arguments);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(context, &words, &cause) ||
           tk_fail(error, "%s: %s; see \"%s --help\"", command->name, cause->message, program);
}

static char *from_environment(const char *variable, const char *otherwise) {
    const char *value = g_getenv(variable);
    return g_strdup(value && *value ? value : otherwise);
}

gboolean tk_options_parse(const TkCommand *command, const TkSyntax *syntax, GStrv arguments,
                          TkOptions *options, GError **error) {
    g_autofree char *format = NULL;
    g_autofree char *settings_path = NULL;
    const GOptionEntry common[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options->store_path,
         "The store (default: $TESTKIN_DB, else testkin.db)", "FILE"},
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, &settings_path,
         "The project's settings (default: $TESTKIN_SETTINGS, else testkin.json)", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "How to print tables",
         "text|tsv|json|markdown"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    if (syntax->entries)
        g_option_context_add_main_entries(context, syntax->entries, NULL);
    options->calls.is_own_path_only = syntax->judges_tests;
    if (syntax->reads_calls)
        tk_call_choices_add_options(&options->calls, context);
    g_option_context_add_main_entries(context, common, NULL);
    if (!parse(command, context, arguments, error) || !read_format(format, &options->format, error))
        return FALSE;

    guint count = options->operands ? g_strv_length(options->operands) : 0;
    if (count > syntax->most_operands)
        return tk_fail(error, "%s: unexpected argument \"%s\"; see \"testkin %s --help\"",
                       command->name, options->operands[syntax->most_operands], command->name);
    if (count < syntax->fewest_operands)
        return tk_fail(error, "%s needs %s, as in: %s", command->name, command->operands,
                       command->example);
    if (!options->store_path)
        options->store_path = from_environment("TESTKIN_DB", "testkin.db");
    if (!settings_path)
        settings_path = from_environment("TESTKIN_SETTINGS", NULL);
    if (!*options->store_path || (settings_path && !*settings_path))
        return tk_fail(error, "%s needs the name of a file",
                       *options->store_path ? "--settings" : "--db");
    options->names_settings = settings_path != NULL;
    return tk_settings_read(settings_path, syntax->writes_settings, &options->settings, error);
}

void tk_options_clear(TkOptions *options) {
    g_clear_pointer(&options->store_path, g_free);
    g_clear_pointer(&options->operands, g_strfreev);
    tk_settings_clear(&options->settings);
    tk_call_choices_clear(&options->calls);
}

gboolean tk_options_number(const char *option, const char *text, const char *unit, double most,
                           const char *wanted, double *number, GError **error) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end != text && (!*end || g_str_equal(end, unit)) && *number >= 0 && *number <= most)
        return TRUE;
    return tk_fail(error, "%s takes %s, not \"%s\"", option, wanted, text);
}

gboolean tk_options_distance(const char *option, const char *text, double *distance,
                             GError **error) {
    return tk_options_number(option, text, "", 1, "a distance from 0 to 1", distance, error);
}

gboolean tk_options_share(const char *text, double *percent, GError **error) {
    if (!tk_options_number("--share", text, "%", 100, "a percentage from 0% to 100%", percent,
                           error))
        return FALSE;
    if (*percent > 0 && *percent <= 1 && !g_str_has_suffix(text, "%"))
        return tk_fail(error, "--share %s could mean %g%% or %g%%: write the percent sign", text,
                       *percent, *percent * 100);
    return TRUE;
}

double tk_options_seconds(const char *text) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 0.001}, {"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}};
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (text[strspn(text, "0123456789.hmins")])
        return NAN;
    for (gsize index = 0; end > text && index < G_N_ELEMENTS(units); index++) {
        if (!g_str_has_prefix(end, units[index].name))
            continue;
        const char *rest = end + strlen(units[index].name);
        return number * units[index].seconds + (*rest ? tk_options_seconds(rest) : 0);
    }
    return NAN;
}

gboolean tk_options_check_threads(int threads, GError **error) {
    const int most = 1024;
    return (threads >= 1 && threads <= most) ||
           tk_fail(error, "-j takes a number from 1 to %d, not %d", most, threads);
}

gboolean tk_is_same_file(const char *first, const char *second) {
    struct stat left;
    struct stat right;
    return stat(first, &left) == 0 && stat(second, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

gboolean tk_options_check_output(const TkOptions *options, const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (tk_is_same_file(options->store_path, path))
        return tk_fail(error, "%s is the store: name another file", path);
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR))
        return tk_fail(error, "\"%s\": cannot write: it is not the name of a file", path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return tk_fail(error, "%s: cannot write: there is no folder %s", path, folder);
    return access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0 ||
           tk_fail(error, "%s: cannot write: %s", path, g_strerror(errno));
}

static gboolean has_facts(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_suite_test(suite, test)->facts)
            return TRUE;
    }
    return FALSE;
}

static TkSuite *load(const TkOptions *options, TkLoadFlags flags, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_READ, error);
    g_autoptr(TkSuite) suite = store ? tk_store_load(store, flags, error) : NULL;
    if (!suite)
        return NULL;
    tk_settings_apply(&options->settings, suite);
    if (tk_suite_size(suite) == 0)
        tk_fail(error,
                "%s: the store holds no tests: run \"testkin record\" or \"testkin import\" first",
                options->store_path);
    else if (has_facts(suite))
        tk_call_choices_apply(&options->calls, &options->settings.calls, suite, error);
    return *error ? NULL : g_steal_pointer(&suite);
}

TkSuite *tk_options_load(const TkOptions *options, TkLoadFlags flags, GError **error) {
    TkSuite *suite = load(options, flags, error);
    if (!suite)
        return NULL;
    tk_calls_add_features(suite);
    tk_checkout_mark_deleted(suite);
    guint narrow = tk_scopes_mark_narrow(suite);
    if (narrow > 0)
        tk_notice("tests that were recorded with less code in scope than others, and so count as "
                  "partial: %u; record all with the same --include and --exclude",
                  narrow);
    return suite;
}

TkSuite *tk_options_load_facts(const TkOptions *options, GError **error) {
    g_autoptr(TkSuite) suite = load(options, TK_LOAD_FACTS, error);
    if (suite && !has_facts(suite))
        tk_fail(error,
                "%s: the store holds no facts: run \"testkin explore\", \"testkin record --calls\" "
                "or \"testkin import facts\" first",
                options->store_path);
    return *error ? NULL : g_steal_pointer(&suite);
}

/* As `adds` does in `test_calc.py::adds`, and not in `adds_zero` or `only_adds`. */
static gboolean ends_with_words(const char *name, const char *part) {
    const char *before = name + strlen(name) - strlen(part) - 1;
    return g_str_has_suffix(name, part) && !g_ascii_isalnum(*before) && *before != '_';
}

gboolean tk_options_find_test(const TkSuite *suite, const char *name, guint *number,
                              GError **error) {
    g_autofree char *part = g_strdup(name);
    if (tk_find_escaped_test(suite, part, number))
        return TRUE;
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    g_autoptr(GPtrArray) endings = g_ptr_array_new();
    for (guint test = 0; *name && test < tk_suite_size(suite); test++) {
        char *own = tk_suite_test(suite, test)->name;
        if (strstr(own, name) || strstr(own, part))
            g_ptr_array_add(holders, own);
        if (strstr(own, part) && ends_with_words(own, part))
            g_ptr_array_add(endings, own);
    }
    const GPtrArray *best = endings->len > 0 ? endings : holders;
    if (best->len == 1)
        return tk_suite_find(suite, best->pdata[0], number);
    if (best->len > 1)
        return tk_fail(error,
                       "\"%s\" is a part of %u names, such as \"%s\" and \"%s\": give more of one",
                       name, best->len, (char *)best->pdata[0], (char *)best->pdata[1]);
    g_autofree char *hint = tk_hint_for_name(suite, name);
    return tk_fail(error, "the store has no test \"%s\": %s", name, hint);
}

GArray *tk_options_match_tests(const TkSuite *suite, GStrv globs, GError **error) {
    for (GStrv glob = globs; glob && *glob; glob++) {
        guint test = 0;
        while (test < tk_suite_size(suite) &&
               !tk_name_matches(*glob, tk_suite_test(suite, test)->name))
            test++;
        if (test == tk_suite_size(suite)) {
            g_autofree char *hint = tk_hint_for_name(suite, *glob);
            tk_fail(error, "\"%s\" matches no test: %s", *glob, hint);
            return NULL;
        }
    }
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!globs || tk_name_matches_any((const char **)globs, tk_suite_test(suite, test)->name))
            g_array_append_val(tests, test);
    }
    return tests;
}

GOptionEntry tk_faults_option(char **path) {
    return (GOptionEntry){"faults", .arg = G_OPTION_ARG_FILENAME, path,
                          "TEST<TAB>FAULT lines, or a full matrix from PIT or Stryker", "FILE"};
}

TkFaults *tk_options_load_faults(const char *path, const TkSuite *suite, GError **error) {
    g_autoptr(GPtrArray) warnings = tk_strings_new();
    TkFaults *faults = tk_faults_file_read(path, suite, warnings, error);
    tk_notice_each(warnings);
    return faults;
}
