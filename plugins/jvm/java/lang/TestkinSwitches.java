package java.lang;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/**
 * Turns one mutant on (backends/jvm/agent/switches.c), and counts a run's steps. A watched run has
 * none on, and notes the key of each that would have made a difference.
 *
 * <p>What is set up once for many runs, as by a static initialiser, never meets a mutant.
 */
public final class TestkinSwitches {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
    /* After the key of a branch, as in backends/jvm/classfile/mutations.h. */
    private static final int ALWAYS = 1;
    private static final int NEGATED = 2;
    private static final int SHIFTED = 3;

    static final class OutOfSteps extends Error {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super("out of steps", null, false, false);
        }
    }

    static long chosen;
    static boolean isWatching;
    static long stepsLeft = Long.MAX_VALUE;
    static boolean hasFired;
    /** A hash of the methods that a watched run has entered, and of the ways that it has gone. */
    static long path;

    private static long[] noted = new long[1024];
    private static int notedCount;

    private TestkinSwitches() {
    }

    public static void step() {
        if (--stepsLeft < 0 && !TestkinProbe.isMuted())
            throw new OutOfSteps();
    }

    public static void enter(long key) {
        step();
        if (isWatching)
            note(key, true);
    }

    public static boolean on(long key) {
        return (key == chosen || isWatching) && turn(key, false);
    }

    public static boolean onCase(int value, int own, long key) {
        return (key == chosen || isWatching) && value == own && turn(key, true);
    }

    public static boolean onUnless(int value, int replacement, long key) {
        return (key == chosen || isWatching) && value != replacement && turn(key, false);
    }

    public static boolean onUnlessNull(Object value, long key) {
        return (key == chosen || isWatching) && value != null && turn(key, false);
    }

    /* Each of these four gives what stands to 0, or to null, as the operands are to stand. */

    public static int equal(int left, int right, long key) {
        if (chosen - key >>> 2 != 0 && !isWatching)
            return left ^ right;
        return decide(left == right, false, key) ? 0 : 1;
    }

    public static int less(int left, int right, long key) {
        if (chosen - key >>> 2 != 0 && !isWatching)
            return left < right ? -1 : 0;
        return decide(left < right, left == right, key) ? -1 : 0;
    }

    public static int greater(int left, int right, long key) {
        if (chosen - key >>> 2 != 0 && !isWatching)
            return left > right ? 1 : 0;
        return decide(left > right, left == right, key) ? 1 : 0;
    }

    public static Object same(Object left, Object right, long key) {
        if (chosen - key >>> 2 != 0 && !isWatching)
            return left == right ? null : "";
        return decide(left == right, false, key) ? null : "";
    }

    @DontInline
    private static boolean decide(boolean holds, boolean isAtBoundary, long key) {
        long forced = holds ? key : key + ALWAYS;
        boolean differs = (forced == chosen || isWatching) && turn(forced, true) ||
                          on(key + NEGATED) || isAtBoundary && on(key + SHIFTED);
        return holds != differs;
    }

    @DontInline
    private static boolean turn(long key, boolean isWay) {
        if (isWatching) {
            note(key, isWay);
            return false;
        }
        if (TestkinProbe.isMuted())
            return false;
        hasFired = true;
        return true;
    }

    private static int placeOf(long key, long[] table) {
        int place = (int)(key * GOLDEN_RATIO >>> 33) & table.length - 1;
        while (table[place] != key && table[place] != 0)
            place = place + 1 & table.length - 1;
        return place;
    }

    private static void note(long key, boolean isWay) {
        long[] table = noted;
        if (table[placeOf(key, table)] != key && !TestkinProbe.isMuted())
            add(key, isWay);
    }

    @DontInline
    private static synchronized void add(long key, boolean isWay) {
        if (2 * notedCount > noted.length) {
            long[] larger = new long[4 * noted.length];
            for (long each : noted)
                larger[placeOf(each, larger)] = each;
            noted = larger;
        }
        int place = placeOf(key, noted);
        if (noted[place] == key)
            return;
        noted[place] = key;
        notedCount++;
        path += isWay ? Long.rotateLeft(key * GOLDEN_RATIO, 29) * GOLDEN_RATIO : 0;
    }

    /** The keys that have been noted since the last call. */
    static synchronized long[] takeNoted() {
        long[] keys = Arrays.stream(noted).filter(key -> key != 0).toArray();
        Arrays.fill(noted, 0);
        notedCount = 0;
        return keys;
    }
}
