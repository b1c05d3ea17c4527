package java.lang;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jdk.internal.vm.annotation.DontInline;

/**
 * The probes for kinds of value. A kind is a type and a shape, and each shape is a bit. For text it
 * counts from EMPTY, plus the traits. All others are as in backends/plugin/wire/log.h.
 *
 * <p>No method of a value is called if a mock could stand behind it, so sizes come from fields.
 */
public final class TestkinKinds {
    private static final int ANY = 0;
    private static final int FALSE = 1;
    private static final int TRUE = 2;
    private static final int ZERO = 3;
    private static final int ONE = 4;
    private static final int BITS_8 = 5;
    private static final int BITS_32 = 6;
    private static final int BITS_53 = 7;
    private static final int HUGE = 8;
    private static final int INFINITE = 9;
    private static final int NAN = 10;
    private static final int EMPTY = 11;
    private static final int SINGLE = 12;
    private static final int SEVERAL = 13;
    private static final int LETTER = 14;
    private static final int DIGIT = 15;
    private static final int NEGATIVE = 32;

    private static final int BLANK = 8;
    private static final int NOT_ASCII = 16;
    private static final int NOT_PRINTABLE = 32;
    private static final int LONGEST_LOOK = 1024;

    /** In the JDK's collections: the size, or what holds the elements. */
    private static final List<String> SIZE_FIELDS = Arrays.asList(
        "size", "baseCount", "elementCount", "a", "array", "elements", "map", "m", "c", "value");

    /** A class, or a constant of an enum. */
    static final class Type {
        int number;
        boolean hasShapes;
        Field size;
    }

    /** What one slot has met of one type. */
    static final class Sighting {
        final Object key;
        final Type type;
        final Sighting earlier;
        long shapes;
        int latestText;

        Sighting(Object key, Type type, Sighting earlier) {
            this.key = key;
            this.type = type;
            this.earlier = earlier;
        }
    }

    private static final byte[] asciiShapes = new byte[128];
    private static final Map<String, Integer> numbers = new HashMap<>();
    private static final ClassValue<Type> types = new ClassValue<Type>() {
        @Override
        protected Type computeValue(Class<?> type) {
            return describe(type);
        }
    };

    static {
        for (char character = 0; character < asciiShapes.length; character++)
            asciiShapes[character] = (byte)shapeOf(character);
    }

    private TestkinKinds() {
    }

    public static void integer(int value, int slot) {
        TestkinProbe.note(slot, value >>> 8 != 0 ? shapeOf(value)
                                : value > 1      ? BITS_8
                                                 : ZERO + value);
    }

    public static void integer(long value, int slot) {
        TestkinProbe.note(slot, shapeOf(value));
    }

    public static void character(int value, int slot) {
        TestkinProbe.note(slot, value >>> 7 == 0 ? asciiShapes[value] : shapeOf((char)value));
    }

    public static void real(float value, int slot) {
        TestkinProbe.note(slot, shapeOf(value));
    }

    public static void real(double value, int slot) {
        TestkinProbe.note(slot, shapeOf(value));
    }

    public static void object(Object value, int slot) {
        if ((value == null ? Void.class : value.getClass()) != TestkinProbe.slot(slot).plainType)
            look(value, slot);
    }

    @DontInline
    private static void look(Object value, int number) {
        TestkinProbe.Slot slot = TestkinProbe.slot(number);
        Object key = value == null ? Void.class : value instanceof Enum ? value : value.getClass();
        Sighting sighting = slot.sightings;
        while (sighting != null && sighting.key != key)
            sighting = sighting.earlier;
        if (sighting == null && TestkinProbe.isMuted())
            return;
        if (sighting == null)
            sighting = TestkinProbe.addSighting(number, key, typeOf(key));
        if (sighting.type.hasShapes) {
            addShape(sighting, value);
            return;
        }
        sighting.shapes = 1L << ANY;
        if (key != value)
            slot.plainType = (Class<?>)key;
    }

    /** One long text is often passed on for each of its characters. */
    private static void addShape(Sighting sighting, Object value) {
        int text = value instanceof String ? value.hashCode() : 0;
        if (text != 0 && text == sighting.latestText)
            return;
        long bit = 1L << shapeOf(value, sighting.type);
        if ((sighting.shapes & bit) == 0 && TestkinProbe.isMuted())
            return;
        sighting.shapes |= bit;
        sighting.latestText = text;
    }

    private static int shapeOf(Object value, Type type) {
        if (value instanceof String)
            return shapeOf((String)value);
        if (value instanceof Character)
            return shapeOf(((Character)value).charValue());
        if (value instanceof Boolean)
            return (Boolean)value ? TRUE : FALSE;
        if (value instanceof Double || value instanceof Float)
            return shapeOf(((Number)value).doubleValue());
        if (value instanceof Number)
            return shapeOf(((Number)value).longValue());
        long size = sizeOf(value, type);
        return size < 0 ? ANY : EMPTY + (int)Math.min(size, 2);
    }

    private static int shapeOf(long value) {
        long size = Math.abs(value);
        int shape = size >>> 53 != 0   ? HUGE
                    : size >>> 32 != 0 ? BITS_53
                    : size >>> 8 != 0  ? BITS_32
                    : size > 1         ? BITS_8
                    : size == 1        ? ONE
                                       : ZERO;
        return value < 0 ? NEGATIVE | shape : shape;
    }

    private static int shapeOf(double value) {
        int shape = Double.isNaN(value) ? NAN : Double.isInfinite(value) ? INFINITE : ANY;
        return value == 0 ? ZERO : value < 0 ? NEGATIVE | shape : shape;
    }

    private static int traitsOf(char character) {
        return (Character.isWhitespace(character) ? BLANK : 0) |
            (character >= asciiShapes.length ? NOT_ASCII : 0) |
            (Character.isISOControl(character) ? NOT_PRINTABLE : 0);
    }

    private static int shapeOf(char character) {
        int shape = Character.isLetter(character)  ? LETTER
                    : Character.isDigit(character) ? DIGIT
                                                   : SINGLE;
        return shape - EMPTY | traitsOf(character);
    }

    private static int shapeOf(String text) {
        if (text.length() < 2)
            return text.isEmpty() ? 0 : shapeOf(text.charAt(0));
        int ofAll = BLANK;
        int ofAny = 0;
        for (int index = Math.min(text.length(), LONGEST_LOOK); index-- > 0;) {
            char character = text.charAt(index);
            int traits = character >>> 7 == 0 ? asciiShapes[character] : traitsOf(character);
            ofAll &= traits;
            ofAny |= traits;
        }
        return SEVERAL - EMPTY | ofAll | ofAny & (NOT_ASCII | NOT_PRINTABLE);
    }

    /** Negative if it is not known. */
    private static long sizeOf(Object value, Type type) {
        if (type.size == null)
            return value.getClass().isArray() ? Array.getLength(value) : -1;
        try {
            if (type.size.getType().isPrimitive())
                return type.size.getLong(value);
            Object inner = type.size.get(value);
            if (inner == null || value instanceof Optional)
                return inner == null ? 0 : 1;
            return sizeOf(inner, types.get(inner.getClass()));
        } catch (IllegalAccessException refused) {
            return -1;
        }
    }

    /** Null if there is none, or a security manager forbids it. */
    private static Field findField(Class<?> type, List<String> names) {
        try {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && names.contains(field.getName())) {
                    field.setAccessible(true);
                    return field;
                }
            }
            return type.getSuperclass() == null ? null : findField(type.getSuperclass(), names);
        } catch (SecurityException refused) {
            return null;
        }
    }

    /** The name of a class that is made as the JVM runs differs from run to run. */
    private static String nameOf(Class<?> type) {
        String name = type.getName();
        if (name.contains("$$Lambda"))
            return "a lambda";
        if (!Proxy.isProxyClass(type) && !name.contains("$$") && !name.contains("$MockitoMock$") &&
            !name.contains("$HibernateProxy") && !name.contains("$ByteBuddy$"))
            return type == Void.class ? "null" : name;
        Class<?> base = type.getSuperclass();
        boolean isBare = base == Object.class || base == Proxy.class;
        return isBare && type.getInterfaces().length > 0 ? type.getInterfaces()[0].getName()
                                                         : nameOf(base);
    }

    private static Type describe(Class<?> type) {
        Type described = named(nameOf(type));
        boolean isBuiltIn = type.getClassLoader() == null;
        boolean holdsElements = Collection.class.isAssignableFrom(type) ||
                                Map.class.isAssignableFrom(type) || type == Optional.class;
        /* That one's array says nothing of its size. */
        if (isBuiltIn && holdsElements && type != ArrayDeque.class)
            described.size = findField(type, SIZE_FIELDS);
        described.hasShapes =
            described.size != null || type.isArray() || type == String.class ||
            type == Character.class || type == Boolean.class ||
            type.getSuperclass() == Number.class && type.getName().startsWith("java.lang.");
        return described;
    }

    private static Type typeOf(Object key) {
        if (key instanceof Class)
            return types.get((Class<?>)key);
        Class<?> own = key.getClass();
        Class<?> type = own.getSuperclass() == Enum.class ? own : own.getSuperclass();
        try {
            return named(type.getName() + "#" +
                         findField(Enum.class, Arrays.asList("name")).get(key));
        } catch (IllegalAccessException | RuntimeException refused) {
            return types.get(own);
        }
    }

    private static synchronized Type named(String name) {
        if (!numbers.containsKey(name)) {
            TestkinAgent.send(TestkinAgent.TYPE, name);
            numbers.put(name, numbers.size() + 1);
        }
        Type type = new Type();
        type.number = numbers.get(name);
        return type;
    }
}
