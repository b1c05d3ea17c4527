#include "measure/facts/criteria.h"

#include "util/error.h"
#include "util/strings.h"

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

const TkCriterion tk_criteria[TK_CRITERION_COUNT] = {
    {"nonemptyEqSet", "both tests have the same ones", equal_sets, .is_symmetric = TRUE},
    {"nonemptySubSet", "the second test has all that the first has", subset},
    {"nonemptyIntersection", "the tests share some", intersection, .is_symmetric = TRUE},
    {"nonemptyEqSeq", "both tests have the same ones in the same order", equal_sequences,
     .is_symmetric = TRUE},
    {"nonemptySubSeq", "the second test has all that the first has, in the same order",
     subsequence},
    {"nonemptyCommonSeq", "the tests share some, scored by their order", common_subsequence,
     .is_symmetric = TRUE, .aligns = TRUE},
};

const TkCriterion *tk_criterion_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (gsize index = 0; index < TK_CRITERION_COUNT; index++) {
        if (g_str_equal(name, tk_criteria[index].name))
            return &tk_criteria[index];
        tk_list_append(known, "%s", tk_criteria[index].name);
    }
    tk_fail(error, "unknown criterion \"%s\": the criteria are %s", name, known->str);
    return NULL;
}
