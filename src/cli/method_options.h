/* The options that choose a method, metrics and a linkage. What they leave open comes from the
 * settings. */
#pragma once

#include "advise/redundancy.h"
#include "cli/options.h"

#define TK_LOAD_FOR_METRICS (TK_LOAD_VALUES | TK_LOAD_SLICES | TK_LOAD_FACTS)

/* As they were typed; NULL if they were not. */
typedef struct {
    char *method;
    GStrv metrics;
    char *linkage;
} TkMethodFlags;

void tk_method_flags_clear(TkMethodFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkMethodFlags, tk_method_flags_clear)

GOptionEntry tk_method_option(TkMethodFlags *flags);
GOptionEntry tk_metric_option(TkMethodFlags *flags);
GOptionEntry tk_linkage_option(TkMethodFlags *flags);

/* `kind` applies without --method. With --metric the settings' threshold is dropped too, since it
 * belongs to their weights. */
gboolean tk_method_flags_read(const TkMethodFlags *flags, const TkOptions *options,
                              TkMethodKind kind, TkMethod *method, GError **error);
/* Says so if the method took anything from the settings, as that is easy to forget. */
void tk_method_flags_tell(const TkMethodFlags *flags, const TkOptions *options, TkMethodKind kind);
gboolean tk_method_read_threshold(TkMethodKind kind, const char *text, double *threshold,
                                  GError **error);

static inline TkLoadFlags tk_method_needs(TkMethodKind kind) {
    return kind == TK_METHOD_CLUSTER ? TK_LOAD_FOR_METRICS : TK_LOAD_VALUES | TK_LOAD_FACTS;
}

/* The metrics that --metric names, or else the method's. Tells which were left out for lack of
 * data; it is an error if none with any weight remains. */
TkDistance *tk_method_flags_distance(const TkMethodFlags *flags, const TkMethod *method,
                                     const TkSuite *suite, GError **error);

typedef struct {
    const TkMethodFlags *flags;
    const TkMethod *method;
    const TkSuite *suite;
    const TkElements *elements; /* containment's */
    GStrv keep;
} TkSearchRequest;

/* As tk_redundancy_find(), by either method. */
GPtrArray *tk_method_find(const TkSearchRequest *request, const TkRedundancyRule *rules,
                          guint rule_count, GError **error);
