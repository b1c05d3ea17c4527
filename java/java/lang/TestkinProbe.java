package java.lang;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Arrays;

/**
 * What rewritten classes call. It counts in Java arrays, since a call into the agent would cost ten
 * times as much. classfile/plan.h says what the slots mean, and wire/java_log.h what is written.
 *
 * <p>Probes take no lock, so threads that run one branch at once may lose some of its count, but
 * never the fact that it ran. All else holds the lock of this class, and loads no class of a user's.
 */
public final class TestkinProbe {
    private static final int START = 4;
    private static final int END = 5;
    private static final int EPILOGUE = 6;
    private static final int REST = 7;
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

    private static int mutedDepth;
    private static int openTests;
    private static boolean hasOverlap;
    private static boolean isPreparing;

    private TestkinProbe() {}

    private static native void write(int kind, byte[] bytes, int size);

    /* Probes */

    public static void hit(int slot) {
        recent[slot]++;
        if (!isRecent[slot])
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
        if ((totals[slot] & bit) == 0 && mutedDepth == 0)
            addBit(slot, bit);
    }

    /* Bookkeeping. Each list grows before its flag is set, in case the stack overflows between. */

    private static synchronized void noteRecent(int slot) {
        if (!isRecent[slot])
            recentSlots[recentCount++] = slot;
        isRecent[slot] = true;
    }

    private static synchronized void addBit(int slot, long bit) {
        if (totals[slot] == 0)
            usedSlots[usedCount++] = slot;
        totals[slot] |= bit;
    }

    /** What ran in a static initialiser is dropped. */
    private static void drainRecent() {
        while (recentCount > 0) {
            int slot = recentSlots[--recentCount];
            if (mutedDepth == 0) {
                if (totals[slot] == 0)
                    usedSlots[usedCount++] = slot;
                totals[slot] += recent[slot] > 0 ? recent[slot] : 1;
                slices[slot] |= 1 << slice;
            }
            recent[slot] = 0;
            isRecent[slot] = false;
        }
    }

    private static synchronized void cut() {
        if (stepsLeft >= 0)
            return;
        drainRecent();
        if (mutedDepth == 0 && slice == Integer.SIZE - 1)
            mergeSlices();
        else if (mutedDepth == 0)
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

    public static synchronized void mute() {
        drainRecent();
        if (mutedDepth++ == 0) {
            stepsBeforeMuting = stepsLeft;
            stepsLeft = Integer.MAX_VALUE;
        }
    }

    public static synchronized void unmute() {
        if (mutedDepth == 0)
            return;
        drainRecent();
        if (--mutedDepth == 0)
            stepsLeft = stepsBeforeMuting;
    }

    /** An initialiser that throws never says that it has ended. */
    private static void forget() {
        drainRecent();
        for (; usedCount > 0; usedCount--) {
            totals[usedSlots[usedCount - 1]] = 0;
            slices[usedSlots[usedCount - 1]] = 0;
        }
        mutedDepth = slice = level = 0;
        stepsLeft = FIRST_SLICE_STEPS;
        isPreparing = false;
    }

    /* Boundaries */

    /** What runs from here on belongs to the next test: its instance is being made, or set up. */
    public static synchronized void prepare() {
        if (openTests == 0 && !isPreparing && mutedDepth == 0) {
            forget();
            isPreparing = true;
        }
    }

    /** What has run since the last test belongs to none. */
    static synchronized void pass() {
        if (openTests == 0)
            forget();
    }

    static synchronized void begin(String name) {
        if (openTests == 0 && (!isPreparing || mutedDepth > 0))
            forget();
        hasOverlap = openTests++ > 0;
        send(START, false, -1, name);
    }

    static synchronized void end(String name, String outcome, String message, long nanoseconds) {
        String gap = hasOverlap ? "it ran at the same time as another test of its JVM"
            : mutedDepth > 0    ? "a static initialiser threw, or was still running at its end"
                                : "";
        send(END, true, nanoseconds, name, outcome, message, gap);
        if (--openTests == 0)
            forget();
    }

    /** For a test that never started. */
    static synchronized void report(String name, String outcome, String message) {
        send(END, false, 0, name, outcome, message, "");
    }

    static synchronized void endEpilogue() {
        if (openTests == 0) {
            send(EPILOGUE, true, -1);
            forget();
        }
    }

    private static void send(int kind, boolean hasRows, long nanoseconds, String... texts) {
        drainRecent();
        byte[][] encoded = new byte[texts.length][];
        int size = Long.BYTES + (hasRows ? usedCount * ROW_SIZE : 0);
        for (int index = 0; index < texts.length; index++) {
            encoded[index] = texts[index].getBytes(StandardCharsets.UTF_8);
            size += Integer.BYTES + encoded[index].length;
        }
        ByteBuffer record = ByteBuffer.allocate(size);
        for (byte[] text : encoded)
            record.putInt(text.length).put(text);
        if (nanoseconds >= 0)
            record.putLong(nanoseconds);
        for (int index = 0; hasRows && index < usedCount; index++) {
            int slot = usedSlots[index];
            record.putInt(slot).putLong(totals[slot]).putInt(slices[slot]);
        }
        write(kind, record.array(), record.position());
    }

    /* For the agent */

    /** The array that probes check first is replaced last. */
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

    static String locate(ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        return source == null || source.getLocation() == null ? null : source.getLocation().getPath();
    }

    static synchronized void finish() {
        drainRecent();
        if (openTests == 0 && usedCount > 0)
            send(REST, true, -1);
    }
}
