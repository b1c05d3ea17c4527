package java.lang;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * What rewritten classes call. It counts in Java arrays, since a call into the agent would cost ten
 * times as much. classfile/plan.h says what the slots mean.
 *
 * <p>Probes take no lock, so threads that run one branch at once may lose some of its count, but
 * never the fact that it ran. All else holds this class's lock, and loads no class of a user's.
 */
public final class TestkinProbe {
    private static final int ROW_SIZE = 16;

    private static final int FIRST_SLICE_STEPS = 4;
    private static final int VALUE_LIMIT = 65536;
    private static final int NEAR_LIMIT = 2;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /* For each slot. An edge counts in `recent` until the slice ends, and then moves to `totals`. */
    private static long[] recent = new long[0];
    private static boolean[] isRecent = new boolean[0];
    private static long[] totals = new long[0];
    private static int[] slices = new int[0];
    /* The slots that are recent, and those that have a total. */
    private static int[] recentSlots = new int[0];
    private static int recentCount;
    private static int[] usedSlots = new int[0];
    private static int usedCount;

    private static int stepsLeft = FIRST_SLICE_STEPS;
    private static int stepsBeforeMuting;
    private static int slice;
    private static int level;

    /* A thread is here once for each static initialiser that it is in. */
    private static Thread[] muted = new Thread[0];

    /* The threads that have run probes, and those that a test gave up waiting for. */
    private static final Map<Thread, Thread> workers = new IdentityHashMap<>();
    private static final Map<Thread, Thread> strays = new IdentityHashMap<>();
    private static Thread lastWorker;
    private static boolean hasStrayWork;

    private TestkinProbe() {}

    /* Probes */

    public static void hit(int slot) {
        if (isRecent[slot])
            recent[slot]++;
        else if (!isMuted())
            noteRecent(slot);
    }

    public static void step() {
        if (--stepsLeft < 0)
            cut();
    }

    public static void enter(int slot) {
        step();
        hit(slot);
    }

    public static void equal(int left, int right, int slot) {
        hit(left == right ? slot + 1 : slot);
        compare(left, right, slot + 2);
    }

    public static void less(int left, int right, int slot) {
        hit(left < right ? slot + 1 : slot);
        compare(left, right, slot + 2);
    }

    public static void greater(int left, int right, int slot) {
        hit(left > right ? slot + 1 : slot);
        compare(left, right, slot + 2);
    }

    public static void same(Object left, Object right, int slot) {
        hit(left == right ? slot + 1 : slot);
    }

    /** `cases` is as agent/probes.c makes it. */
    public static void select(int key, String cases, int slot) {
        int found = 0;
        for (int low = 1, high = cases.length() / 3; low < high && found == 0;) {
            int middle = (low + high) >>> 1;
            int own = cases.charAt(3 * middle) << 16 | cases.charAt(3 * middle + 1);
            if (own == key)
                found = middle;
            else if (own < key)
                low = middle + 1;
            else
                high = middle;
        }
        hit(slot + cases.charAt(3 * found + 2));
        if (isSmall(key))
            markValues(key, 0, slot);
    }

    public static int lcmp(long left, long right, int slot) {
        compare(left, right, slot);
        return Long.compare(left, right);
    }

    public static int fcmpl(float left, float right, int slot) {
        return compareReals(left, right, -1, slot);
    }

    public static int fcmpg(float left, float right, int slot) {
        return compareReals(left, right, 1, slot);
    }

    public static int dcmpl(double left, double right, int slot) {
        return compareReals(left, right, -1, slot);
    }

    public static int dcmpg(double left, double right, int slot) {
        return compareReals(left, right, 1, slot);
    }

    /** Of other objects, it would have to run the user's code. */
    public static void strings(Object left, Object right, int slot) {
        if (left instanceof String && right instanceof String) {
            markValues(left.hashCode(), right.hashCode(), slot);
            markNear(left.equals(right) ? 0 : NEAR_LIMIT, slot);
        }
    }

    private static int compareReals(double left, double right, int ifUnordered, int slot) {
        int result = left < right ? -1 : left > right ? 1 : left == right ? 0 : ifUnordered;
        markValues(Double.hashCode(left), Double.hashCode(right), slot);
        markNear(result * NEAR_LIMIT, slot);
        return result;
    }

    private static boolean isSmall(long value) {
        return value >= -VALUE_LIMIT && value < VALUE_LIMIT;
    }

    private static void compare(long left, long right, int slot) {
        if (isSmall(left) && isSmall(right))
            markValues(left, right, slot);
        long difference = left - right;
        boolean isNear = difference >= -1 && difference <= 1 && difference < 0 == left < right;
        markNear(isNear ? (int) difference : left < right ? -NEAR_LIMIT : NEAR_LIMIT, slot);
    }

    private static void markValues(long left, long right, int slot) {
        mark(slot, 1L << ((left * GOLDEN_RATIO + right) * GOLDEN_RATIO >>> 58));
    }

    private static void markNear(int difference, int slot) {
        mark(slot + 1, 1L << difference + NEAR_LIMIT);
    }

    private static void mark(int slot, long bit) {
        if ((totals[slot] & bit) == 0 && !isMuted())
            addBit(slot, bit);
    }

    private static boolean isMuted() {
        for (Thread thread : muted) {
            if (thread == Thread.currentThread())
                return true;
        }
        return false;
    }

    /* Bookkeeping. The stack may overflow at any call, so none lies between a list and its flag. */

    private static synchronized void noteRecent(int slot) {
        if (!isRecent[slot])
            recentSlots[recentCount++] = slot;
        isRecent[slot] = true;
        recent[slot]++;
        Thread thread = Thread.currentThread();
        if (thread != lastWorker) {
            lastWorker = thread;
            hasStrayWork |= strays.containsKey(thread);
            workers.put(thread, thread);
        }
    }

    private static synchronized void addBit(int slot, long bit) {
        if (totals[slot] == 0)
            usedSlots[usedCount++] = slot;
        totals[slot] |= bit;
    }

    private static void drainRecent() {
        while (recentCount > 0) {
            int slot = recentSlots[--recentCount];
            if (totals[slot] == 0)
                usedSlots[usedCount++] = slot;
            totals[slot] += recent[slot] > 0 ? recent[slot] : 1;
            slices[slot] |= 1 << slice;
            recent[slot] = 0;
            isRecent[slot] = false;
        }
    }

    private static synchronized void cut() {
        if (stepsLeft >= 0)
            return;
        drainRecent();
        if (slice == Integer.SIZE - 1)
            mergeSlices();
        else
            slice++;
        stepsLeft = (int) Math.min((long) FIRST_SLICE_STEPS << level, Integer.MAX_VALUE) - 1;
    }

    private static void mergeSlices() {
        for (int index = 0; index < usedCount; index++) {
            int bits = slices[usedSlots[index]];
            bits = (bits | bits >>> 1) & 0x55555555;
            bits = (bits | bits >>> 1) & 0x33333333;
            bits = (bits | bits >>> 2) & 0x0f0f0f0f;
            bits = (bits | bits >>> 4) & 0x00ff00ff;
            slices[usedSlots[index]] = (bits | bits >>> 8) & 0x0000ffff;
        }
        slice = Integer.SIZE / 2;
        level++;
    }

    /** With no slot left recent, each of this thread's probes has to ask whether it is muted. */
    public static synchronized void mute() {
        drainRecent();
        Thread[] more = Arrays.copyOf(muted, muted.length + 1);
        more[muted.length] = Thread.currentThread();
        muted = more;
        if (muted.length == 1) {
            stepsBeforeMuting = stepsLeft;
            stepsLeft = Integer.MAX_VALUE;
        }
    }

    public static synchronized void unmute() {
        int index = Arrays.asList(muted).indexOf(Thread.currentThread());
        if (index < 0)
            return;
        Thread[] fewer = Arrays.copyOf(muted, muted.length - 1);
        if (index < fewer.length)
            fewer[index] = muted[fewer.length];
        muted = fewer;
        if (muted.length == 0)
            stepsLeft = stepsBeforeMuting;
    }

    /** The other threads that have worked since the last take() may now work on, unasked. */
    static synchronized void abandonWorkers() {
        strays.putAll(workers);
        strays.remove(Thread.currentThread());
    }

    static synchronized boolean hasStrayWork() {
        return hasStrayWork;
    }

    /** All that has run since the last call, as the rows of wire/java_log.h. */
    static synchronized byte[] take() {
        drainRecent();
        ByteBuffer rows = ByteBuffer.allocate(usedCount * ROW_SIZE);
        for (; usedCount > 0; usedCount--) {
            int slot = usedSlots[usedCount - 1];
            rows.putInt(slot).putLong(totals[slot]).putInt(slices[slot]);
            totals[slot] = slices[slot] = 0;
        }
        slice = level = 0;
        stepsLeft = stepsBeforeMuting = FIRST_SLICE_STEPS;
        if (lastWorker != null)
            workers.clear();
        lastWorker = null;
        hasStrayWork = false;
        return rows.array();
    }

    /** The agent calls it before any class that uses that many slots can run. */
    static synchronized void reserve(int count) {
        if (count <= recent.length)
            return;
        int size = count + count / 2;
        recentSlots = Arrays.copyOf(recentSlots, size);
        usedSlots = Arrays.copyOf(usedSlots, size);
        slices = Arrays.copyOf(slices, size);
        totals = Arrays.copyOf(totals, size);
        isRecent = Arrays.copyOf(isRecent, size);
        recent = Arrays.copyOf(recent, size);
    }
}
