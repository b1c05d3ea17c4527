package java.lang;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * Runs a test through the project's own JUnit, by reflection. A name without an [invocation] stands
 * for all of them.
 */
final class TestkinLauncher {
    private static final String PLATFORM = "org.junit.platform.";
    private static final String SELECTORS = PLATFORM + "engine.discovery.DiscoverySelectors";
    private static Object launcher;

    private TestkinLauncher() {
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, true, ClassLoader.getSystemClassLoader());
    }

    /** `target` is an object, or for a static method the name of its class. */
    private static Object invoke(Object target, String name, Object... arguments)
        throws ReflectiveOperationException {
        Class<?> type = target instanceof String ? load((String)target) : target.getClass();
        for (Method method : type.getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            boolean fits = method.getName().equals(name) && types.length == arguments.length;
            for (int index = 0; fits && index < types.length; index++)
                fits = types[index].isInstance(arguments[index]);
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
        Object core = load("org.junit.runner.JUnitCore").getConstructor().newInstance();
        if (all.getClass().getSimpleName().equals("ErrorReportingRunner"))
            invoke(core, "run", all);
        for (Object description : found) {
            Object request = invoke("org.junit.runner.Request", "aClass", type);
            invoke(core, "run", invoke(request, "filterWith", description));
        }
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

    static void runJupiter(Class<?> type, String name) throws ReflectiveOperationException {
        if (launcher == null)
            launcher = invoke(PLATFORM + "launcher.core.LauncherFactory", "create");
        String[] parts = name.split("[\\[\\]]+");
        List<Object> selectors = new ArrayList<>();
        for (Method method : methodsOf(type)) {
            if (method.getName().equals(parts[0]) && method.getAnnotations().length > 0)
                selectors.add(invoke(SELECTORS, "selectMethod", type, method));
        }
        Object listeners = Array.newInstance(load(PLATFORM + "launcher.TestExecutionListener"), 0);
        String template = parts.length > 1 ? findTemplate(selectors) : null;
        String id = template + "/[test-template-invocation:#" + parts[parts.length - 1] + "]";
        List<Object> one =
            template == null ? null : Arrays.asList(invoke(SELECTORS, "selectUniqueId", id));
        /* JUnit does not know its own id of an invocation that comes through a bridge method. */
        boolean isKnown = one != null && findTemplate(one) != null;
        invoke(launcher, "execute", requestFor(isKnown ? one : selectors), listeners);
    }

    /** The id of the first method with invocations that JUnit finds; or null. */
    private static String findTemplate(List<Object> selectors) throws ReflectiveOperationException {
        Object plan;
        try {
            plan = invoke(launcher, "discover", requestFor(selectors));
        } catch (InvocationTargetException unknown) {
            return null;
        }
        for (Object root : (Collection<?>)invoke(plan, "getRoots")) {
            for (Object each : (Collection<?>)invoke(plan, "getDescendants", root)) {
                String id = "" + invoke(each, "getUniqueId");
                if (id.contains("[test-template:"))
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
