#include "explore/path_tree.h"

#include "util/strings.h"

#include "formats/prolog_writer.h"

#include <string.h>

static const char *const basics[] = {"java/lang/", "java/util/", "jdk/", "sun/", NULL};

/* A call, a decision, or the end of a run. Nodes are known by their positions, and 0 is the root.
 */
typedef struct {
    guint64 key;
    const TkReplayedCall *call;
    const TkFormula *condition;
    const TkReplay *ended;
    guint first_child;
    guint next_sibling;
} Node;

static Node *node_at(const GArray *nodes, guint position) {
    return &g_array_index(nodes, Node, position);
}

static guint descend(GArray *nodes, guint parent, Node step) {
    guint *link = &node_at(nodes, parent)->first_child;
    while (*link && node_at(nodes, *link)->key != step.key)
        link = &node_at(nodes, *link)->next_sibling;
    if (*link)
        return *link;
    *link = nodes->len;
    g_array_append_val(nodes, step);
    return nodes->len - 1;
}

static gboolean is_left_out(const TkReplayedCall *call, const char *const *prefixes) {
    return tk_has_any_prefix(call->callee, prefixes) && !call->is_answer && !call->assertion;
}

static void add_replay(GArray *nodes, const TkReplay *replay, const char *const *left_out) {
    guint position = 0;
    guint decided = 0;
    for (guint index = 0; index <= replay->calls->len; index++) {
        const TkReplayedCall *call =
            index < replay->calls->len ? replay->calls->pdata[index] : NULL;
        for (; decided < (call ? call->decision_count : replay->decisions->len); decided++) {
            const TkDecision *decision = tk_replay_decision(replay, decided);
            if (!decision->is_soft)
                position = descend(nodes, position,
                                   (Node){tk_formula_hash(decision->site, decision->taken),
                                          .condition = decision->sides[decision->taken]});
        }
        if (call && !is_left_out(call, left_out))
            position =
                descend(nodes, position,
                        (Node){tk_formula_hash((guintptr)call->callee, call->program_point), call});
    }
    descend(nodes, position, (Node){(guintptr)replay->exception, .ended = replay});
}

/* Where a walk has come to. */
typedef struct {
    guint position;
    const char *path;
    const char *condition;
    gint64 sequence;
} Place;

static void append_condition(GString *output, const TkFormula *condition) {
    const TkFormula *inner = condition->action == TK_NOT ? condition->operands[0] : condition;
    g_autoptr(GString) text = g_string_new(NULL);
    if (inner->action != TK_VARIABLE)
        tk_formula_append(text, condition);
    g_string_append(output, text->len > 0        ? "constr("
                            : inner == condition ? "isNull("
                                                 : "pointsTo(");
    tk_prolog_append_atom(output, text->len > 0 ? text->str : inner->name);
    if (text->len == 0 && inner != condition)
        g_string_append_printf(output, ", 'Object[%u]'", inner->object_number);
    g_string_append_c(output, ')');
}

static const char *keep_number(TkFacts *facts, guint32 number) {
    g_autofree char *digits = g_strdup_printf("%u", number);
    return tk_facts_keep(facts, digits);
}

static void add_call(TkFacts *facts, const Place *place, const TkReplayedCall *own) {
    TkCall call = {place->path,
                   place->sequence,
                   tk_facts_keep(facts, own->caller),
                   keep_number(facts, own->program_point),
                   keep_number(facts, own->frame_epoch),
                   place->condition,
                   tk_facts_keep(facts, own->callee),
                   tk_facts_keep(facts, own->parameters)};
    g_array_append_val(facts->calls, call);
    if (own->is_stubbing || own->is_verifying)
        tk_facts_add_mark(facts,
                          (TkMark){place->path, place->sequence,
                                   own->is_stubbing ? TK_MARK_STUBBING : TK_MARK_VERIFYING, ""});
    if (own->assertion)
        tk_facts_add_mark(
            facts, (TkMark){place->path, place->sequence, TK_MARK_ASSERTION, own->assertion});
}

static void add_end(TkFacts *facts, const Place *place, const TkReplay *replay, gboolean is_own) {
    if (is_own)
        tk_facts_add_mark(facts, (TkMark){place->path, place->sequence, TK_MARK_OWN_PATH, ""});
    for (guint index = 0; is_own && index < replay->checks->len; index++)
        tk_facts_add_mark(facts, (TkMark){place->path, place->sequence, TK_MARK_ASSERTION,
                                          replay->checks->pdata[index]});
    if (replay->ending)
        tk_facts_add_mark(
            facts, (TkMark){place->path, place->sequence, TK_MARK_CUT_SHORT, replay->ending});
    if (!replay->exception || replay->has_failed_assertion)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    tk_prolog_append_atom(text, replay->exception);
    g_ptr_array_add(facts->exceptions, (char *)tk_facts_keep(facts, text->str));
    /* A test that passes all the same expects it. */
    g_string_printf(text, "throws %s", replay->exception);
    if (is_own)
        tk_facts_add_mark(facts,
                          (TkMark){place->path, place->sequence, TK_MARK_ASSERTION, text->str});
}

/* Returns the last node before the runs part or end. */
static const Node *walk_stretch(const GArray *nodes, TkFacts *facts, Place *place) {
    g_autoptr(GString) condition = g_string_new(place->condition);
    for (;; place->position = node_at(nodes, place->position)->first_child) {
        const Node *node = node_at(nodes, place->position);
        gboolean is_last = !node->first_child || node_at(nodes, node->first_child)->next_sibling;
        if (node->condition) {
            g_string_truncate(condition, condition->len - 1);
            append_condition(g_string_append(condition, condition->len > 1 ? ", " : ""),
                             node->condition);
            g_string_append_c(condition, ']');
            place->condition = NULL;
        }
        if (!place->condition && (node->call || is_last))
            place->condition = tk_facts_keep(facts, condition->str);
        place->sequence += node->call != NULL;
        if (node->call)
            add_call(facts, place, node->call);
        if (is_last)
            return node;
    }
}

TkFacts *tk_path_tree_facts(const GPtrArray *replays, const char *const *left_out,
                            guint *path_count) {
    g_autoptr(GArray) nodes = g_array_new(FALSE, TRUE, sizeof(Node));
    g_array_set_size(nodes, 1);
    for (guint index = 0; index < replays->len; index++)
        add_replay(nodes, replays->pdata[index], left_out ? left_out : basics);
    TkFacts *facts = tk_facts_new();
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_array_append_val(places,
                       ((Place){0, tk_facts_keep(facts, "1,"), tk_facts_keep(facts, "[]")}));
    while (places->len > 0) {
        guint rest = places->len - 1;
        Place place = g_array_index(places, Place, rest);
        g_array_set_size(places, rest);
        const Node *last = walk_stretch(nodes, facts, &place);
        if (last->ended)
            add_end(facts, &place, last->ended, last->ended == replays->pdata[0]);
        if (last->ended && path_count)
            ++*path_count;
        guint number = 1;
        for (guint child = last->first_child; child; child = node_at(nodes, child)->next_sibling) {
            g_autofree char *path = g_strdup_printf("%s%u,", place.path, number++);
            g_array_insert_vals(
                places, rest,
                &(Place){child, tk_facts_keep(facts, path), place.condition, place.sequence}, 1);
        }
    }
    tk_facts_remove_repeats(facts);
    return facts;
}
