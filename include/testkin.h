/* Marks where tests begin and end, for programs that run many tests in one process.
 *
 *     testkin_begin("parses an empty file");
 *     ...set-up, the test, tear-down...
 *     testkin_end(passed ? TESTKIN_PASSED : TESTKIN_FAILED);
 *
 * There is nothing to link. Both calls do nothing unless the file was compiled by `testkin cc`
 * and runs under `testkin record`, so a project can keep a copy of this header. */
#ifndef TESTKIN_H
#define TESTKIN_H

#define TESTKIN_PASSED 0
#define TESTKIN_FAILED 1
#define TESTKIN_SKIPPED 2

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __TESTKIN__

void testkin_begin(const char *name) __asm__("__testkin_begin");
void testkin_end(int outcome) __asm__("__testkin_end");

#else

static __inline__ void testkin_begin(const char *name) {
    (void)name;
}

static __inline__ void testkin_end(int outcome) {
    (void)outcome;
}

#endif

#ifdef __cplusplus
}
#endif

#endif
