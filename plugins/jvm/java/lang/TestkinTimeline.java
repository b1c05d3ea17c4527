package java.lang;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Decides whose work the probes have counted, whatever the framework.
 *
 * <p>All threads work for the open test. Between tests they work for the innermost open scope, such
 * as a class, and that work is shared by the tests within it. What a thread reports from within a
 * test is a part of that test: one framework often runs inside another, as JUnit 3 does in JUnit 4.
 */
final class TestkinTimeline {
    private static final int LONGEST_MESSAGE = 4096;
    private static final String TIMED_THREAD =
        "Time-limited test|junit-.*timeout.*|TestNG-method.*";
    private static final Pattern TIMEOUT_MESSAGE = Pattern.compile(
        "org.junit.runners.model.TestTimedOutException|org.testng.[a-z.]*ThreadTimeoutException|"
        + "java.util.concurrent.TimeoutException: \\S+\\(.*\\) timed out after|"
        + "org.opentest4j.AssertionFailedError: (.* ==> )?execution timed out after");

    static final class Test {
        final Object key;
        final String name;
        final String method;
        /* If so, its body is some lambda, and not that method. */
        boolean isDynamic;
        final Thread thread = Thread.currentThread();
        final long startedAt = System.currentTimeMillis();
        final long started = System.nanoTime();
        /* The tests that one provider or one loose set-up serves have this in common. */
        String family;
        /* How many scopes it lies in, if the framework tells. */
        int depth = -1;
        /* A line for each. Its owners are those whose shared work is its own too. */
        String tags = "";
        String needs = "";
        String owners;
        /* What TestkinLauncher runs it by. */
        String selector = "";
        String outcome = "passed";
        String message = "";
        boolean hasOverlap;
        boolean hasLostChild;

        /** Later events find it by `key`. */
        Test(Object key, String name) {
            this.key = key;
            this.name = name;
            family = name.split("\\[", -1)[0];
            method = family.substring(family.indexOf(':') + 1);
            owners = name.split("[$:]", -1)[0] + "\n";
        }
    }

    static final class Scope {
        final Thread thread = Thread.currentThread();
        /* If so, work between its tests is a lazy provider's, and replaces what they shared. */
        final boolean provides;
        /* The class whose constructor begins each of its tests, or null. */
        final String testClass;
        String owner = newOwner();
        /* Of the first test since `owner` was new; null until then. */
        String family;
        boolean hasOverlap;

        Scope(boolean provides, String testClass) {
            this.provides = provides;
            this.testClass = testClass;
        }
    }

    /** The run of a JVM that serves mutants; null in any other. */
    static volatile TestkinServer server;

    private static int ownerCount;
    private static final List<Test> tests = new ArrayList<>();
    private static final List<Scope> scopes = new ArrayList<>();
    /* Stands in while none is open, as under JUnit 3 and TestNG. */
    private static final Scope loose = new Scope(true, null);
    /* What is running belongs to the next test, or scope. */
    private static boolean isPreparing;
    /* The threads that are preparing, and whether another's test has taken some of their work. */
    private static final Map<Thread, Boolean> preparers = new IdentityHashMap<>();
    /* What is running belongs to this class or instance, and not to a scope. */
    private static String namedOwner;

    private TestkinTimeline() {
    }

    static String newOwner() {
        return Integer.toString(ownerCount++);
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

    /** Returns whether this thread's preparation was disturbed. */
    private static boolean stopPreparing() {
        isPreparing = false;
        return Boolean.TRUE.equals(preparers.remove(Thread.currentThread()));
    }

    private static Scope innermost() {
        return scopes.isEmpty() ? loose : scopes.get(scopes.size() - 1);
    }

    /** Gives what has run outside any test to its owner. */
    private static void settle(boolean isClosing) {
        if (!tests.isEmpty() || isPreparing)
            return;
        byte[] rows = TestkinProbe.take();
        Scope scope = innermost();
        if (rows.length > 0 && namedOwner == null && scope.provides && !isClosing) {
            scope.owner = scope.family == null ? scope.owner : newOwner();
            scope.family = null;
        }
        if (rows.length > 0)
            TestkinAgent.send(TestkinAgent.SHARED, namedOwner == null ? scope.owner : namedOwner,
                              rows);
        namedOwner = null;
    }

    static synchronized void open(boolean provides, String testClass) {
        if (isWithinTest())
            return;
        settle(false);
        scopes.add(new Scope(provides, testClass));
        innermost().hasOverlap = stopPreparing() || !tests.isEmpty();
    }

    static synchronized void close() {
        if (isWithinTest())
            return;
        stopPreparing();
        settle(true);
        int index = scopes.size() - 1;
        while (index >= 0 && scopes.get(index).thread != Thread.currentThread())
            index--;
        if (index >= 0)
            scopes.remove(index);
    }

    static synchronized void prepare() {
        if (isWithinTest())
            return;
        settle(false);
        isPreparing = tests.isEmpty();
        if (!isPreparing || !preparers.containsKey(Thread.currentThread()))
            preparers.put(Thread.currentThread(), !isPreparing);
    }

    /**
     * What runs until the next event belongs to the tests that have this owner, if there is one.
     */
    static synchronized void workFor(String owner) {
        if (isWithinTest())
            return;
        stopPreparing();
        settle(false);
        namedOwner = owner;
    }

    /** JUnit 3 and TestNG build all instances before any test starts. */
    static synchronized void build(String className) {
        if (!tests.isEmpty() || isPreparing)
            return;
        if (className.equals(innermost().testClass))
            prepare();
        else if (scopes.isEmpty() && (namedOwner == null || !namedOwner.contains("@")))
            workFor(className.split("\\$", -1)[0]);
    }

    /**
     * Whether a scope that the test does not lie in is open: its set-up may be running. Where the
     * depth is not known, that is one on a thread of neither the test nor the outermost scope.
     */
    private static boolean hasForeignScope(Test test) {
        if (test.depth >= 0)
            return scopes.size() > test.depth;
        for (Scope scope : scopes) {
            if (scope.thread != test.thread && scope.thread != scopes.get(0).thread)
                return true;
        }
        return false;
    }

    private static void join(Test test, Scope scope) {
        if (scope.family == null)
            scope.family = test.family;
        if (scope != loose || scope.family.equals(test.family))
            test.owners += scope.owner + "\n";
        test.hasOverlap |= scope.hasOverlap;
    }

    static synchronized void start(Test test) {
        if (isWithinTest())
            return;
        settle(false);
        boolean isCrowded =
            stopPreparing() || !tests.isEmpty() || !preparers.isEmpty() || hasForeignScope(test);
        for (Map.Entry<Thread, Boolean> preparer : preparers.entrySet())
            preparer.setValue(true);
        test.hasOverlap = isCrowded;
        for (Scope scope : scopes) {
            /* This test is about to take the rest of that scope's set-up. */
            scope.hasOverlap |= isCrowded && scope.family == null && scope != scopes.get(0);
            join(test, scope);
        }
        if (scopes.isEmpty())
            join(test, loose);
        tests.add(test);
        if (server != null)
            server.started(test);
        else
            TestkinSetting.tell(test.family.split(":", -1)[0]);
        TestkinAgent.send(TestkinAgent.START, test.name);
        TestkinTrace.await(test);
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
            stopPreparing();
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
        if (TIMEOUT_MESSAGE.matcher(text).lookingAt())
            outcome = "timeout";
        judge(key, name, outcome, text);
    }

    /**
     * Those in which the frameworks run a test with a time limit, which may have run no probe yet.
     */
    private static List<Thread> timedThreads() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] threads = new Thread[2 * group.activeCount() + 1];
        List<Thread> timed = new ArrayList<>();
        for (int count = group.enumerate(threads); count > 0; count--) {
            if (threads[count - 1].getName().matches(TIMED_THREAD))
                timed.add(threads[count - 1]);
        }
        return timed;
    }

    static synchronized void loseChild() {
        for (Test test : tests)
            test.hasLostChild = true;
    }

    static synchronized void finish(Object key) {
        Test test = find(key);
        if (test == null)
            return;
        tests.remove(test);
        TestkinAgent.sendMuted();
        TestkinTrace.finish(test);
        String gap = "";
        if (test.hasOverlap)
            gap = "it ran at the same time as another test of its JVM";
        else if (test.outcome.equals("timeout"))
            gap = "it was cut short";
        else if (test.hasLostChild)
            gap = "it starts a program with an environment of its own";
        else if (TestkinProbe.hasOrphanWork())
            gap = "a thread that a timed-out test left running was at work meanwhile";
        if (test.outcome.equals("timeout"))
            TestkinProbe.abandonWorkers(timedThreads());
        sendEnd(test, gap, System.nanoTime() - test.started, TestkinProbe.take());
    }

    private static void sendEnd(Test test, String gap, long nanoseconds, byte[] rows) {
        if (server != null)
            server.ended(test);
        TestkinAgent.send(TestkinAgent.END, test.name, test.outcome, test.message, gap, test.tags,
                          test.needs, test.owners, test.selector,
                          Runtime.getRuntime().totalMemory(), test.startedAt, nanoseconds, rows);
    }

    /** In a worker or a server, an error may have left tests and scopes open. */
    static synchronized void forget() {
        TestkinTrace.abandon("crash");
        tests.clear();
        scopes.clear();
        preparers.clear();
        isPreparing = false;
        TestkinEvents.forget();
    }

    /** What has run since the last test ended was its tear-down. */
    static synchronized void finishEpilogue() {
        if (!isWithinTest() && tests.isEmpty())
            TestkinAgent.send(TestkinAgent.EPILOGUE, (Object)TestkinProbe.take());
    }
}
