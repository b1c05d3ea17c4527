/* Hyperion's six criteria; docs/similarity.md defines them. */
#pragma once

#include "measure/facts/sequences.h"

/* Two sequences that share at least one element. */
typedef struct {
    const TkSequence *first;
    const TkSequence *second;
    guint32 shared;        /* distinct elements */
    guint32 common_length; /* of a longest common subsequence; only if the criterion aligns */
} TkMatch;

typedef struct {
    const char *name;
    const char *meaning; /* when it holds */
    /* In (0, 1]; or 0 if the criterion does not hold. */
    double (*score)(const TkMatch *match);
    gboolean is_symmetric;
    gboolean aligns;
} TkCriterion;

enum {
    TK_CRITERION_COUNT = 6
};
extern const TkCriterion tk_criteria[TK_CRITERION_COUNT];

/* NULL, with an error that lists them, if it is none of the six. */
const TkCriterion *tk_criterion_find(const char *name, GError **error);
