#include "backends/native/binary/program.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "util/strings.h"

static char *describe_gap(const TkRoutineFacts *facts) {
    if (facts->undecodable_at)
        return g_strdup_printf("no known instruction at %#" G_GINT64_MODIFIER "x",
                               facts->undecodable_at);
    if (facts->unresolved_jumps == 0)
        return NULL;
    return g_strdup_printf("%u indirect jump%s to unknown targets", facts->unresolved_jumps,
                           tk_plural(facts->unresolved_jumps));
}

static void add_row(TkTable *table, const TkProgram *program, const TkRoutine *routine) {
    const TkRoutineFacts *facts = &routine->facts;
    g_autofree char *name = tk_routine_name(routine);
    g_autofree char *address = g_strdup_printf("%#" G_GINT64_MODIFIER "x", facts->address);
    g_autofree char *place =
        facts->place.line
            ? g_strdup_printf("%s:%u", (char *)program->files->pdata[facts->place.file],
                              facts->place.line)
            : NULL;
    g_autofree char *gap = describe_gap(facts);
    tk_table_add_text(table, name);
    tk_table_add_text(table, address);
    tk_table_add_integer(table, facts->size);
    const guint64 counts[] = {routine->blocks->len, routine->arcs->len, facts->pair_count};
    for (gsize index = 0; index < G_N_ELEMENTS(counts); index++) {
        if (facts->undecodable_at)
            tk_table_add_text(table, NULL);
        else
            tk_table_add_integer(table, counts[index]);
    }
    tk_table_add_text(table, place);
    tk_table_add_text(table, gap);
}

TkExit tk_command_inspect(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    g_autoptr(TkProgram) program =
        tk_options_parse(command, &(TkSyntax){NULL, 1, 1}, arguments, &options, error)
            ? tk_program_analyse(options.operands[0], error)
            : NULL;
    if (!program)
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkTable) table =
        tk_table_new(options.format, "function address bytes blocks arcs pairs place gap");
    guint undecodable = 0;
    for (guint index = 0; index < program->routines->len; index++) {
        add_row(table, program, tk_program_routine(program, index));
        undecodable += tk_program_routine(program, index)->facts.undecodable_at != 0;
    }
    tk_table_print(table);
    if (program->files->len == 0)
        tk_notice("%s has no debug information that can be read, so there are no source lines",
                  options.operands[0]);
    if (undecodable > 0)
        tk_notice("%u of %u functions cannot be decoded, and give no def-use pairs", undecodable,
                  program->routines->len);
    return TK_EXIT_DONE;
}
