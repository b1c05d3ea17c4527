#include "measure/criteria.h"

#include "suite/error.h"

static double equal_sets(const TkMatch *match) {
    return match->shared == match->first->set_size && match->shared == match->second->set_size;
}

static double subset(const TkMatch *match) {
    return match->shared == match->first->set_size ? (double)match->shared / match->second->set_size
                                                   : 0;
}

static double intersection(const TkMatch *match) {
    return (double)match->shared / MIN(match->first->set_size, match->second->set_size);
}

static double equal_sequences(const TkMatch *match) {
    return match->first == match->second;
}

static double subsequence(const TkMatch *match) {
    const TkSequence *first = match->first;
    const TkSequence *second = match->second;
    if (match->shared < first->set_size)
        return 0;
    guint32 found = 0;
    for (guint32 position = 0;
         found < first->length && first->length - found <= second->length - position; position++)
        found += first->elements[found] == second->elements[position];
    return found == first->length ? (double)first->length / second->length : 0;
}

static double common_subsequence(const TkMatch *match) {
    return (double)match->common_length / MIN(match->first->length, match->second->length);
}

static const TkCriterion criteria[] = {
    {"nonemptyEqSet", equal_sets},          {"nonemptySubSet", subset},
    {"nonemptyIntersection", intersection}, {"nonemptyEqSeq", equal_sequences},
    {"nonemptySubSeq", subsequence},        {"nonemptyCommonSeq", common_subsequence, TRUE},
};

const TkCriterion *tk_criterion_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(criteria); index++) {
        if (g_str_equal(name, criteria[index].name))
            return &criteria[index];
        g_string_append_printf(known, "%s%s", index > 0 ? ", " : "", criteria[index].name);
    }
    tk_fail(error, "unknown criterion \"%s\": the criteria are %s", name, known->str);
    return NULL;
}
