/* The parts of the page's data. Each adds its fields to the summary, which the page opens at once,
 * and may add parcels. A `room` is in bytes of the page. */
#pragma once

#include "measure/containment.h"
#include "report/page.h"
#include "report/parcels.h"

typedef struct {
    const TkPageRequest *request;
    const TkElements *elements; /* containment's, of the judged suite */
    json_t *summary;
    json_t *caveats;
    GString *parcels;
} TkPage;

/* Returns the TkFlag rows of every threshold, the most wanted first, in the order in which the
 * summary has them. */
GArray *tk_page_add_flags(const TkPage *page);
/* For as many of the flags as fit. */
void tk_page_add_evidence(const TkPage *page, const GArray *flags, gsize room);
void tk_page_add_verdicts(const TkPage *page);
void tk_page_add_excerpts(const TkPage *page, gsize room);
void tk_page_add_maps(const TkPage *page, gsize room);
/* For the summary. It only reads the suite, so it can run beside the other parts. */
json_t *tk_page_trace_curves(const TkPageRequest *request);

void tk_page_add_caveats(const TkPage *page, const GPtrArray *sentences);
/* Adds the parcel "NAME-NUMBER", unless the parcels would then be longer than `limit`. */
gboolean tk_page_add_part(const TkPage *page, const char *name, guint number, const json_t *value,
                          gsize limit);
