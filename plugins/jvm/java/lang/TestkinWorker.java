package java.lang;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;

/**
 * The main class of a JVM that explores. It runs a test for each order of
 * backends/jvm/wire/java_trace.h, and the frameworks' hooks log what came of it.
 */
public final class TestkinWorker implements Runnable {
    private static final int POLL_MILLISECONDS = 50;
    private static final int STACK_BYTES = 4 << 20; /* probes make frames larger */
    private static final int GRACE_MILLISECONDS = 1000;

    private final String className;
    private final String testName;
    private final int junitVersion;
    private volatile String problem = "";

    private TestkinWorker(DataInputStream orders) throws IOException {
        className = TestkinAssignments.readString(orders);
        testName = TestkinAssignments.readString(orders);
        junitVersion = orders.readInt();
    }

    public static void main(String[] arguments) {
        DataInputStream orders = new DataInputStream(new BufferedInputStream(System.in));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        PrintStream errors = System.err;
        System.setErr(System.out);
        try {
            for (TestkinAgent.send(TestkinAgent.DONE, "");;)
                TestkinAgent.send(TestkinAgent.DONE, obey(orders));
        } catch (IOException | InterruptedException | ReflectiveOperationException problem) {
            errors.println(problem);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Each run has a thread of its own, since Mockito keeps a broken stubbing in the thread. */
    private static String obey(DataInputStream orders)
        throws IOException, InterruptedException, ReflectiveOperationException {
        TestkinWorker worker = new TestkinWorker(orders);
        TestkinTrace.mostEvents = orders.readInt();
        long limit = orders.readInt();
        TestkinTrace.assignments = new TestkinAssignments(orders);
        Thread thread = new Thread(null, worker, "main", STACK_BYTES);
        thread.start();
        while (thread.isAlive()) {
            thread.join(POLL_MILLISECONDS);
            if (TestkinTrace.overdue(limit + GRACE_MILLISECONDS) != null) {
                TestkinTrace.abandon("run-time");
                Runtime.getRuntime().halt(1);
            }
            Thread late = TestkinTrace.overdue(limit);
            if (late != null) {
                TestkinTrace.stop("run-time");
                late.interrupt();
            }
        }
        TestkinTimeline.forget();
        /* What it left half done must not change the own paths of other tests. */
        if (TestkinTrace.assignments.hasStopped && TestkinTrace.assignments.isEmpty())
            Runtime.getRuntime().halt(1);
        TestkinTrace.assignments.undo();
        return worker.problem;
    }

    @Override
    public void run() {
        try {
            Class<?> type = TestkinLauncher.find(className);
            if (junitVersion == 4)
                TestkinLauncher.runJunit4(type, testName);
            else
                TestkinLauncher.runJupiter(type, testName);
        } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
            problem = TestkinLauncher.causeOf(thrown).toString();
            if (problem.contains("ClassNotFoundException: org.junit.platform.launcher."))
                problem += "; the class path needs junit-platform-launcher";
        }
    }
}
