#include "cli/imports.h"
#include "cli/messages.h"
#include "formats/formats.h"
#include "util/error.h"
#include "util/stage.h"
#include "util/strings.h"

#define REPORTS "junit-xml"

static void clear_flags(TkImportFlags *flags) {
    g_free(flags->name);
    g_free(flags->suite);
    g_free(flags->root);
    g_strfreev(flags->include);
    g_strfreev(flags->exclude);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkImportFlags, clear_flags)

static gboolean import_suite(const TkOptions *options, GError **error) {
    g_autoptr(GError) cause = NULL;
    const TkFormat *format = tk_format_find(options->operands[0], &cause);
    if (!format) {
        g_autoptr(GString) message = g_string_new(cause->message);
        for (const TkCoverageFormat *other = tk_coverage_formats; other->name; other++)
            g_string_append_printf(message, ", %s", other->name);
        return tk_fail(error, "%s, " REPORTS, message->str);
    }
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_WRITE, error);
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GPtrArray) warnings = tk_strings_new();
    if (!store || !format->read((const char **)options->operands + 1, suite, warnings, error) ||
        !tk_store_import(store, suite, error))
        return FALSE;
    tk_notice_each(warnings);
    tk_notice_intake("imported", &(TkIntake){.taken = tk_suite_size(suite)}, options->store_path);
    return TRUE;
}

static gboolean import(const TkImportFlags *flags, const TkOptions *options, GError **error) {
    TK_STAGE("importing");
    const TkCoverageFormat *format = tk_coverage_format_find(options->operands[0]);
    if (flags->name && !*flags->name)
        return tk_fail(error, "--name takes the name of a test");
    if (format)
        return tk_import_coverage(format, flags, options, error);
    if (flags->name || flags->suite || flags->root || flags->include || flags->exclude ||
        flags->is_whole)
        return tk_fail(error, "import %s takes no options: they are for coverage files",
                       options->operands[0]);
    return (g_str_equal(options->operands[0], REPORTS) ? tk_import_reports : import_suite)(options,
                                                                                           error);
}

TkExit tk_command_import(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkImportFlags) flags = {0};
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"name", 0, 0, text, &flags.name, "All that the files hold is this one test", "NAME"},
        {"whole", 0, 0, G_OPTION_ARG_NONE, &flags.is_whole,
         "The files hold the whole suite: retire its other tests", NULL},
        {"suite", 0, 0, text, &flags.suite, "Name the suite (default: after KIND)", "NAME"},
        {"root", 0, 0, text, &flags.root, "Look for source files in this folder", "DIR"},
        {"include", 0, 0, list, &flags.include,
         "Take features only from these source files (repeatable)", "GLOB"},
        {"exclude", 0, 0, list, &flags.exclude,
         "Take no features from these source files (repeatable)", "GLOB"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    return tk_options_parse(command, &(TkSyntax){entries, 2, TK_ANY_NUMBER}, arguments, &options,
                            error) &&
                   import(&flags, &options, error)
               ? TK_EXIT_DONE
               : TK_EXIT_BAD_INPUT;
}
