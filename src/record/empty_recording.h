/* Why a recording found no profile. That is the first thing that most new users meet. */
#pragma once

#include "record/recorder.h"

typedef struct {
    const TkRecordOptions *options;
    const TkRecordSummary *summary;
    const GPtrArray *tests; /* of TkTest */
    gboolean has_boundaries;
} TkEmptyRecording;

/* Sets `error` to the likeliest cause and its remedy, and returns FALSE. */
gboolean tk_empty_recording_explain(const TkEmptyRecording *recording, GError **error);
