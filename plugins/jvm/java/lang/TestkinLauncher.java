package java.lang;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * Runs a test through the project's own framework, by reflection. An instance runs one that was
 * recorded. For the static methods, a name without an [invocation] stands for all of them.
 */
final class TestkinLauncher {
    private static final String PLATFORM = "org.junit.platform.";
    private static final String SELECTORS = PLATFORM + "engine.discovery.DiscoverySelectors";
    private static Object launcher;

    /* The selectors. Any other is a unique id of the JUnit Platform. */
    static final String JUNIT_3 = "junit3";
    static final String JUNIT_4 = "junit4";
    static final String TESTNG = "testng "; /* and the row of its data provider, if it has one */

    private final String name;
    private final String selector;
    private Object request;

    TestkinLauncher(String name, String selector) {
        this.name = name;
        this.selector = selector;
    }

    /** A row of TestNG's that runs alone has another number. */
    boolean is(TestkinTimeline.Test test) {
        boolean isRow = selector.startsWith(TESTNG) && !selector.equals(TESTNG);
        return test.selector.equals(selector) &&
            (isRow ? name.startsWith(test.family + "[") : test.name.equals(name));
    }

    void run() throws ReflectiveOperationException {
        String[] parts = name.split(":", 2);
        if (selector.equals(JUNIT_3)) {
            Object result = make("junit.framework.TestResult", null);
            invoke(invoke("junit.framework.TestSuite", "createTest", find(parts[0]), parts[1]),
                   "run", result);
        } else if (selector.equals(JUNIT_4)) {
            Class<?> type = find(parts[0]);
            runDescribed(type, invoke("org.junit.runner.Description", "createTestDescription", type,
                                      parts[1]));
        } else if (selector.startsWith(TESTNG)) {
            runTestng(parts[0], parts[1].split("\\[")[0], selector.substring(TESTNG.length()));
        } else {
            if (request == null)
                request = requestFor(selector, name);
            execute(request);
        }
    }

    static Throwable causeOf(Throwable thrown) {
        while (thrown.getCause() != null && !(thrown instanceof LinkageError))
            thrown = thrown.getCause();
        return thrown;
    }

    private static Object make(String type, Class<?>[] types, Object... arguments)
        throws ReflectiveOperationException {
        return find(type).getConstructor(types).newInstance(arguments);
    }

    private static void runTestng(String type, String method, String row)
        throws ReflectiveOperationException {
        List<Integer> rows =
            row.isEmpty() ? new ArrayList<>() : Arrays.asList(Integer.valueOf(row));
        Object suite = make("org.testng.xml.XmlSuite", null);
        Object test = make("org.testng.xml.XmlTest", new Class<?>[] {suite.getClass()}, suite);
        Object own = make("org.testng.xml.XmlClass", new Class<?>[] {String.class}, type);
        Object included =
            make("org.testng.xml.XmlInclude", new Class<?>[] {String.class, List.class, int.class},
                 method, rows, 0);
        invoke(own, "setIncludedMethods", new ArrayList<>(Arrays.asList(included)));
        invoke(test, "setXmlClasses", new ArrayList<>(Arrays.asList(own)));
        Object testng = make("org.testng.TestNG", new Class<?>[] {boolean.class}, false);
        invoke(testng, "setVerbose", 0);
        invoke(testng, "setXmlSuites", new ArrayList<>(Arrays.asList(suite)));
        invoke(testng, "run");
    }

    static Class<?> find(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    /** `target` is an object, or for a static method the name of its class. */
    private static Object invoke(Object target, String name, Object... arguments)
        throws ReflectiveOperationException {
        Class<?> type = target instanceof String ? find((String)target) : target.getClass();
        for (Method method : type.getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            boolean fits = method.getName().equals(name) && types.length == arguments.length;
            for (int index = 0; fits && index < types.length; index++)
                fits = types[index].isPrimitive() || types[index].isInstance(arguments[index]);
            if (fits) {
                method.setAccessible(true);
                return method.invoke(target, arguments);
            }
        }
        throw new NoSuchMethodException(type.getName() + "." + name);
    }

    static void runJunit4(Class<?> type, String name) throws ReflectiveOperationException {
        Object all = invoke(invoke("org.junit.runner.Request", "aClass", type), "getRunner");
        List<Object> found = new ArrayList<>();
        collect(invoke(all, "getDescription"), name, found);
        if (all.getClass().getSimpleName().equals("ErrorReportingRunner"))
            invoke(make("org.junit.runner.JUnitCore", null), "run", all);
        for (Object description : found)
            runDescribed(type, description);
    }

    private static void runDescribed(Class<?> type, Object description)
        throws ReflectiveOperationException {
        Object all = invoke("org.junit.runner.Request", "aClass", type);
        invoke(make("org.junit.runner.JUnitCore", null), "run",
               invoke(all, "filterWith", description));
    }

    private static void collect(Object description, String name, List<Object> found)
        throws ReflectiveOperationException {
        String own = "" + invoke(description, "getMethodName");
        if (own.equals(name) || own.startsWith(name + "["))
            found.add(description);
        for (Object child : (Collection<?>)invoke(description, "getChildren"))
            collect(child, name, found);
    }

    private static Object requestFor(List<Object> selectors) throws ReflectiveOperationException {
        Object builder =
            invoke(PLATFORM + "launcher.core.LauncherDiscoveryRequestBuilder", "request");
        invoke(builder, "configurationParameter", "junit.jupiter.execution.parallel.enabled",
               "false");
        return invoke(invoke(builder, "selectors", selectors), "build");
    }

    /** Without a session, it would look for its engines again on each call. */
    private static Object launcher() throws ReflectiveOperationException {
        String factory = PLATFORM + "launcher.core.LauncherFactory";
        try {
            if (launcher == null)
                launcher = invoke(invoke(factory, "openSession"), "getLauncher");
        } catch (NoSuchMethodException tooOld) {
            launcher = invoke(factory, "create");
        }
        return launcher;
    }

    private static void execute(Object request) throws ReflectiveOperationException {
        invoke(launcher(), "execute", request,
               Array.newInstance(find(PLATFORM + "launcher.TestExecutionListener"), 0));
    }

    private static List<Object> selectorsFor(Class<?> type, String name)
        throws ReflectiveOperationException {
        List<Object> selectors = new ArrayList<>();
        for (Method method : methodsOf(type)) {
            if (method.getName().equals(name.split("\\[")[0]) && method.getAnnotations().length > 0)
                selectors.add(invoke(SELECTORS, "selectMethod", type, method));
        }
        return selectors;
    }

    /** JUnit does not know its own id of an invocation that comes through a bridge method. */
    private static Object requestFor(String id, String name) throws ReflectiveOperationException {
        Object one = requestFor(Arrays.asList(invoke(SELECTORS, "selectUniqueId", id)));
        String[] parts = name.split(":", 2);
        return findId(one, "") != null ? one : requestFor(selectorsFor(find(parts[0]), parts[1]));
    }

    static void runJupiter(Class<?> type, String name) throws ReflectiveOperationException {
        String[] parts = name.split("[\\[\\]]+");
        Object all = requestFor(selectorsFor(type, name));
        String template = parts.length > 1 ? findId(all, "[test-template:") : null;
        String id = template + "/[test-template-invocation:#" + parts[parts.length - 1] + "]";
        execute(template == null ? all : requestFor(id, type.getName() + ":" + name));
    }

    /** The first id that JUnit finds, below those of the engines, that holds `part`; or null. */
    private static String findId(Object request, String part) throws ReflectiveOperationException {
        Object own = launcher();
        Object plan;
        try {
            plan = invoke(own, "discover", request);
        } catch (InvocationTargetException unknown) {
            return null;
        }
        for (Object root : (Collection<?>)invoke(plan, "getRoots")) {
            for (Object each : (Collection<?>)invoke(plan, "getDescendants", root)) {
                String id = "" + invoke(each, "getUniqueId");
                if (id.contains(part))
                    return id;
            }
        }
        return null;
    }

    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
        for (Class<?> each : type.getInterfaces())
            methods.addAll(methodsOf(each));
        if (type.getSuperclass() != null)
            methods.addAll(methodsOf(type.getSuperclass()));
        return methods;
    }
}
