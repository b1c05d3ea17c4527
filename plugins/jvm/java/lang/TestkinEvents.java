package java.lang;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What test frameworks call (backends/jvm/agent/hooks.c). Their classes are out of this one's
 * sight, so it works by reflection, and whatever goes wrong there must not reach the framework.
 */
public final class TestkinEvents {
    private static final int TESTNG_SUCCESS = 1;
    private static final int TESTNG_FAILURE = 2;
    private static final int TESTNG_SKIP = 3;
    private static final int TESTNG_STARTED = 16;

    private static final Map<String, Integer> invocations = new HashMap<>();

    private TestkinEvents() {
    }

    /** Null if there is no such method, or it throws. */
    static Object call(Object target, String method) {
        if (target == null)
            return null;
        try {
            Method found = target.getClass().getMethod(method);
            found.setAccessible(true);
            return found.invoke(target);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError problem) {
            return null;
        }
    }

    private static boolean holds(Object target, String question) {
        return Boolean.TRUE.equals(call(target, question));
    }

    private static Object unwrap(Object optional) {
        return optional instanceof Optional ? ((Optional<?>)optional).orElse(null) : null;
    }

    private static List<?> listOf(Object items) {
        if (items instanceof Object[])
            return Arrays.asList((Object[])items);
        return items instanceof Collection ? new ArrayList<>((Collection<?>)items)
                                           : Collections.emptyList();
    }

    /** A line for each string, or for the name of each other item. */
    private static String linesOf(Object items) {
        StringBuilder lines = new StringBuilder();
        for (Object item : listOf(items))
            lines.append(item instanceof String ? item : call(item, "getName")).append('\n');
        return lines.toString();
    }

    /** From the constructors of test classes. */
    public static void building(String className) {
        TestkinTimeline.build(className);
    }

    /** From the JDK, with a child's words and its environment, which is null if it is inherited. */
    public static void starting(Object command, Object environment) {
        String variable = "JAVA_TOOL_OPTIONS";
        String own = System.getenv(variable);
        Object given = environment == null ? own : ((Map<?, ?>)environment).get(variable);
        String line = String.join(" ", (String[])command);
        if ((own != null && !String.valueOf(given).contains(own)) || line.contains(variable) ||
            line.matches("(?s).*\\benv +(-i?|--ignore-environment) .*"))
            TestkinTimeline.loseChild();
    }

    /** From a method that opened a scope. */
    public static void left() {
        TestkinTimeline.close();
    }

    /* JUnit 3 */

    private static String junit3Name(Object test) {
        Object method = call(test, "getName");
        return test.getClass().getName() + (method == null ? "" : ":" + method);
    }

    public static void junit3Started(Object test) {
        TestkinTimeline.Test started = new TestkinTimeline.Test(keyOf(test), junit3Name(test));
        started.family = test.getClass().getName();
        started.selector = TestkinLauncher.JUNIT_3;
        TestkinTimeline.start(started);
    }

    public static void junit3Failed(Object test, Object thrown) {
        TestkinTimeline.fail(keyOf(test), junit3Name(test), thrown);
    }

    public static void junit3Finished(Object test) {
        TestkinTimeline.finish(keyOf(test));
    }

    /** The test itself may have an `equals` of the user's. */
    private static Object keyOf(Object test) {
        return System.identityHashCode(test);
    }

    /* JUnit 4 */

    private static String junit4Name(Object description) {
        Object method = call(description, "getMethodName");
        return call(description, "getClassName") + (method == null ? "" : ":" + method);
    }

    private static String categoriesOf(Object annotated) {
        for (Object annotation : listOf(call(annotated, "getAnnotations"))) {
            String type = ((Annotation)annotation).annotationType().getName();
            if (type.equals("org.junit.experimental.categories.Category"))
                return linesOf(call(annotation, "value"));
        }
        return "";
    }

    /** Its parameters are listed long before it runs. */
    public static void junit4Listing(Object testClass) {
        TestkinTimeline.build("" + call(testClass, "getName"));
    }

    public static void junit4Entered(Object runner) {
        TestkinTimeline.open(false, "" + call(call(runner, "getTestClass"), "getName"));
    }

    public static void junit4Started(Object description) {
        TestkinTimeline.Test test = new TestkinTimeline.Test(description, junit4Name(description));
        test.tags = categoriesOf(description) + categoriesOf(call(description, "getTestClass"));
        test.selector = TestkinLauncher.JUNIT_4;
        TestkinTimeline.start(test);
    }

    public static void junit4Failed(Object failure) {
        Object description = call(failure, "getDescription");
        TestkinTimeline.fail(description, junit4Name(description), call(failure, "getException"));
    }

    public static void junit4Abandoned(Object failure) {
        Object description = call(failure, "getDescription");
        TestkinTimeline.skip(description, junit4Name(description));
    }

    public static void junit4Ignored(Object description) {
        TestkinTimeline.skip(description, junit4Name(description));
        TestkinTimeline.finish(description);
    }

    public static void junit4Finished(Object description) {
        TestkinTimeline.finish(description);
    }

    /* The JUnit Platform, of JUnit 5 and 6 */

    private static Object parentOf(Object descriptor) {
        return unwrap(call(descriptor, "getParent"));
    }

    /** The source of an inherited nested class does not tell which class has inherited it. */
    private static Object platformClass(Object descriptor, Object sourceClass) {
        while (descriptor != null && !lastSegment(descriptor, "getType").startsWith("nested-class"))
            descriptor = parentOf(descriptor);
        if (descriptor == null)
            return sourceClass;
        Object outer = parentOf(descriptor);
        Object outerClass = call(unwrap(call(outer, "getSource")), "getClassName");
        return platformClass(outer, outerClass) + "$" + lastSegment(descriptor, "getValue");
    }

    /** Its method, or else its class. A dynamic test may name a source of its own. */
    private static String platformSource(Object descriptor) {
        Object owner = descriptor;
        while (owner != null && lastSegment(owner, "getType").startsWith("dynamic-"))
            owner = parentOf(owner);
        Object source = unwrap(call(owner, "getSource"));
        Object className = platformClass(owner, call(source, "getClassName"));
        Object method = className == null ? null : call(source, "getMethodName");
        if (method != null)
            return className + ":" + method;
        if (className == null)
            return "" + call(descriptor, "getUniqueId");
        return className + (holds(owner, "isTest") ? ":" + call(owner, "getDisplayName") : "");
    }

    private static String lastSegment(Object descriptor, String part) {
        List<?> segments = listOf(call(call(descriptor, "getUniqueId"), "getSegments"));
        return segments.isEmpty() ? "" : "" + call(segments.get(segments.size() - 1), part);
    }

    /** An invocation is named by its number, since display names may repeat or vary. */
    private static String platformName(Object descriptor) {
        String numbers = "";
        for (Object each = descriptor; each != null; each = parentOf(each)) {
            String value = lastSegment(each, "getValue");
            if (value.startsWith("#"))
                numbers = "[" + value.substring(1) + "]" + numbers;
        }
        return platformSource(descriptor) + numbers;
    }

    /** Those engines' own frameworks have told already. */
    private static boolean isToldElsewhere(Object descriptor) {
        for (Object segment : listOf(call(call(descriptor, "getUniqueId"), "getSegments"))) {
            Object value = call(segment, "getValue");
            if ("junit-vintage".equals(value) || "testng".equals(value))
                return true;
        }
        return false;
    }

    public static void platformPreparing() {
        TestkinTimeline.prepare();
    }

    public static void platformStarted(Object descriptor) {
        if (isToldElsewhere(descriptor))
            return;
        if (!holds(descriptor, "isTest")) {
            Object source = unwrap(call(descriptor, "getSource"));
            TestkinTimeline.open(call(source, "getMethodName") != null, null);
            return;
        }
        TestkinTimeline.Test test = new TestkinTimeline.Test(descriptor, platformName(descriptor));
        test.tags = linesOf(call(descriptor, "getTags"));
        test.selector = "" + call(descriptor, "getUniqueId");
        test.isDynamic = lastSegment(descriptor, "getType").startsWith("dynamic-");
        test.depth = 0;
        for (Object each = parentOf(descriptor); each != null; each = parentOf(each))
            test.depth++;
        TestkinTimeline.start(test);
    }

    public static void platformSkipped(Object descriptor) {
        List<?> children = listOf(call(descriptor, "getChildren"));
        for (Object child : children)
            platformSkipped(child);
        if (children.isEmpty() && !isToldElsewhere(descriptor))
            TestkinTimeline.skip(descriptor, platformName(descriptor));
    }

    public static void platformFinished(Object descriptor, Object result) {
        if (isToldElsewhere(descriptor))
            return;
        String status = "" + call(result, "getStatus");
        Object thrown = unwrap(call(result, "getThrowable"));
        if (status.equals("ABORTED"))
            TestkinTimeline.skip(descriptor, platformName(descriptor));
        else if (status.equals("FAILED"))
            TestkinTimeline.fail(descriptor, platformName(descriptor), thrown);
        if (holds(descriptor, "isTest"))
            TestkinTimeline.finish(descriptor);
        else
            TestkinTimeline.close();
    }

    /* TestNG, which may report one invocation with two results. */

    private static String testngClass(Object result) {
        return "" + call(call(result, "getTestClass"), "getName");
    }

    private static String testngInstance(Object result) {
        return testngClass(result) + "@" + keyOf(call(result, "getInstance"));
    }

    private static String testngName(Object result) {
        return testngClass(result) + ":" + call(call(result, "getMethod"), "getMethodName");
    }

    private static int statusOf(Object result) {
        Object status = call(result, "getStatus");
        return status instanceof Integer ? (Integer)status : 0;
    }

    private static synchronized String number(String name) {
        invocations.put(name, invocations.getOrDefault(name, 0) + 1);
        return name + "[" + invocations.get(name) + "]";
    }

    static synchronized void forget() {
        invocations.clear();
    }

    private static void startTestng(Object key, Object result) {
        Object method = call(result, "getMethod");
        boolean hasParameters = !listOf(call(result, "getParameters")).isEmpty();
        boolean repeats = !Integer.valueOf(1).equals(call(method, "getInvocationCount"));
        String name = hasParameters || repeats ? number(testngName(result)) : testngName(result);
        TestkinTimeline.Test test = new TestkinTimeline.Test(key, name);
        Object row = hasParameters && !repeats ? call(result, "getParameterIndex") : null;
        test.selector = TestkinLauncher.TESTNG + (row == null ? "" : row);
        test.owners += testngInstance(result) + "\n";
        test.tags = linesOf(call(method, "getGroups"));
        test.needs = linesOf(call(method, "getMethodsDependedUpon")) +
                     linesOf(call(method, "getGroupsDependedUpon"));
        TestkinTimeline.start(test);
    }

    public static void testngReported(Object result) {
        String name = testngName(result);
        Object key = name + "@" + keyOf(Thread.currentThread());
        int status = statusOf(result);
        if (status == TESTNG_STARTED) {
            startTestng(key, result);
            return;
        }
        if (status == TESTNG_SKIP && !holds(result, "wasRetried"))
            TestkinTimeline.skip(key, name);
        else if (status != TESTNG_SUCCESS)
            TestkinTimeline.fail(key, name, call(result, "getThrowable"));
        TestkinTimeline.finish(key);
    }

    public static void testngConfiguring(Object result) {
        Object method = call(result, "getMethod");
        if (holds(method, "isBeforeMethodConfiguration"))
            TestkinTimeline.prepare();
        else if (!holds(method, "isAfterMethodConfiguration"))
            TestkinTimeline.workFor(testngInstance(result));
    }

    public static void testngConfigured(Object result) {
        Object method = call(result, "getMethod");
        if (holds(method, "isAfterMethodConfiguration"))
            TestkinTimeline.finishEpilogue();
        else if (!holds(method, "isBeforeMethodConfiguration"))
            TestkinTimeline.workFor(null);
        if (statusOf(result) == TESTNG_FAILURE)
            TestkinTimeline.fail(keyOf(result), testngName(result), call(result, "getThrowable"));
    }
}
