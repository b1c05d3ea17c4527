/* The two ways to find redundant tests, with what a project may set or learn for each. */
#pragma once

#include "advise/linkage.h"
#include "measure/distance.h"

typedef enum {
    TK_METHOD_CONTAINMENT,
    TK_METHOD_CLUSTER,
    TK_METHOD_COUNT,
} TkMethodKind;

enum {
    TK_MOST_WEIGHTS = 16
};

typedef struct {
    TkMethodKind kind;
    double weights[TK_MOST_WEIGHTS]; /* by TkContainmentFamily, or in the order of tk_metrics */
    double threshold;                /* NAN for the default */
    TkLinkage linkage;
} TkMethod;

TkMethod tk_method_default(TkMethodKind kind);
gboolean tk_method_is_default(const TkMethod *method);

const char *tk_method_name(TkMethodKind kind);
/* NULL after the last. */
const char *tk_method_weight_name(TkMethodKind kind, guint index);

/* Its own, or the default for this suite. */
double tk_method_threshold(const TkMethod *method, const TkSuite *suite);
/* For clustering: the metrics that have any weight. */
TkDistance *tk_method_distance(const TkMethod *method, const TkSuite *suite);
