package java.lang;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The bytes of one trace, and the objects that it has met. The stack may overflow at any call, so
 * an event only counts once it is whole.
 */
final class TestkinTraceBuffer {
    private static final int OBJECT = 7;
    private static final int EVENT_SIZE = 13;
    private static final int LONGEST_TEXT = 1024;
    private static final int MOST_ELEMENTS = 64;

    private static final int OTHER = 0;
    private static final int STRING = 1;
    private static final int NUMBER = 2;
    private static final int ENUM = 3;
    private static final int NAMED = 4;
    private static final int ARRAY = 5;
    private static final int COLLECTION = 6;

    /** A trace must keep no object alive. */
    static final class Known extends WeakReference<Object> {
        final int number;
        final Known next;

        Known(Object object, int number, Known next) {
            super(object);
            this.number = number;
            this.next = next;
        }
    }

    int eventCount;
    private final boolean tellsSizes;
    /* By identity hash. */
    private final Map<Integer, Known> numbers = new HashMap<>();
    private int objectCount;
    private ByteBuffer bytes = ByteBuffer.allocate(4096);
    private int size;

    /** Asking for a size may run a user's code, which a plain recording must not do. */
    TestkinTraceBuffer(boolean tellsSizes) {
        this.tellsSizes = tellsSizes;
    }

    byte[] bytes() {
        int whole = size;
        return Arrays.copyOf(bytes.array(), whole);
    }

    private void start(int kind, int site, long value, int more) {
        if (size + EVENT_SIZE + more > bytes.capacity())
            bytes = ByteBuffer.wrap(Arrays.copyOf(bytes.array(), 2 * (size + EVENT_SIZE + more)));
        bytes.position(size);
        bytes.put((byte)kind).putInt(site).putLong(value);
    }

    void add(int kind, int site, long value) {
        start(kind, site, value, 0);
        size = bytes.position();
        eventCount++;
    }

    int numberOf(Object object) {
        if (object == null)
            return 0;
        Integer hash = System.identityHashCode(object);
        Known known = numbers.get(hash);
        while (known != null && known.get() != object)
            known = known.next;
        int number = known == null ? objectCount + 1 : known.number;
        try {
            int count = tellsSizes ? sizeOf(object) : -1;
            if (count >= 0)
                write(object, number, COLLECTION, 0, count, "");
            else if (known == null || object instanceof Date)
                describe(object, number);
        } catch (TestkinTrace.Stop isMock) {
            write(object, number, OTHER, 0, 0, "");
        }
        if (known == null) {
            numbers.put(hash, new Known(object, number, numbers.get(hash)));
            objectCount++;
        }
        return number;
    }

    /** Negative unless it is a collection of the JDK's. */
    static int sizeOf(Object object) {
        if (object instanceof Optional)
            return ((Optional<?>)object).isPresent() ? 1 : 0;
        if (object == null || object.getClass().getClassLoader() != null)
            return -1;
        try {
            if (object instanceof Map)
                return ((Map<?, ?>)object).size();
            return object instanceof Collection ? ((Collection<?>)object).size() : -1;
        } catch (RuntimeException changed) {
            return -1;
        }
    }

    private static boolean isNumber(Class<?> type) {
        return type == Date.class || type == Boolean.class || type == Character.class ||
            type.getSuperclass() == Number.class && type.getName().startsWith("java.lang.");
    }

    private static long bitsOf(Object box) {
        if (box instanceof Boolean)
            return (Boolean)box ? 1 : 0;
        if (box instanceof Character)
            return (Character)box;
        if (box instanceof Float)
            return Float.floatToRawIntBits((Float)box);
        if (box instanceof Double)
            return Double.doubleToRawLongBits((Double)box);
        return box instanceof Date ? ((Date)box).getTime() : ((Number)box).longValue();
    }

    /** Texts that differ only beyond the cut must still differ. */
    private static String shorten(String text) {
        String ending = "...#" + Integer.toHexString(text.hashCode());
        return text.substring(0, LONGEST_TEXT - ending.length()) + ending;
    }

    private void describe(Object object, int number) {
        Class<?> type = object.getClass();
        if (type == String.class) {
            String text = (String)object;
            boolean isLong = text.length() > LONGEST_TEXT;
            write(object, number, isLong ? NAMED : STRING, 0, 0, isLong ? shorten(text) : text);
        } else if (isNumber(type)) {
            write(object, number, NUMBER, bitsOf(object), 0, "");
        } else if (object instanceof Enum) {
            Enum<?> constant = (Enum<?>)object;
            Object[] all = tellsSizes ? constant.getDeclaringClass().getEnumConstants() : null;
            write(object, number, ENUM, constant.ordinal(), all == null ? 0 : all.length,
                  constant.getDeclaringClass().getName().replace('.', '/') + "." + constant.name());
        } else if (type.isArray()) {
            write(object, number, ARRAY, 0, Array.getLength(object), "");
        } else if (type == Class.class) {
            write(object, number, NAMED, 0, 0, ((Class<?>)object).getName() + ".class");
        } else if (type == java.net.URI.class) {
            write(object, number, NAMED, 0, 0, object.toString());
        } else {
            write(object, number, OTHER, object instanceof AssertionError ? 1 : 0, 0, "");
        }
    }

    private void write(Object object, int number, int form, long value, int count, String text) {
        Class<?> type = form == ENUM ? ((Enum<?>)object).getDeclaringClass() : object.getClass();
        byte[] name = type.getName().getBytes(StandardCharsets.UTF_8);
        int length = Math.min(text.length(), LONGEST_TEXT);
        boolean hasElements =
            form == ARRAY && type.getComponentType().isPrimitive() && count <= MOST_ELEMENTS;
        int elements = hasElements ? count : 0;
        start(OBJECT, number, value,
              1 + 4 * Integer.BYTES + name.length + Character.BYTES * length +
                  Long.BYTES * elements);
        bytes.put((byte)form).putInt(count).putInt(name.length).put(name).putInt(length);
        for (int index = 0; index < length; index++)
            bytes.putChar(text.charAt(index));
        bytes.putInt(elements);
        for (int index = 0; index < elements; index++)
            bytes.putLong(bitsOf(Array.get(object, index)));
        size = bytes.position();
    }
}
