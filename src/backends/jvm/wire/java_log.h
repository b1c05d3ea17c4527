/* What the agent writes for one JVM: a file of records, in the folder that its option names. Each
 * is written whole as soon as it is known, so a JVM that dies keeps the tests that had finished.
 *
 * A record is a byte for its kind, 4 bytes of length, and that many bytes. Numbers are big-endian,
 * and a string is 4 bytes of length and then UTF-8. A row is a slot (4), its count or bits (8), and
 * its slices (4). One for kinds has a bit for each shape that TestkinKinds.java tells apart, and in
 * place of slices the number of an object's type. TestkinAgent.java writes all but classes and
 * notices. */
#pragma once

/* In that folder. The first line may be a mode. Any other is + or -, and a glob for classes to
 * include or exclude; or for a worker A or T, and a class of the application or the tests. */
#define TK_JAVA_SCOPE_FILE "scope"
#define TK_JAVA_MODE_CALLS "!calls"   /* write traces too */
#define TK_JAVA_MODE_WORKER "!worker" /* write only traces, and take assignments */
#define TK_JAVA_MODE_SERVER "!server" /* write nothing, and compile the mutants in */
/* Then come the nanoseconds since 1970 at which the JVM started, and a dash before its process and
 * before each ancestor of that. The file's time is kept fresh for as long as the JVM lives. */
#define TK_JAVA_LOG_PREFIX "jvm-"

typedef enum {
    /* The path that it loads from, as in a URL; the first slot (4) of each of its methods, or 0 for
     * one without probes, after their number (4); and then the class file as it was. */
    TK_JAVA_CLASS = 1,
    /* Two strings: what the user should be told, and of which class or method. */
    TK_JAVA_NOTICE = 2,
    /* A test's name. */
    TK_JAVA_START = 3,
    /* Its name; its outcome as in the profile table; its message; why it is partial, or nothing;
     * its tags, the methods and tags that it depends on, and its owners, with a line for each;
     * the selector that TestkinLauncher.java runs it by; the bytes that the heap has grown to (8);
     * the milliseconds since 1970 at its start (8); the nanoseconds that it took (8); and then
     * rows. */
    TK_JAVA_END = 4,
    /* Rows that belong to the test that ended last. */
    TK_JAVA_EPILOGUE = 5,
    /* An owner, which is any string, and rows for what ran outside its tests but for all of them.
     */
    TK_JAVA_SHARED = 6,
    /* Rows for what ran after all that. Always the last record of a JVM that ends in good order. */
    TK_JAVA_REST = 7,
    /* Whether it is test code (1), and then a class file as it was. */
    TK_JAVA_TRACED_CLASS = 8,
    /* A test's name; why its trace breaks off, or nothing; whether other threads ran traced code
     * meanwhile (1); and the events of java_trace.h. It comes just before the test's end. */
    TK_JAVA_TRACE = 9,
    /* A worker is ready for an order. A string says what went wrong with the last, if anything. */
    TK_JAVA_DONE = 10,
    /* Rows for the edges that have run for no test, as in a static initialiser. Each comes once. */
    TK_JAVA_MUTED = 11,
    /* A class of test code, in the form of TK_JAVA_CLASS. */
    TK_JAVA_TEST_CLASS = 12,
    /* The name of a type. They are numbered from 1, in the order that they come. */
    TK_JAVA_TYPE = 13,
    /* What it takes to start another JVM for the tests that follow. Each string begins with a
     * letter: J for the JVM's home, F for its folder, M for the most bytes of its heap, O for an
     * option, and P for a place on the class path. */
    TK_JAVA_SETTING = 14,
} TkJavaRecord;
