package java.lang;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What each run of a server starts from: the files, the JDK's defaults, and the project's static
 * fields with all that they lead to. Rewritten classes call this (backends/jvm/agent/serving.c).
 *
 * <p>A set-up, such as a static initialiser or the loading of a Spring context, comes in the midst
 * of a run, but only once. So what it changes stays, and what the run has changed is put back. If
 * the two cannot be told apart, the JVM is spoilt.
 */
public final class TestkinState {
    private static final TestkinSnapshot kept = new TestkinSnapshot(null);
    private static final Set<String> namedClasses = ConcurrentHashMap.newKeySet();
    private static final Set<Class<?>> keptClasses = new HashSet<>();
    private static boolean isSpoilt;

    /* Of the set-ups that are under way. */
    private static int depth;
    private static long stepsLeft;
    private static boolean hadChangedFiles;
    private static List<TestkinSnapshot.Cell> changedByRun;
    private static TestkinSnapshot workOfRun;
    private static final List<Class<?>> newClasses = new ArrayList<>();
    private static final List<Object> newObjects = new ArrayList<>();

    private TestkinState() {
    }

    static synchronized void start(String orders) {
        TimeZone.getDefault();
        Locale.getDefault(Locale.Category.DISPLAY);
        Locale.getDefault(Locale.Category.FORMAT);
        for (Class<?> type : new Class<?>[] {System.class, Locale.class, TimeZone.class})
            keepFields(type);
        TestkinAgent.watchFiles(orders);
    }

    /** The constants of other classes may lead to what is not the project's to put back. */
    private static void keepFields(Class<?> type) {
        if (type == null || !keptClasses.add(type))
            return;
        boolean isOwn = TestkinAgent.isOwn(type);
        for (Field field : TestkinSnapshot.declaredFields(type, true)) {
            if (isOwn || !Modifier.isFinal(field.getModifiers()))
                kept.add(null, field);
        }
        keepFields(type.getSuperclass());
    }

    /** Comes before any value is stored in a static field of that class. */
    public static void holds(String name) {
        if (namedClasses.contains(name))
            return;
        try {
            hold(Class.forName(name.replace('/', '.'), true, ClassLoader.getSystemClassLoader()));
        } catch (ClassNotFoundException ofAnotherLoader) {
            /* Such a class comes and goes with its loader. */
        }
        namedClasses.add(name);
    }

    private static synchronized void hold(Class<?> type) {
        if (TestkinProbe.isMuted())
            newClasses.add(type);
        else
            keepFields(type);
    }

    /** The objects of a Spring context are held by no field of the project's. */
    public static void made(Object object) {
        if (depth > 0 && TestkinProbe.isMuted()) {
            synchronized (TestkinState.class) {
                newObjects.add(object);
            }
        }
    }

    public static synchronized void startSetUp() {
        TestkinProbe.mute();
        if (depth++ > 0)
            return;
        stepsLeft = TestkinSwitches.stepsLeft;
        hadChangedFiles = TestkinAgent.haveFilesChanged();
        changedByRun = kept.changedCells();
        workOfRun = new TestkinSnapshot(kept);
        for (TestkinSnapshot.Cell cell : changedByRun)
            workOfRun.add(cell.owner, cell.field);
    }

    public static synchronized void endSetUp() {
        TestkinProbe.unmute();
        if (--depth > 0)
            return;
        TestkinSwitches.stepsLeft = stepsLeft;
        boolean mayHoldMutantsWork = TestkinSwitches.hasFired && !changedByRun.isEmpty() &&
                                     !(newClasses.isEmpty() && newObjects.isEmpty());
        isSpoilt |= mayHoldMutantsWork || !workOfRun.changedCells().isEmpty();
        Set<TestkinSnapshot.Cell> changed = new HashSet<>(kept.changedCells());
        changed.removeAll(new HashSet<>(changedByRun));
        kept.renew(changed);
        newClasses.forEach(TestkinState::keepFields);
        newObjects.forEach(kept::add);
        newClasses.clear();
        newObjects.clear();
        if (!hadChangedFiles && TestkinAgent.haveFilesChanged())
            TestkinAgent.keepFiles();
    }

    /** Returns whether all is as it was. */
    static synchronized boolean restore() {
        try {
            for (TestkinSnapshot.Cell cell : kept.changedCells())
                cell.restore();
        } catch (IllegalAccessException | LinkageError refused) {
            return false;
        }
        return depth == 0 && !isSpoilt && TestkinAgent.restoreFiles();
    }
}
