#include "cli/options.h"

#include "suite/error.h"

static gboolean read_format(const char *name, TkTableFormat *format, GError **error) {
    static const char *const names[] = {"text", "tsv", "json"};
    for (*format = TK_FORMAT_TEXT; *format <= TK_FORMAT_JSON; (*format)++) {
        if (!name || g_str_equal(name, names[*format]))
            return TRUE;
    }
    return tk_fail(error, "--format takes text, tsv or json, not \"%s\"", name);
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

gboolean tk_options_parse(const TkCommand *command, const TkSyntax *syntax, GStrv arguments,
                          TkOptions *options, GError **error) {
    g_autofree char *format = NULL;
    const GOptionEntry common[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options->store_path,
         "The store (default: $TESTKIN_DB, else testkin.db)", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "How to print tables", "text|tsv|json"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    if (syntax->entries)
        g_option_context_add_main_entries(context, syntax->entries, NULL);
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
    const char *variable = g_getenv("TESTKIN_DB");
    if (!options->store_path)
        options->store_path = g_strdup(variable && *variable ? variable : "testkin.db");
    return *options->store_path || tk_fail(error, "--db needs the name of a file");
}

void tk_options_clear(TkOptions *options) {
    g_clear_pointer(&options->store_path, g_free);
    g_clear_pointer(&options->operands, g_strfreev);
}

gboolean tk_options_number(const char *option, const char *text, const char *unit, double most,
                           const char *wanted, double *number, GError **error) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end != text && (!*end || g_str_equal(end, unit)) && *number >= 0 && *number <= most)
        return TRUE;
    return tk_fail(error, "%s takes %s, not \"%s\"", option, wanted, text);
}

gboolean tk_options_threshold(const char *text, double *threshold, GError **error) {
    return tk_options_number("--threshold", text, "", G_MAXDOUBLE, "a number that is not negative",
                             threshold, error);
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

TkSuite *tk_options_load(const TkOptions *options, TkLoadFlags flags, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_READ, error);
    g_autoptr(TkSuite) suite = store ? tk_store_load(store, flags, error) : NULL;
    if (!suite || tk_suite_size(suite) > 0)
        return g_steal_pointer(&suite);
    tk_fail(error,
            "%s: the store holds no tests: run \"testkin record\" or \"testkin import\" first",
            options->store_path);
    return NULL;
}
