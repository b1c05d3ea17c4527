#include "backends/native/instrument/runs.h"

static const char *const section_directives[] = {".section",  ".pushsection", ".popsection",
                                                 ".previous", ".text",        NULL};

void tk_runs_close(TkRuns *runs) {
    if (!runs->is_open)
        return;
    g_autofree char *label =
        g_strdup_printf(TK_RUN_END ":\n", runs->function_number, runs->runs->len - 1);
    g_string_insert(runs->output, (gssize)runs->written, label);
    runs->is_open = FALSE;
}

static gboolean is_code(const TkLine *line) {
    return line->kind == TK_LINE_INSTRUCTION || line->kind == TK_LINE_INLINE;
}

/* An `asm` statement may visit other sections, so no label goes inside one. */
static gboolean ends_run(const TkRuns *runs, const TkLine *line) {
    if (runs->output->len != runs->written)
        return TRUE;
    if (!is_code(line))
        return g_strv_contains(section_directives, line->word);
    TkAssemblyPlace place = tk_runs_latest(runs)->place;
    return !(line->kind == TK_LINE_INLINE && runs->is_in_inline) &&
           (line->place.line != place.line || line->place.file != place.file);
}

void tk_runs_write(TkRuns *runs, const TkLine *line, const char *text, guint block) {
    if (runs->is_open && ends_run(runs, line))
        tk_runs_close(runs);
    if (is_code(line) && !runs->is_open) {
        g_string_append_printf(runs->output, TK_RUN_START ":\n", runs->function_number,
                               runs->runs->len);
        TkInstructionRun run = {block, line->place};
        g_array_append_val(runs->runs, run);
        runs->is_open = TRUE;
    }
    if (is_code(line))
        runs->is_in_inline = line->kind == TK_LINE_INLINE;
    g_string_append(runs->output, text);
    g_string_append_c(runs->output, '\n');
    runs->written = runs->output->len;
}
