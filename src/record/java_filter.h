/* Makes a Maven or Gradle command run only some of its tests. Neither can pick one invocation of a
 * parameterized test, so all of them run. */
#pragma once

#include "record/job.h"

/* Maven takes them in one argument, which Linux limits to 128 kB. */
enum {
    TK_LONGEST_JAVA_FILTER = 50000 /* bytes of all names together */
};

gboolean tk_java_filter_applies(const TkJob *job);

/* A job like `job` for the tests that `names` lists, without the job's own name before them. It
 * needs `folder` until it has run. */
TkJob *tk_java_filter(const TkJob *job, const GPtrArray *names, const char *folder, GError **error);
