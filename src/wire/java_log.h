/* What the agent writes for one JVM: a file of records, in the folder that its option names. Each
 * is written whole as soon as it is known, so a JVM that dies keeps the tests that had finished.
 *
 * A record is a byte for its kind, 4 bytes of length, and that many bytes. Numbers are big-endian,
 * and a string is 4 bytes of length and then UTF-8. TestkinProbe.java writes the last four kinds.
 */
#pragma once

/* In that folder. Each line is + or -, and a glob for classes to include or exclude. */
#define TK_JAVA_SCOPE_FILE "scope"
#define TK_JAVA_LOG_PREFIX "jvm-"

typedef enum {
    /* The first slot (4) of each of its methods, or 0 for one without probes, after their number
     * (4); and then the class file as it was. */
    TK_JAVA_CLASS = 1,
    /* Two strings: what could not be recorded, and in which class or method. */
    TK_JAVA_GAP = 2,
    /* The name of a class, as a string, that gives no features as it is test code. */
    TK_JAVA_TEST_CLASS = 3,
    /* A test's name. */
    TK_JAVA_START = 4,
    /* Its name, its outcome as in the profile table, its message, why it is partial or nothing,
     * nanoseconds (8), and then rows. A row is a slot (4), its count or bits (8), and its slices
     * (4). */
    TK_JAVA_END = 5,
    /* Rows that belong to the test that ended last. */
    TK_JAVA_EPILOGUE = 6,
    /* Rows for what ran outside any test, as the JVM ends. */
    TK_JAVA_REST = 7,
} TkJavaRecord;
