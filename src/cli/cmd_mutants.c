#include "cli/change_options.h"
#include "cli/messages.h"
#include "cli/verification.h"
#include "formats/input.h"
#include "source/changed_lines.h"
#include "util/error.h"
#include "verify/kills.h"
#include "verify/reasons.h"

#include <stdio.h>

enum {
    KILLERS_SHOWN = 3
};

static char *list_killers(const TkSuite *suite, const GArray *killers, TkTableFormat format) {
    guint shown = tk_format_is_for_people(format) ? MIN(killers->len, KILLERS_SHOWN) : killers->len;
    GString *list = g_string_new(NULL);
    for (guint index = 0; index < shown; index++)
        tk_list_append(list, "%s",
                       tk_suite_test(suite, g_array_index(killers, guint, index))->name);
    if (shown < killers->len)
        g_string_append_printf(list, " and %u more", killers->len - shown);
    return g_string_free(list, killers->len == 0);
}

static void add_row(TkTable *table, const TkSuite *suite, const TkMutantRow *row,
                    TkTableFormat format) {
    g_autofree char *killers = list_killers(suite, row->killers, format);
    tk_table_add_text(table, row->mutant->place.file);
    tk_table_add_integer(table, row->mutant->place.line);
    tk_table_add_text(table, row->mutant->change);
    tk_table_add_text(table, tk_mutant_status_name(row->status));
    tk_table_add_integer(table, row->reached_by);
    tk_table_add_integer(table, row->killers->len);
    tk_table_add_text(table, killers);
}

/* `changed` is NULL for all mutants. */
static void print_mutants(TkVerifier *verifier, const TkChangedLines *changed,
                          TkTableFormat format) {
    g_autoptr(GArray) rows = tk_kills_by_mutant(verifier);
    g_autoptr(GPtrArray) caveats = tk_verification_caveats(verifier, NULL);
    tk_notice_each(caveats);
    g_autoptr(TkTable) table =
        tk_table_new(format, "file line mutant status reached_by killed_by killers");
    guint all = 0;
    guint killed = 0;
    guint untried = 0;
    for (guint index = 0; index < rows->len; index++) {
        const TkMutantRow *row = &g_array_index(rows, TkMutantRow, index);
        if (changed && !tk_changed_lines_have(changed, row->mutant->place))
            continue;
        all++;
        killed += tk_is_kill(row->status);
        untried += row->status == TK_MUTANT_UNTRIED;
        if (!changed || !tk_is_kill(row->status))
            add_row(table, tk_verifier_suite(verifier), row, format);
    }
    tk_table_print(table);
    if (all > (changed ? killed : 0) && tk_format_is_for_people(format))
        putchar('\n');
    tk_tell(format, "Mutants %s functions that the tests run: %u. Killed: %u.",
            changed ? "on changed lines of the" : "in the", all, killed);
    if (untried > 0)
        tk_tell(format,
                "Not run by every test that reaches them: %u. \"testkin verify --all\" does that.",
                untried);
}

/* The mutants' lines are those of the recorded text. */
static gboolean check_recording(const TkVerification *verification, const GPtrArray *diffs,
                                GError **error) {
    for (guint index = 0; verification->root && index < diffs->len; index++) {
        const char *file = ((const TkFileDiff *)diffs->pdata[index])->path;
        const TkSource *source =
            g_hash_table_lookup(tk_sites_sources(verification->suite->sites), file);
        g_autofree char *path = g_build_filename(verification->root, file, NULL);
        g_autoptr(GString) text = source ? tk_input_read_source(path) : NULL;
        if (source && !source->is_test_code && !(text && g_string_equal(text, source->text)))
            return tk_fail(
                error, "%s has changed since the tests were recorded: build and record them again",
                file);
    }
    return TRUE;
}

static gboolean is_changed(const TkMutant *mutant, gconstpointer changed) {
    return tk_changed_lines_have(changed, mutant->place);
}

TkExit tk_command_mutants(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    g_autofree char *revision = NULL;
    const GOptionEntry entries[] = {{"since", 0, 0, G_OPTION_ARG_FILENAME, &revision,
                                     "Run the mutants on the lines changed since this git "
                                     "revision, and list those that no test kills",
                                     "REV"},
                                    TK_VERIFICATION_OPTIONS(&verification),
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries}, arguments, &options, error) ||
        !tk_verification_load(&verification, &options, TK_LOAD_VALUES, error))
        return TK_EXIT_BAD_INPUT;
    TkChangeFlags change = {.revision = revision};
    g_autoptr(GPtrArray) diffs = revision ? tk_change_read(&change, error) : NULL;
    if (*error || (diffs && !(tk_change_complete(diffs, &change, &options, NULL, error) &&
                              check_recording(&verification, diffs, error))))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkChangedLines) changed = diffs ? tk_changed_lines_new(diffs) : NULL;
    if (changed &&
        !tk_verification_end(tk_kills_seek(verification.verifier, is_changed, changed, error)))
        return TK_EXIT_BAD_INPUT;
    print_mutants(verification.verifier, changed, options.format);
    return TK_EXIT_DONE;
}
