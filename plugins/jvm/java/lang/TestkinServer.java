package java.lang;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * The main class of a JVM that serves mutants. It runs a test for each order, and tells what came
 * of it. backends/jvm/order.h has the protocol, and testkin does all the judging.
 */
public final class TestkinServer {
    private static final int STACK_BYTES = 8 << 20; /* the switches make frames larger */
    private static final int GRACE_MILLISECONDS = 200;
    private static final int MOST_THREADS = 200;
    private static final int LONGEST_MESSAGE = 300;

    /** Only keeps a digest of what is printed. */
    private static final class Output extends OutputStream {
        final CRC32 digest = new CRC32();

        @Override
        public synchronized void write(int one) {
            digest.update(one);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int count) {
            digest.update(bytes, start, count);
        }
    }

    /** A test that an order has named. */
    private static final class Subject {
        final TestkinLauncher launcher;
        boolean hasPassed;
        int leftThreads; /* at most, by a run without a mutant */

        Subject(String name, String selector) {
            launcher = new TestkinLauncher(name, selector);
        }
    }

    private static final Map<String, Subject> subjects = new HashMap<>();
    private static final ThreadGroup threads = new ThreadGroup("tests");
    private static final Output output = new Output();
    /* The subject whose run came last, if that had no mutant and passed. */
    private static Subject justPassed;
    private static boolean hasRunMutant;

    private final Subject subject;
    private final long mutant;
    private int startCount;
    private boolean isRunning;
    private String outcome = "";
    private String message = "";
    private boolean hasOtherFailure;

    private TestkinServer(Subject subject, long mutant) {
        this.subject = subject;
        this.mutant = mutant;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        PrintStream replies = System.out;
        String path = System.getenv("TESTKIN_ORDERS");
        try (BufferedReader orders = new BufferedReader(new FileReader(path))) {
            TestkinState.start(path);
            for (String fields = "", order = ""; order != null; order = orders.readLine()) {
                fields = order.isEmpty() ? fields : obey(order.split(" "));
                replies.print("\ntestkin-reply {" + fields + "}\n");
                replies.flush();
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static String decode(String text) {
        return new String(Base64.getDecoder().decode(text), StandardCharsets.UTF_8);
    }

    private static String obey(String[] words) throws InterruptedException {
        Subject subject = subjects.computeIfAbsent(
            words[0] + " " + words[1], key -> new Subject(decode(words[0]), decode(words[1])));
        long mutant = Long.parseLong(words[2]);
        if (mutant > 0 && !subject.hasPassed)
            return "\"is_stranger\":true";
        return new TestkinServer(subject, mutant)
            .run(Long.parseLong(words[3]), Long.parseLong(words[4]));
    }

    /** Another invocation of its method may have to run with it, and meets no mutant. */
    synchronized void started(TestkinTimeline.Test test) {
        isRunning = subject.launcher.is(test);
        startCount += isRunning ? 1 : 0;
        switchOn(isRunning);
    }

    /** What never started, such as a class whose set-up has failed, ends too. */
    synchronized void ended(TestkinTimeline.Test test) {
        if (isRunning && subject.launcher.is(test))
            outcome = test.outcome;
        else
            hasOtherFailure |= !test.message.isEmpty();
        message = message.isEmpty() ? test.message : message;
        isRunning = false;
        switchOn(true);
    }

    private void switchOn(boolean isOn) {
        TestkinSwitches.chosen = isOn ? mutant : 0;
        TestkinSwitches.isWatching = isOn && mutant < 0;
    }

    private void launch() {
        try {
            subject.launcher.run();
        } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
            Throwable cause = TestkinLauncher.causeOf(thrown);
            outcome = cause instanceof OutOfMemoryError ? "timeout" : outcome;
            hasOtherFailure = true;
            message = cause.toString();
        }
    }

    /** Returns how many more are alive than `count`, once no more than `allowed` are. */
    private static int awaitThreads(int count, int allowed) throws InterruptedException {
        for (int waited = 0; waited < GRACE_MILLISECONDS && threads.activeCount() > count + allowed;
             waited++)
            Thread.sleep(1);
        return Math.max(threads.activeCount() - count, 0);
    }

    /** Returns whether nothing is left for the next run. */
    private boolean tidy(int threadCount) throws InterruptedException {
        int left = awaitThreads(threadCount, subject.leftThreads);
        if (mutant <= 0)
            subject.leftThreads = Math.max(subject.leftThreads, left);
        TestkinTimeline.forget();
        return (mutant <= 0 || left <= subject.leftThreads && threadCount < MOST_THREADS) &&
            TestkinState.restore();
    }

    /** Each run has a thread of its own, and so new values of all thread-local variables. */
    private String run(long steps, long milliseconds) throws InterruptedException {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(output, true));
        System.setErr(System.out);
        output.digest.reset();
        switchOn(true);
        TestkinSwitches.stepsLeft = steps;
        TestkinSwitches.path = 0;
        TestkinSwitches.hasFired = false;
        TestkinTimeline.server = this;
        int threadCount = threads.activeCount();
        Thread thread = new Thread(threads, this::launch, "main", STACK_BYTES);
        long start = System.nanoTime();
        thread.start();
        thread.join(milliseconds);
        boolean isLate = thread.isAlive();
        String fields = describe(steps, System.nanoTime() - start, isLate);
        switchOn(false);
        if (mutant < 0)
            fields += ",\"keys\":" + Arrays.toString(TestkinSwitches.takeNoted());
        justPassed = mutant <= 0 && outcome.equals("passed") && !hasOtherFailure ? subject : null;
        hasRunMutant |= mutant > 0;
        subject.hasPassed |= justPassed != null;
        return fields + ",\"is_spoilt\":" + (isLate || !tidy(threadCount));
    }

    private synchronized String describe(long steps, long nanoseconds, boolean isLate) {
        StringBuilder line = new StringBuilder();
        for (int index = 0; index < Math.min(message.length(), LONGEST_MESSAGE); index++) {
            char own = message.charAt(index);
            if (own == '\n')
                break;
            line.append(own == '"' || own == '\\' ? "\\" : "")
                .append(own < ' ' || own > '~' ? '?' : own);
        }
        return "\"outcome\":\"" + outcome + "\",\"message\":\"" + line +
            "\",\"starts\":" + startCount + ",\"has_other_failure\":" + hasOtherFailure +
            ",\"is_late\":" + isLate + ",\"steps\":" + (steps - TestkinSwitches.stepsLeft) +
            ",\"nanoseconds\":" + nanoseconds + ",\"output\":" + output.digest.getValue() +
            ",\"has_fired\":" + TestkinSwitches.hasFired +
            ",\"follows_control\":" + (justPassed == subject) +
            ",\"follows_mutant\":" + hasRunMutant + ",\"path\":" + (TestkinSwitches.path >>> 1);
    }
}
