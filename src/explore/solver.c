#include "explore/solver.h"

#include "explore/child.h"
#include "explore/query.h"
#include "util/error.h"

#include <string.h>

enum {
    STARTING_SECONDS = 30,
    MOST_ANSWERS_KEPT = 4096,
};

struct TkSolver {
    const char *program;
    double query_seconds;
    TkChild *child;      /* NULL after it has had to be killed */
    GHashTable *answers; /* by query */
};

static gboolean start(TkSolver *solver, GError **error) {
    const char *command[] = {solver->program, NULL};
    solver->child = tk_child_start(&(TkChildSetup){command}, error);
    if (!solver->child)
        return FALSE;
    TkChildEnd end = tk_child_read(solver->child, STARTING_SECONDS, &(guint){0}, &(TkCursor){0});
    if (end == TK_CHILD_ANSWERED)
        return TRUE;
    tk_child_kill(g_steal_pointer(&solver->child));
    if (end == TK_CHILD_INTERRUPTED)
        return tk_fail_interrupted(error);
    return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                        "%s does not start: it needs Z3, from the package libz3-4",
                        solver->program);
}

TkSolver *tk_solver_new(const char *program, double query_seconds, GError **error) {
    g_autoptr(TkSolver) solver = g_new(TkSolver, 1);
    *solver = (TkSolver){program, query_seconds, NULL,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return start(solver, error) ? g_steal_pointer(&solver) : NULL;
}

void tk_solver_free(TkSolver *solver) {
    if (solver->child)
        tk_child_kill(solver->child);
    g_hash_table_unref(solver->answers);
    g_free(solver);
}

/* Z3 does not always keep to its own time limit. */
static char *ask_child(TkSolver *solver, const TkQuery *query) {
    if (!solver->child && !start(solver, NULL))
        return g_strdup("unknown");
    g_autofree char *text = g_strdup_printf("(reset)\n(set-option :timeout %.0f)\n%s(check-sat)\n",
                                            MAX(1, solver->query_seconds * 1000), query->text->str);
    TkBuffer order = {0};
    tk_buffer_append(&order, text, strlen(text) + 1);
    tk_buffer_append(&order, query->question->str, query->question->len + 1);
    tk_child_send(solver->child, &order);
    tk_buffer_clear(&order);
    TkCursor record = {0};
    if (tk_child_read(solver->child, 2 * solver->query_seconds + 1, &(guint){0}, &record) ==
        TK_CHILD_ANSWERED)
        return g_strndup((const char *)record.next, tk_cursor_left(&record));
    tk_child_kill(g_steal_pointer(&solver->child));
    return g_strdup("unknown");
}

/* Replaces `solution` if it finds one. */
static TkVerdict ask(TkSolver *solver, const GPtrArray *conditions, gboolean is_modest,
                     TkArena *arena, GHashTable **solution) {
    g_auto(TkQuery) query = tk_query_write(conditions, is_modest);
    char *answer = g_hash_table_lookup(solver->answers, query.text->str);
    if (!answer) {
        if (g_hash_table_size(solver->answers) == MOST_ANSWERS_KEPT)
            g_hash_table_remove_all(solver->answers);
        answer = ask_child(solver, &query);
        g_hash_table_insert(solver->answers, g_strdup(query.text->str), answer);
    }
    GHashTable *found = tk_query_read(&query, answer, arena);
    if (!found)
        return g_str_has_prefix(answer, "unsat") ? TK_INFEASIBLE : TK_UNDECIDED;
    g_clear_pointer(solution, g_hash_table_unref);
    *solution = found;
    return TK_SOLVED;
}

/* With `adds`, it puts the formula's variables in. Returns whether any was there. */
static gboolean meet_variables(const TkFormula *formula, GHashTable *variables, gboolean adds) {
    if (formula->action == TK_VARIABLE)
        return adds ? !g_hash_table_add(variables, (gpointer)formula)
                    : g_hash_table_contains(variables, formula);
    gboolean has_met = FALSE;
    for (gsize index = 0; index < G_N_ELEMENTS(formula->operands); index++) {
        if (tk_is_symbolic(formula->operands[index]))
            has_met |= meet_variables(formula->operands[index], variables, adds);
    }
    return has_met;
}

/* The goal, and the earlier conditions that are tied to it by variables. The others hold anyway. */
static GPtrArray *slice(const TkReplay *replay, guint end, const TkFormula *goal,
                        gboolean with_soft) {
    GPtrArray *conditions = g_ptr_array_new();
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autofree gboolean *is_taken = g_new0(gboolean, end + 1);
    g_ptr_array_add(conditions, (gpointer)goal);
    meet_variables(goal, variables, TRUE);
    for (guint known = 0; known < g_hash_table_size(variables);) {
        known = g_hash_table_size(variables);
        for (guint index = 0; index < end; index++) {
            const TkDecision *decision = tk_replay_decision(replay, index);
            const TkFormula *condition = decision->sides[decision->taken];
            gboolean is_soft = decision->is_soft || decision->is_guess;
            if (is_taken[index] || (is_soft && !with_soft) ||
                !meet_variables(condition, variables, FALSE))
                continue;
            is_taken[index] = TRUE;
            meet_variables(condition, variables, TRUE);
            g_ptr_array_add(conditions, (gpointer)condition);
        }
    }
    return conditions;
}

static gboolean differs(const TkFormula *variable, const TkFormula *value) {
    return value && (value->bits != variable->bits || !tk_units_equal(value->text, variable->text));
}

/* Returns whether it needs an assignment. */
static gboolean assign(const TkUnknown *unknown, GHashTable *solution, TkAssignment *assignment) {
    const TkFormula *is_null = g_hash_table_lookup(solution, unknown->is_null);
    const TkFormula *content = g_hash_table_lookup(solution, unknown->content);
    const TkFormula *size = g_hash_table_lookup(solution, unknown->size);
    gboolean changes_null = differs(unknown->is_null, is_null);
    if (is_null ? is_null->bits != 0 : unknown->came_null) {
        assignment->kind = changes_null ? TK_ASSIGN_NULL : assignment->kind;
        return changes_null || unknown->is_assigned;
    }
    if (content && (changes_null || differs(unknown->content, content))) {
        assignment->kind = content->sort == TK_SORT_TEXT ? TK_ASSIGN_TEXT : TK_ASSIGN_NUMBER;
        assignment->number = content->bits;
        assignment->text = content->text;
    } else if (changes_null || differs(unknown->size, size)) {
        assignment->kind = TK_ASSIGN_OBJECT;
        assignment->number = size ? size->bits : G_MAXUINT64;
    } else {
        return unknown->is_assigned;
    }
    return TRUE;
}

TkVerdict tk_solver_flip(TkSolver *solver, const TkReplay *replay, guint decision, guint side,
                         GArray *assignments) {
    const TkDecision *own = tk_replay_decision(replay, decision);
    g_autoptr(GPtrArray) needed = slice(replay, decision, own->sides[side], FALSE);
    g_autoptr(GPtrArray) wanted = slice(replay, decision, own->sides[side], TRUE);
    g_autoptr(GHashTable) solution = NULL;
    if (!own->sides[side]->is_symbolic)
        return TK_INFEASIBLE;
    TkVerdict verdict = ask(solver, wanted, TRUE, replay->arena, &solution);
    if (verdict != TK_SOLVED) {
        verdict = ask(solver, needed, FALSE, replay->arena, &solution);
        if (verdict == TK_SOLVED && wanted->len > needed->len &&
            ask(solver, wanted, FALSE, replay->arena, &solution) != TK_SOLVED)
            ask(solver, needed, TRUE, replay->arena, &solution);
    }
    for (guint index = 0; verdict == TK_SOLVED && index < own->unknown_count; index++) {
        const TkUnknown *unknown = replay->unknowns->pdata[index];
        TkAssignment assignment = unknown->assignment;
        if (assign(unknown, solution, &assignment))
            g_array_append_val(assignments, assignment);
    }
    return verdict;
}
