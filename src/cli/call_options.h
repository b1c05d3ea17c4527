/* The options and settings that say how calls count: which are left out, which send requests, and
 * which URIs are one endpoint. */
#pragma once

#include "formats/json_file.h"
#include "suite/suite.h"

/* All may be NULL. */
typedef struct {
    GStrv left_out;
    GStrv left_out_callers;
    GStrv left_out_callees;
    GStrv pattern_paths;
    GArray *endpoint_rules; /* of TkEndpointRule; only from the settings */
    gboolean is_own_path_only;
    gboolean has_stubbed_requests;
} TkCallChoices;

void tk_call_choices_clear(TkCallChoices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkCallChoices, tk_call_choices_clear)

void tk_call_choices_add_options(TkCallChoices *choices, GOptionContext *context);
/* Reads the settings' "calls". A path there starts in `folder`. */
gboolean tk_call_choices_read(json_t *object, const char *folder, TkCallChoices *choices,
                              GError **error);

/* Annotates the suite's facts. The prefixes of both count, and the patterns of `own` replace the
 * others. */
gboolean tk_call_choices_apply(const TkCallChoices *own, const TkCallChoices *settings,
                               TkSuite *suite, GError **error);
