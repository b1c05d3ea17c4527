package java.lang;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Decides whose work the probes have counted, whatever the framework.
 *
 * <p>All threads work for the open test. Between tests they work for the innermost open scope,
 * which is a class or a method with many invocations. What a thread reports from within a test is a
 * part of that test: one framework often runs inside another, as JUnit 3 does in JUnit 4.
 */
final class TestkinTimeline {
    private static final int LONGEST_MESSAGE = 4096;
    private static final String TIMEOUT_MESSAGE = ".*(timed out after \\d|ThreadTimeoutException)";

    static final class Test {
        final String name;
        String tags = "";
        String needs = "";
        final Object key;
        final Thread thread = Thread.currentThread();
        final long startedAt = System.currentTimeMillis();
        final long started = System.nanoTime();
        String outcome = "passed";
        String message = "";
        boolean hasOverlap;

        /** Later events find it by `key`. */
        Test(Object key, String name) {
            this.key = key;
            this.name = name;
        }
    }

    static final class Scope {
        final String name;
        final boolean buildsTests;
        final Thread thread = Thread.currentThread();

        Scope(String name, boolean buildsTests) {
            this.name = name;
            this.buildsTests = buildsTests;
        }
    }

    private static final List<Test> tests = new ArrayList<>();
    private static final List<Scope> scopes = new ArrayList<>();
    /* What is running belongs to the next test, or scope. */
    private static boolean isPreparing;
    /* The test class of which an instance was last made, while no scope was open. */
    private static String builtClass;

    private TestkinTimeline() {
    }

    /** If it is not, the event is another thread's, and spoils the profiles of the open tests. */
    private static boolean isWithinTest() {
        for (Test test : tests) {
            if (test.thread == Thread.currentThread())
                return true;
        }
        for (Test test : tests)
            test.hasOverlap = true;
        return false;
    }

    /** Gives what has run to its scope, or for want of one to `fallback`. */
    private static void settle(String fallback) {
        if (!tests.isEmpty() || isPreparing)
            return;
        String owner = builtClass == null ? fallback : builtClass;
        builtClass = null;
        if (!scopes.isEmpty())
            owner = scopes.get(scopes.size() - 1).name;
        byte[] rows = TestkinProbe.take();
        if (rows.length > 0)
            TestkinAgent.send(TestkinAgent.SHARED, owner, rows);
    }

    /** With `buildsTests`, each test of that class begins with its constructor. */
    static synchronized void open(String name, boolean buildsTests) {
        if (isWithinTest())
            return;
        settle("");
        isPreparing = false;
        scopes.add(new Scope(name, buildsTests));
    }

    static synchronized void close() {
        if (isWithinTest())
            return;
        isPreparing = false;
        settle("");
        int index = scopes.size() - 1;
        while (index >= 0 && scopes.get(index).thread != Thread.currentThread())
            index--;
        if (index >= 0)
            scopes.remove(index);
    }

    static synchronized void prepare() {
        if (isWithinTest())
            return;
        settle("");
        isPreparing = tests.isEmpty();
    }

    /** JUnit 3 and TestNG build all instances before any test starts. */
    static synchronized void build(String className) {
        if (!tests.isEmpty() || isPreparing)
            return;
        Scope scope = scopes.isEmpty() ? null : scopes.get(scopes.size() - 1);
        if (scope == null) {
            settle("");
            builtClass = className.split("\\$", -1)[0];
        } else if (scope.buildsTests && scope.name.equals(className)) {
            prepare();
        }
    }

    /** A thread other than the outermost scope's may be setting up or tearing down unheard. */
    private static boolean hasForeignScope() {
        for (Scope scope : scopes) {
            if (scope.thread != Thread.currentThread() && scope.thread != scopes.get(0).thread)
                return true;
        }
        return false;
    }

    static synchronized void start(Test test) {
        if (isWithinTest())
            return;
        settle(test.name.split(":", -1)[0]);
        isPreparing = false;
        test.hasOverlap = !tests.isEmpty() || hasForeignScope();
        tests.add(test);
        TestkinAgent.send(TestkinAgent.START, test.name);
    }

    private static Test find(Object key) {
        for (Test test : tests) {
            if (test.key.equals(key))
                return test;
        }
        return null;
    }

    /** The first failure stays. What never started, such as a class, is a test with no profile. */
    private static synchronized void judge(Object key, String name, String outcome, String text) {
        Test test = find(key);
        if (test == null && !isWithinTest()) {
            test = new Test(key, name);
            test.outcome = outcome;
            test.message = text;
            sendEnd(test, "", 0, new byte[0]);
            isPreparing = false;
        } else if (test != null && test.message.isEmpty()) {
            test.outcome = outcome;
            test.message = text;
        }
    }

    static void skip(Object key, String name) {
        judge(key, name, "skipped", "");
    }

    /** Not synchronized: an exception's message may be the user's code. */
    static void fail(Object key, String name, Object thrown) {
        StringWriter writer = new StringWriter();
        try {
            ((Throwable)thrown).printStackTrace(new PrintWriter(writer));
        } catch (RuntimeException | Error problem) {
            writer.write(thrown == null ? "no cause was given" : thrown.getClass().getName());
        }
        StringBuffer whole = writer.getBuffer();
        String text = whole.substring(0, Math.min(whole.length(), LONGEST_MESSAGE));
        boolean isAssertion = thrown instanceof AssertionError || text.startsWith("junit.");
        String outcome = isAssertion ? "failed" : "error";
        if (Pattern.compile(TIMEOUT_MESSAGE).matcher(text).lookingAt())
            outcome = "timeout";
        judge(key, name, outcome, text);
    }

    static synchronized void finish(Object key) {
        Test test = find(key);
        if (test == null)
            return;
        tests.remove(test);
        String gap = "";
        if (test.hasOverlap)
            gap = "it ran at the same time as another test of its JVM";
        else if (test.outcome.equals("timeout"))
            gap = "it was cut short";
        else if (TestkinProbe.hasStrayWork())
            gap = "a thread that a timed-out test left running was at work meanwhile";
        if (test.outcome.equals("timeout"))
            TestkinProbe.abandonWorkers();
        sendEnd(test, gap, System.nanoTime() - test.started, TestkinProbe.take());
    }

    private static void sendEnd(Test test, String gap, long nanoseconds, byte[] rows) {
        TestkinAgent.send(TestkinAgent.END, test.name, test.outcome, test.message, gap, test.tags,
                          test.needs, test.startedAt, nanoseconds, rows);
    }

    /** What has run since the last test ended was its tear-down. */
    static synchronized void finishEpilogue() {
        if (!isWithinTest() && tests.isEmpty())
            TestkinAgent.send(TestkinAgent.EPILOGUE, (Object)TestkinProbe.take());
    }
}
