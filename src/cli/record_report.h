/* What `record` tells on standard error, while it runs and at its end. */
#pragma once

#include "record/recorder.h"

/* A TkRecordObserver: tells of failures and, on a terminal, shows a progress bar. */
void tk_record_report_job(const TkJob *job, const GPtrArray *tests, const char *failure,
                          const TkRecordSummary *summary);
void tk_record_report_summary(const TkRecordSummary *summary, const char *store_path);
/* Of its first run that failed, if any. */
void tk_record_report_failure(const TkTest *test, gboolean shows_output);
