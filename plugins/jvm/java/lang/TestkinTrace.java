package java.lang;

/**
 * What traced classes call. It writes the events of backends/jvm/wire/java_trace.h, from the entry
 * of the test method until that ends, and only on its thread.
 */
public final class TestkinTrace {
    private static final int ENTER = 1;
    private static final int VALUE = 2;
    private static final int CAUGHT = 3;
    private static final int RETURN = 4;
    private static final int UNWIND = 5;
    private static final int MOCK = 6;
    private static final int MOCKS_SITE = 0;

    /** Ends an explored path, or the questioning of an object that turns out to be a mock. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super("testkin ended this path", null, false, false);
        }
    }

    /* A worker sets these for each run. Elsewhere, a trace that is too long just breaks off. */
    static int mostEvents = 200000;
    static TestkinAssignments assignments;

    private static TestkinTimeline.Test test;
    private static TestkinTraceBuffer buffer;
    private static volatile Thread owner;
    private static volatile String ending = "";
    /* A test's own path runs on untraced after its last event, so that it can clean up. */
    private static volatile boolean mustStop;
    private static long startedAt;
    private static int rootSite;
    private static int rootDepth;
    private static int pauses;
    private static boolean isDescribing;
    /* A bit for each real method that a mock is running: whether that ended a pause. */
    private static long realMethods;
    private static boolean isRealAnswer;
    private static boolean hasOtherThreads;

    private TestkinTrace() {
    }

    static synchronized void await(TestkinTimeline.Test started) {
        if (test != null)
            return;
        test = started;
        buffer = null;
        ending = "";
        mustStop = false;
        hasOtherThreads = false;
    }

    /** Sends the test's trace, if its method was ever entered. */
    static synchronized void finish(TestkinTimeline.Test finished) {
        if (test != finished || test == null)
            return;
        if (owner != null && ending.isEmpty())
            ending = "run-time";
        owner = null;
        if (buffer != null && !test.hasOverlap) {
            byte[] flags = {(byte)(hasOtherThreads ? 1 : 0)};
            TestkinAgent.send(TestkinAgent.TRACE, test.name, ending, flags, buffer.bytes());
        }
        test = null;
        buffer = null;
    }

    /** The JVM is about to end. */
    static synchronized void abandon(String why) {
        stop(why);
        finish(test);
    }

    static synchronized void stop(String why) {
        if (owner != null && (ending.isEmpty() || ending.equals("events") && assignments != null))
            ending = why;
        mustStop |= owner != null && assignments != null &&
                    !(why.equals("events") && assignments.isEmpty());
        if (mustStop)
            assignments.hasStopped = true;
    }

    /** The thread of a test method that has run for that long, or null. */
    static synchronized Thread overdue(long milliseconds) {
        return System.nanoTime() - startedAt > milliseconds * 1000000 ? owner : null;
    }

    private static synchronized void begin(long method, String name) {
        if (test == null || buffer != null || !(test.isDynamic || name.equals(test.method)))
            return;
        buffer = new TestkinTraceBuffer(assignments != null);
        if (assignments != null)
            assignments.restart();
        startedAt = System.nanoTime();
        rootSite = (int)(method >>> 32);
        rootDepth = pauses = 0;
        realMethods = 0;
        isRealAnswer = false;
        owner = Thread.currentThread();
    }

    private static boolean isOwner() {
        return owner == Thread.currentThread();
    }

    /** Null unless this thread's events count. */
    private static TestkinTraceBuffer log() {
        TestkinTraceBuffer log = buffer;
        if (!isOwner() || pauses > 0 || log == null)
            return null;
        if (log.eventCount >= mostEvents && ending.isEmpty())
            stop("events");
        return ending.isEmpty() ? log : null;
    }

    private static void add(int kind, int site, long value) {
        TestkinTraceBuffer log = log();
        if (log != null)
            log.add(kind, site, value);
    }

    private static long numberOf(Object object) {
        TestkinTraceBuffer log = log();
        if (log == null)
            return 0;
        pauses++;
        isDescribing = true;
        try {
            return log.numberOf(object);
        } finally {
            isDescribing = false;
            pauses--;
        }
    }

    /** Only entries, branches and loops may throw it: a handler may cover itself. */
    private static void obey() {
        if (mustStop && isOwner() && pauses == 0)
            throw new Stop();
    }

    /* Probes */

    /** The name is null outside test classes, and empty for a method that cannot be a test. */
    public static void enter(long method, String name) {
        if (name != null && owner == null)
            begin(method, name);
        if (!isOwner()) {
            hasOtherThreads |= owner != null;
            return;
        }
        obey();
        if (pauses == 0 && (int)(method >>> 32) == rootSite)
            rootDepth++;
        add(ENTER, 0, method);
    }

    private static void close(int kind, int site, long value) {
        add(kind, site, value);
        if (site == rootSite && isOwner() && pauses == 0 && --rootDepth == 0)
            owner = null;
    }

    public static void leave(int site) {
        close(RETURN, site, 0);
    }

    public static void unwind(Object thrown, int site) {
        close(UNWIND, site, numberOf(thrown));
    }

    public static void caught(int site) {
        add(CAUGHT, site, 0);
    }

    public static void done(int site) {
        add(VALUE, site, 0);
    }

    public static void value(int value, int site) {
        add(VALUE, site, value);
    }

    public static void value(long value, int site) {
        add(VALUE, site, value);
    }

    public static void value(float value, int site) {
        add(VALUE, site, Float.floatToRawIntBits(value));
    }

    public static void value(double value, int site) {
        add(VALUE, site, Double.doubleToRawLongBits(value));
    }

    public static void value(Object value, int site) {
        add(VALUE, site, numberOf(value));
    }

    public static void branch(int left, int right, int site) {
        add(VALUE, site, (long)left << 32 | right & 0xffffffffL);
        obey();
    }

    public static void branch(Object left, Object right, int site) {
        branch((int)numberOf(left), (int)numberOf(right), site);
    }

    public static void turn(int site) {
        branch(0, 0, site);
    }

    public static void quit() {
        stop("exit");
        throw new Stop();
    }

    public static void pause() {
        if (isOwner())
            pauses++;
    }

    public static void resume() {
        if (isOwner() && pauses > 0)
            pauses--;
    }

    /* Assignments */

    private static Object assign(int site, Object old, TestkinAssignments.Place place, Object where,
                                 int index) {
        TestkinAssignments.Assignment due =
            assignments == null || log() == null ? null : assignments.due(site);
        if (due == null)
            return old;
        pauses++;
        try {
            return assignments.apply(due, old, place, where, index);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError problem) {
            stop("refused");
            return old;
        } finally {
            pauses--;
        }
    }

    public static void field(Object holder, int site) {
        assign(site, null, TestkinAssignments.Place.FIELD, holder, 0);
    }

    public static void element(Object array, int index, int site) {
        assign(site, null, TestkinAssignments.Place.ELEMENT, array, index);
    }

    public static Object parameter(Object old, Object type, int site) {
        return assign(site, old, TestkinAssignments.Place.PARAMETER, type, 0);
    }

    public static int parameter(int old, int site) {
        return (Integer)parameter(old, Integer.class, site);
    }

    public static long parameter(long old, int site) {
        return (Long)parameter(old, Long.class, site);
    }

    public static float parameter(float old, int site) {
        return (Float)parameter(old, Float.class, site);
    }

    public static double parameter(double old, int site) {
        return (Double)parameter(old, Double.class, site);
    }

    /* Mockito. Its handler pauses the trace, but for the real methods that it runs. */

    /** A mock of a JDK's class looks like the real thing, and must not remember being asked. */
    public static void asked() {
        if (isDescribing && isOwner())
            throw new Stop();
        pause();
    }

    public static Object answered(Object answer, Object invocation) {
        resume();
        if (log() == null)
            return answer;
        if (isRealAnswer) {
            isRealAnswer = false;
            return answer;
        }
        Object method = TestkinEvents.call(invocation, "getMethod");
        Object given = assign(MOCKS_SITE, answer, TestkinAssignments.Place.ANSWER, method, 0);
        add(MOCK, (int)numberOf(TestkinEvents.call(method, "getName")), numberOf(given));
        return given;
    }

    public static void unanswered() {
        resume();
        if (isOwner() && pauses == 0)
            isRealAnswer = false;
    }

    public static void enterReal() {
        if (!isOwner())
            return;
        realMethods = realMethods << 1 | (pauses == 1 ? 1 : 0);
        if (pauses == 1)
            pauses = 0;
    }

    public static void leaveReal() {
        if (!isOwner())
            return;
        if ((realMethods & 1) != 0) {
            pauses = 1;
            isRealAnswer = true;
        }
        realMethods >>>= 1;
    }
}
