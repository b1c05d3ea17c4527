/* Records some tests of a stored suite once more, in the code as it is now. */
#pragma once

#include "record/recorder.h"

/* Stores those that `is_wanted` marks, and perhaps others that their commands run, as they were
 * recorded before. Of `options` it takes the root, the threads, the time-out and the observer. */
gboolean tk_record_again(TkStore *store, const TkSuite *suite, const gboolean *is_wanted,
                         const TkRecordOptions *options, GError **error);
