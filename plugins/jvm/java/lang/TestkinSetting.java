package java.lang;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells how a build tool has set this JVM up for its tests, so that a server of mutants can do
 * without that tool.
 */
final class TestkinSetting {
    /** A build tool may add these by itself, and leave them out of the class path that it shows. */
    private static final Set<URL> frameworks = new LinkedHashSet<>();
    private static ClassLoader toldLoader;

    private TestkinSetting() {
    }

    static synchronized void addFramework(URL place) {
        if (place.getProtocol().equals("file"))
            frameworks.add(place);
    }

    private static void addPlace(URL place, Set<String> places) {
        try {
            places.add(new File(place.toURI()).getPath());
        } catch (URISyntaxException | IllegalArgumentException unescaped) {
            places.add(place.getPath());
        }
    }

    private static void addPlaces(ClassLoader loader, Set<String> places) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        if (loader == system) {
            places.addAll(Arrays.asList(System.getProperty("java.class.path", "").split(":")));
        } else if (loader instanceof URLClassLoader && loader != system.getParent()) {
            addPlaces(loader.getParent(), places);
            for (URL place : ((URLClassLoader)loader).getURLs())
                addPlace(place, places);
        }
    }

    /** This class's module does not read that of the bean, which a small runtime may also lack. */
    private static Collection<?> options() {
        try {
            Object bean = Class.forName("java.lang.management.ManagementFactory")
                              .getMethod("getRuntimeMXBean")
                              .invoke(null);
            Object options = TestkinEvents.call(bean, "getInputArguments");
            return options == null ? new ArrayList<>() : (Collection<?>)options;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError missing) {
            return new ArrayList<>();
        }
    }

    /** As a test starts. */
    static void tell(String className) {
        try {
            Class<?> type =
                Class.forName(className, false, Thread.currentThread().getContextClassLoader());
            if (type.getClassLoader() != toldLoader)
                send(type);
        } catch (ClassNotFoundException | SecurityException | LinkageError unknown) {
            /* An earlier setting, if there is one, is the best that is known. */
        }
    }

    private static void send(Class<?> type) {
        toldLoader = type.getClassLoader();
        List<String> words = new ArrayList<>();
        words.add("J" + System.getProperty("java.home"));
        words.add("F" + System.getProperty("user.dir"));
        words.add("M" + Runtime.getRuntime().maxMemory());
        if (type.desiredAssertionStatus())
            words.add("O-ea");
        for (Object option : options())
            words.add("O" + option);
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            String value = System.getProperty(name);
            if (value != null && !value.equals(TestkinAgent.firstProperties.get(name)))
                words.add("O-D" + name + "=" + value);
        }
        Set<String> places = new LinkedHashSet<>();
        addPlaces(toldLoader, places);
        synchronized (TestkinSetting.class) {
            for (URL place : frameworks)
                addPlace(place, places);
        }
        for (String place : places)
            words.add("P" + place);
        TestkinAgent.send(TestkinAgent.SETTING, words.toArray());
    }
}
