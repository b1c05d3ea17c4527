/* Why a recording found no profile. That is the first thing that most new users meet. */
#pragma once

#include "record/recorder.h"

struct TkEmptyRecording {
    const TkSessionOptions *options;
    const TkRecordSummary *summary;
    const GPtrArray *tests; /* of TkTest */
    gboolean has_boundaries;
};

/* Sets `error` to the likeliest cause and its remedy, and returns FALSE. */
gboolean tk_empty_recording_explain(const TkEmptyRecording *recording, GError **error);

/* For the back ends. */

/* That of the first test; it has no command if there is none. */
TkLaunch tk_empty_recording_launch(const TkEmptyRecording *recording);
/* A file of that kind whose code ran; or NULL. */
const char *tk_empty_recording_file(const TkEmptyRecording *recording, TkSourceKind kind);
/* Whether any code was seen to run, but the system's. */
gboolean tk_empty_recording_saw_code(const TkEmptyRecording *recording);
