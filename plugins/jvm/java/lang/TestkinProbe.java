package java.lang;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;

/**
 * What rewritten classes call. It counts in Java arrays, since a call into the agent would cost ten
 * times as much. backends/jvm/classfile/plan.h says what the slots mean.
 *
 * <p>Probes take no lock, so threads that run one branch at once may lose some of its count, but
 * never the fact that it ran. All else holds this class's lock, and loads no class of a user's.
 */
public final class TestkinProbe {
    private static final int ROW_SIZE = 16;

    private static final int FIRST_SLICE_STEPS = 4;
    private static final int VALUE_LIMIT = 65536;
    private static final int NEAR_LIMIT = 2;
    private static final int GOLDEN_RATIO = 0x9e3779b9;

    static final class Slot {
        boolean isRecent;
        boolean hasRunMuted;
        /* An edge counts here until the slice ends, and then moves to its total. */
        long recent;
        long total;
        int slices;
        /* For the kinds of objects: what it has met, and a class of those that has no shapes. */
        TestkinKinds.Sighting sightings;
        Class<?> plainType;
    }

    /* A slot's number is a constant and no slot is ever replaced, so the JIT compiler works out
     * every address, and drops every check of a bound. */
    private static final int PAGE_BITS = 10;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    private static final int MOST_PAGES = 1 << 15;
    @Stable private static final Slot[][] pages = new Slot[MOST_PAGES][];
    private static int slotCount;

    /* The slots that are recent, and those that have a total. */
    private static int[] recentSlots = new int[0];
    private static int recentCount;
    private static int[] usedSlots = new int[0];
    private static int usedCount;
    private static int sightingCount;

    private static int stepsLeft = FIRST_SLICE_STEPS;
    private static int stepsBeforeMuting;
    private static int slice;
    private static int level;

    /* A thread is here once for each static initialiser that it is in. */
    private static Thread[] muted = new Thread[0];
    /* The edges that only now have first run on such a thread. */
    private static int[] mutedSlots = new int[0];
    private static int mutedCount;

    /* The threads that have run probes, and those that a test gave up waiting for. */
    private static final Map<Thread, Thread> workers = new IdentityHashMap<>();
    private static final Map<Thread, Thread> orphans = new IdentityHashMap<>();
    private static Thread lastWorker;
    private static boolean hasOrphanWork;

    private TestkinProbe() {
    }

    static Slot slot(int number) {
        return pages[number >>> PAGE_BITS][number & PAGE_MASK];
    }

    /* Probes. Until the JIT compiler has done its best, which in a suite is most of the time, it
     * counts every call, inlined or not. So the frequent ones call as little as they can. Forcing
     * them inline gains nothing, and makes frames larger. */

    public static void hit(int number) {
        Slot slot = pages[number >>> PAGE_BITS][number & PAGE_MASK];
        if (slot.isRecent)
            slot.recent++;
        else
            hitFirst(number);
    }

    public static void step() {
        if (--stepsLeft < 0)
            cut();
    }

    public static void enter(int slot) {
        if (--stepsLeft < 0)
            cut();
        hit(slot);
    }

    public static void equal(int left, int right, int slot) {
        if (left == right)
            hit(slot + 1);
        else
            hit(slot);
    }

    public static void less(int left, int right, int slot) {
        if (left < right)
            hit(slot + 1);
        else
            hit(slot);
    }

    public static void greater(int left, int right, int slot) {
        if (left > right)
            hit(slot + 1);
        else
            hit(slot);
    }

    public static void same(Object left, Object right, int slot) {
        if (left == right)
            hit(slot + 1);
        else
            hit(slot);
    }

    public static void icmp(int left, int right, int slot) {
        if (isSmall(left, right))
            mark(slot, hash(left, right), near(left - right));
        else
            lcmp(left, right, slot);
    }

    /** `cases` is as backends/jvm/agent/probes.c makes it. */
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
        if (isSmall(key, 0))
            mark(slot, hash(key, 0), 0);
    }

    @DontInline
    public static int lcmp(long left, long right, int slot) {
        int order = Long.compare(left, right);
        boolean isNear = left - right == order;
        boolean fits = left == (int)left && right == (int)right && isSmall((int)left, (int)right);
        mark(slot, fits ? hash((int)left, (int)right) : 0,
             near(isNear ? order : order * NEAR_LIMIT));
        return order;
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
        if (left instanceof String && right instanceof String)
            mark(slot, hash(left.hashCode(), right.hashCode()),
                 near(left.equals(right) ? 0 : NEAR_LIMIT));
    }

    private static int compareReals(double left, double right, int ifUnordered, int slot) {
        int order = left < right ? -1 : left > right ? 1 : left == right ? 0 : ifUnordered;
        mark(slot, hash(Double.hashCode(left), Double.hashCode(right)), near(order * NEAR_LIMIT));
        return order;
    }

    private static boolean isSmall(int left, int right) {
        return ((left + VALUE_LIMIT | right + VALUE_LIMIT) & -2 * VALUE_LIMIT) == 0;
    }

    /** One of 64 bits. */
    private static long hash(int left, int right) {
        return 1L << ((left + right * GOLDEN_RATIO) * GOLDEN_RATIO >>> 26);
    }

    private static long near(int difference) {
        int above = difference - NEAR_LIMIT;
        int bit = 2 * NEAR_LIMIT + (above & above >> 31); /* a minimum, without a branch */
        return 1L << (bit & ~(bit >> 31));
    }

    private static void mark(int slot, long value, long near) {
        if ((value & ~slot(slot).total | near & ~slot(slot + 1).total) != 0)
            markFirst(slot, value, near);
    }

    /** For the kinds of a number. */
    static void note(int number, int shape) {
        if ((pages[number >>> PAGE_BITS][number & PAGE_MASK].total >>> shape & 1) == 0)
            noteFirst(number, shape);
    }

    @DontInline
    private static void noteFirst(int slot, int shape) {
        if (!isMuted())
            addBits(slot, 1L << shape);
    }

    @DontInline
    private static void hitFirst(int slot) {
        if (!isMuted())
            noteRecent(slot);
        else if (!slot(slot).hasRunMuted)
            noteMuted(slot);
    }

    @DontInline
    private static void markFirst(int slot, long value, long near) {
        if (!isMuted()) {
            addBits(slot, value);
            addBits(slot + 1, near);
        }
    }

    static boolean isMuted() {
        for (Thread thread : muted) {
            if (thread == Thread.currentThread())
                return true;
        }
        return false;
    }

    /* Bookkeeping. The stack may overflow at any call, so none lies between a list and its flag. */

    private static synchronized void noteRecent(int number) {
        Slot slot = slot(number);
        if (!slot.isRecent)
            recentSlots[recentCount++] = number;
        slot.isRecent = true;
        slot.recent++;
        Thread thread = Thread.currentThread();
        if (thread != lastWorker) {
            lastWorker = thread;
            hasOrphanWork |= orphans.containsKey(thread);
            workers.put(thread, thread);
        }
    }

    private static synchronized void noteMuted(int number) {
        Slot slot = slot(number);
        if (!slot.hasRunMuted)
            mutedSlots[mutedCount++] = number;
        slot.hasRunMuted = true;
    }

    private static synchronized void addBits(int number, long bits) {
        Slot slot = slot(number);
        if (slot.total == 0 && bits != 0)
            usedSlots[usedCount++] = number;
        slot.total |= bits;
    }

    static synchronized TestkinKinds.Sighting addSighting(int number, Object key,
                                                          TestkinKinds.Type type) {
        Slot slot = slot(number);
        TestkinKinds.Sighting sighting = new TestkinKinds.Sighting(key, type, slot.sightings);
        addBits(number, 1);
        sightingCount++;
        slot.sightings = sighting;
        return sighting;
    }

    private static void drainRecent() {
        for (; recentCount > 0; recentCount--) {
            int number = recentSlots[recentCount - 1];
            Slot slot = slot(number);
            if (slot.total == 0)
                usedSlots[usedCount++] = number;
            slot.total += slot.recent > 0 ? slot.recent : 1;
            slot.slices |= 1 << slice;
            slot.recent = 0;
            slot.isRecent = false;
        }
    }

    @DontInline
    private static synchronized void cut() {
        if (stepsLeft >= 0)
            return;
        drainRecent();
        if (slice == Integer.SIZE - 1)
            mergeSlices();
        else
            slice++;
        stepsLeft = (int)Math.min((long)FIRST_SLICE_STEPS << level, Integer.MAX_VALUE) - 1;
    }

    private static void mergeSlices() {
        for (int index = 0; index < usedCount; index++) {
            Slot slot = slot(usedSlots[index]);
            int bits = slot.slices;
            bits = (bits | bits >>> 1) & 0x55555555;
            bits = (bits | bits >>> 1) & 0x33333333;
            bits = (bits | bits >>> 2) & 0x0f0f0f0f;
            bits = (bits | bits >>> 4) & 0x00ff00ff;
            slot.slices = (bits | bits >>> 8) & 0x0000ffff;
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

    /** These, and the others that have worked since the last take(), may now work on unasked. */
    static synchronized void abandonWorkers(Iterable<Thread> threads) {
        for (Thread thread : threads)
            orphans.put(thread, thread);
        orphans.putAll(workers);
        orphans.remove(Thread.currentThread());
    }

    static synchronized boolean hasOrphanWork() {
        return hasOrphanWork;
    }

    /** All that has run since the last call, as the rows of backends/jvm/wire/java_log.h. */
    static synchronized byte[] take() {
        drainRecent();
        ByteBuffer rows = ByteBuffer.allocate((usedCount + sightingCount) * ROW_SIZE);
        for (; usedCount > 0; usedCount--) {
            int number = usedSlots[usedCount - 1];
            Slot slot = slot(number);
            if (slot.sightings == null)
                rows.putInt(number).putLong(slot.total).putInt(slot.slices);
            for (; slot.sightings != null; slot.sightings = slot.sightings.earlier) {
                if (slot.sightings.shapes != 0)
                    rows.putInt(number)
                        .putLong(slot.sightings.shapes)
                        .putInt(slot.sightings.type.number);
            }
            slot.total = slot.slices = 0;
            slot.plainType = null;
        }
        slice = level = sightingCount = 0;
        stepsLeft = stepsBeforeMuting = FIRST_SLICE_STEPS;
        if (lastWorker != null)
            workers.clear();
        lastWorker = null;
        hasOrphanWork = false;
        return Arrays.copyOf(rows.array(), rows.position());
    }

    /** Likewise for the edges that ran muted. */
    static synchronized byte[] takeMuted() {
        ByteBuffer rows = ByteBuffer.allocate(mutedCount * ROW_SIZE);
        for (; mutedCount > 0; mutedCount--)
            rows.putInt(mutedSlots[mutedCount - 1]).putLong(1).putInt(0);
        return rows.array();
    }

    /** The agent calls it before any class that uses that many slots can run. */
    static synchronized void reserve(int count) {
        if (count > usedSlots.length) {
            recentSlots = Arrays.copyOf(recentSlots, 2 * count);
            usedSlots = Arrays.copyOf(usedSlots, 2 * count);
            mutedSlots = Arrays.copyOf(mutedSlots, 2 * count);
        }
        for (; slotCount < count; slotCount++) {
            if ((slotCount & PAGE_MASK) == 0)
                pages[slotCount >>> PAGE_BITS] = new Slot[PAGE_MASK + 1];
            pages[slotCount >>> PAGE_BITS][slotCount & PAGE_MASK] = new Slot();
        }
    }
}
