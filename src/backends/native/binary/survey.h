/* What must be known about a whole image before any one function's graph can be built. */
#pragma once

#include "backends/native/binary/debug_info.h"

/* Sets of addresses. */
typedef struct {
    GHashTable *targets;   /* of direct calls, jumps and branches */
    GHashTable *data;      /* the constants that code refers to */
    GHashTable *dead_ends; /* functions that never return, their stubs, and the stubs' imports */
} TkSurvey;

/* `extents` holds the TkExtent of every function. */
TkSurvey tk_survey_image(const TkImage *image, const GArray *extents);
void tk_survey_clear(TkSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkSurvey, tk_survey_clear)

static inline gboolean tk_survey_has(GHashTable *addresses, guint64 address) {
    return g_hash_table_contains(addresses, GSIZE_TO_POINTER(address));
}

/* For a call or a jump. */
gboolean tk_survey_never_returns(const TkSurvey *survey, const TkInstruction *instruction);
