/* The source lines, calls and endpoints that one parcel speaks of, each listed once. */
#pragma once

#include "measure/difference.h"
#include "report/parcels.h"

typedef struct TkMentions TkMentions;

TkMentions *tk_mentions_new(const TkSites *sites, gboolean shows_source);
void tk_mentions_free(TkMentions *mentions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkMentions, tk_mentions_free)

/* These give its position in the list. */
guint tk_mentions_add_place(TkMentions *mentions, const TkFunction *function, TkPlace place);
/* For what has only a name. `kind` is "call", "endpoint", "assertion" or "code". */
guint tk_mentions_add_name(TkMentions *mentions, const char *kind, const char *name);
guint tk_mentions_add_mutant(TkMentions *mentions, const TkMutant *mutant);

/* The list so far, for the caller to free. The next one starts empty. */
json_t *tk_mentions_take(TkMentions *mentions);
