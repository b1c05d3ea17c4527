package java.lang;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What test frameworks call (agent/hooks.c). Their classes are out of this one's sight, so it works
 * by reflection, and whatever goes wrong there must not reach the framework.
 *
 * <p>One framework may run inside another, as JUnit 3 does in JUnit 4 and that in the platform. The
 * first to start a test owns it, and the others are ignored until it ends.
 */
public final class TestkinEvents {
    private static final int LONGEST_MESSAGE = 4096;
    private static final int TESTNG_SUCCESS = 1;
    private static final int TESTNG_SKIP = 3;
    private static final int TESTNG_STARTED = 16;

    /* An instance is an open test. A nested class would be one more for the agent to define. */
    private final String name;
    private final long started = System.nanoTime();
    private String outcome = "passed";
    private String message = "";

    private static final Map<Object, TestkinEvents> open = new IdentityHashMap<>();
    private static final Map<String, Integer> invocations = new HashMap<>();
    private static String owner;

    private TestkinEvents(String name) {
        this.name = name;
    }

    /** Null if there is no such method, or it throws. */
    private static Object call(Object target, String method) {
        try {
            Method found = target.getClass().getMethod(method);
            found.setAccessible(true);
            return found.invoke(target);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError problem) {
            return null;
        }
    }

    private static Object unwrap(Object optional) {
        return optional instanceof Optional ? ((Optional<?>) optional).orElse(null) : null;
    }

    private static String describe(Object thrown) {
        StringWriter text = new StringWriter();
        try {
            ((Throwable) thrown).printStackTrace(new PrintWriter(text));
        } catch (RuntimeException | Error problem) {
            text.write(thrown == null ? "" : thrown.getClass().getName());
        }
        return text.getBuffer().substring(0, Math.min(text.getBuffer().length(), LONGEST_MESSAGE));
    }

    private static String outcomeOf(Object thrown) {
        return thrown instanceof AssertionError ? "failed" : "error";
    }

    private static synchronized void start(String framework, Object key, String name) {
        if (open.isEmpty())
            owner = framework;
        if (framework.equals(owner) && !open.containsKey(key)) {
            open.put(key, new TestkinEvents(name));
            TestkinProbe.begin(name);
        }
    }

    /** The first failure stays. Returns whether such a test is open. */
    private static synchronized boolean judge(Object key, String outcome, String message) {
        TestkinEvents test = open.get(key);
        if (test != null && (test.outcome.equals("passed") || test.outcome.equals("skipped"))) {
            test.outcome = outcome;
            test.message = message;
        }
        return test != null;
    }

    private static synchronized void finish(Object key) {
        TestkinEvents test = open.remove(key);
        if (test != null)
            TestkinProbe.end(test.name, test.outcome, test.message, System.nanoTime() - test.started);
    }

    private static synchronized void report(String name, String outcome, String message) {
        if (open.isEmpty() || outcome.equals("skipped"))
            TestkinProbe.report(name, outcome, message);
    }

    /* JUnit 3 */

    public static void junit3Started(Object test) {
        start("JUnit 3", test, test.getClass().getName() + ":" + call(test, "getName"));
    }

    public static void junit3Failed(Object test, Object thrown) {
        judge(test, outcomeOf(thrown), describe(thrown));
    }

    public static void junit3Finished(Object test) {
        finish(test);
    }

    /* JUnit 4, whose descriptions may be made anew for each event. */

    private static String junit4Name(Object description) {
        Object method = call(description, "getMethodName");
        return (call(description, "getClassName") + (method == null ? "" : ":" + method)).intern();
    }

    public static void junit4Started(Object description) {
        String name = junit4Name(description);
        start("JUnit 4", name, name);
    }

    /** A class fails as a whole in its set-up. */
    public static void junit4Failed(Object failure) {
        Object thrown = call(failure, "getException");
        String name = junit4Name(call(failure, "getDescription"));
        String message = describe(thrown);
        if (!judge(name, outcomeOf(thrown), message))
            report(name, "error", message);
    }

    public static void junit4Abandoned(Object failure) {
        judge(junit4Name(call(failure, "getDescription")), "skipped", "");
    }

    public static void junit4Ignored(Object description) {
        report(junit4Name(description), "skipped", "");
    }

    public static void junit4Finished(Object description) {
        finish(junit4Name(description));
    }

    /* The JUnit Platform, of JUnit 5 and 6 */

    /** An invocation is named by its number, since display names may repeat or vary. */
    private static String platformName(Object descriptor) {
        String numbers = "";
        for (Object each = descriptor; each != null; each = unwrap(call(each, "getParent"))) {
            List<?> segments = (List<?>) call(call(each, "getUniqueId"), "getSegments");
            String last = segments == null ? "" : "" + call(segments.get(segments.size() - 1), "getValue");
            if (last.startsWith("#"))
                numbers = last.substring(1) + (numbers.isEmpty() ? "" : ".") + numbers;
        }
        String suffix = numbers.isEmpty() ? "" : "[" + numbers + "]";
        for (Object each = descriptor; each != null; each = unwrap(call(each, "getParent"))) {
            Object source = unwrap(call(each, "getSource"));
            if (call(source, "getMethodName") != null)
                return call(source, "getClassName") + ":" + call(source, "getMethodName") + suffix;
        }
        Object owningClass = call(unwrap(call(descriptor, "getSource")), "getClassName");
        boolean namesClass = owningClass != null && !isTest(descriptor);
        return namesClass ? owningClass + suffix : "" + call(descriptor, "getUniqueId");
    }

    private static boolean isTest(Object descriptor) {
        return Boolean.TRUE.equals(call(descriptor, "isTest"));
    }

    /** Those engines' own frameworks have told already. */
    private static boolean isToldElsewhere(Object descriptor) {
        String id = "" + call(descriptor, "getUniqueId");
        return id.contains("[engine:junit-vintage]") || id.contains("[engine:testng]");
    }

    public static void platformStarted(Object descriptor) {
        if (isToldElsewhere(descriptor))
            return;
        if (isTest(descriptor))
            start("platform", descriptor, platformName(descriptor));
        else
            TestkinProbe.pass();
    }

    public static void platformSkipped(Object descriptor) {
        TestkinProbe.pass();
        if (!isToldElsewhere(descriptor))
            report(platformName(descriptor), "skipped", "");
    }

    public static void platformFinished(Object descriptor, Object result) {
        if (isToldElsewhere(descriptor))
            return;
        String status = "" + call(result, "getStatus");
        Object thrown = unwrap(call(result, "getThrowable"));
        if (status.equals("ABORTED"))
            judge(descriptor, "skipped", "");
        else if (status.equals("FAILED") && !judge(descriptor, outcomeOf(thrown), describe(thrown)))
            report(platformName(descriptor), "error", describe(thrown));
        finish(descriptor);
    }

    /* TestNG, which may report one invocation with two results. */

    private static synchronized String number(String name) {
        invocations.put(name, invocations.getOrDefault(name, 0) + 1);
        return name + "[" + invocations.get(name) + "]";
    }

    public static void testngReported(Object result) {
        Object method = call(result, "getMethod");
        String name = call(call(result, "getTestClass"), "getName") + ":" + call(method, "getMethodName");
        Object key = (name + "@" + System.identityHashCode(Thread.currentThread())).intern();
        Object[] parameters = (Object[]) call(result, "getParameters");
        boolean repeats = (parameters != null && parameters.length > 0)
            || !Integer.valueOf(1).equals(call(method, "getInvocationCount"));
        Object status = call(result, "getStatus");
        Object thrown = call(result, "getThrowable");
        if (Integer.valueOf(TESTNG_STARTED).equals(status)) {
            start("TestNG", key, repeats ? number(name) : name);
            return;
        }
        if (Integer.valueOf(TESTNG_SKIP).equals(status) && !judge(key, "skipped", ""))
            report(name, "skipped", "");
        else if (!Integer.valueOf(TESTNG_SUCCESS).equals(status) && !Integer.valueOf(TESTNG_SKIP).equals(status))
            judge(key, outcomeOf(thrown), describe(thrown));
        finish(key);
    }

    private static boolean configures(Object result, String question) {
        return Boolean.TRUE.equals(call(call(result, "getMethod"), question));
    }

    public static void testngConfiguring(Object result) {
        if (configures(result, "isBeforeMethodConfiguration"))
            TestkinProbe.prepare();
        else
            TestkinProbe.pass();
    }

    public static void testngConfigured(Object result) {
        if (configures(result, "isAfterMethodConfiguration"))
            TestkinProbe.endEpilogue();
        else if (!configures(result, "isBeforeMethodConfiguration"))
            TestkinProbe.pass();
    }
}
