#include "advise/method.h"

#include "advise/clusters.h"
#include "advise/redundancy.h"

#include <math.h>

const char *tk_method_name(TkMethodKind kind) {
    return kind == TK_METHOD_CLUSTER ? "cluster" : "containment";
}

const char *tk_method_weight_name(TkMethodKind kind, guint index) {
    if (kind == TK_METHOD_CLUSTER)
        return tk_metrics[index] ? tk_metrics[index]->name : NULL;
    return index < TK_FAMILY_COUNT ? tk_containment_family_names[index] : NULL;
}

TkMethod tk_method_default(TkMethodKind kind) {
    TkMethod method = {kind, {0}, NAN, TK_LINKAGE_COMPLETE};
    for (guint index = 0; tk_method_weight_name(kind, index); index++)
        method.weights[index] = kind == TK_METHOD_CLUSTER ? tk_metrics[index]->default_weight
                                                          : tk_containment_default_weights[index];
    return method;
}

gboolean tk_method_is_default(const TkMethod *method) {
    TkMethod usual = tk_method_default(method->kind);
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++) {
        if (method->weights[index] != usual.weights[index])
            return FALSE;
    }
    return isnan(method->threshold) && method->linkage == usual.linkage;
}

double tk_method_threshold(const TkMethod *method, const TkSuite *suite) {
    if (!isnan(method->threshold))
        return method->threshold;
    return method->kind == TK_METHOD_CLUSTER ? TK_DEFAULT_CUT
                                             : tk_redundancy_default_threshold(suite);
}

TkDistance *tk_method_distance(const TkMethod *method, const TkSuite *suite) {
    TkDistance *distance = tk_distance_new(suite);
    for (guint index = 0; tk_metrics[index]; index++) {
        if (method->weights[index] > 0)
            tk_distance_add(distance, tk_metrics[index], method->weights[index]);
    }
    return distance;
}
