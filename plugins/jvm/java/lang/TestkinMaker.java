package java.lang;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Makes the value that an assignment asks for. It only makes data: a library's object might be a
 * real client of some service.
 */
final class TestkinMaker {
    private static final int DEEPEST_CONSTRUCTOR = 3;
    private static final String RESPONSE = "org.springframework.http.ResponseEntity";

    private TestkinMaker() {
    }

    /** Of each kind of plain value, one that most code accepts: the text is also a number. */
    private static Object[] samples() {
        Instant now = Instant.ofEpochSecond(1000000000);
        return new Object[] {new Object(),      "1",
                             new UUID(1, 1),    BigDecimal.ONE,
                             BigInteger.ONE,    now,
                             Date.from(now),    Duration.ofSeconds(1),
                             LocalTime.NOON,    LocalDate.of(2001, 9, 9),
                             new ArrayList<>(), new LinkedHashSet<>(),
                             new TreeSet<>(),   new LinkedHashMap<>(),
                             new TreeMap<>(),   new LinkedList<>(),
                             Optional.empty(),  LocalDateTime.of(2001, 9, 9, 12, 0)};
    }

    static Object make(TestkinAssignments.Assignment due, Object old, Type declared)
        throws ReflectiveOperationException {
        Class<?> type = narrow(declared, due.type);
        if (due.kind == TestkinAssignments.NULL)
            return null;
        if (due.kind == TestkinAssignments.TEXT)
            return type.cast(due.text);
        if (due.kind == TestkinAssignments.NUMBER) {
            Class<?> own = old instanceof Enum ? ((Enum<?>)old).getDeclaringClass() : null;
            return number(own != null ? own : old != null ? old.getClass() : type, due.number);
        }
        Object whole = old != null ? old : create(type, 0);
        return due.number < 0 ? whole : resize(whole, type, declared, due);
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType)
            return classOf(((ParameterizedType)type).getRawType());
        if (type instanceof TypeVariable)
            return classOf(((TypeVariable<?>)type).getBounds()[0]);
        if (type instanceof WildcardType)
            return classOf(((WildcardType)type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType)
            return Array.newInstance(classOf(((GenericArrayType)type).getGenericComponentType()), 0)
                .getClass();
        return MethodType.methodType((Class<?>)type).wrap().returnType();
    }

    /** What the code casts it to, if that says more than its declaration. */
    private static Class<?> narrow(Type declared, String cast) throws ClassNotFoundException {
        Class<?> type = classOf(declared);
        Class<?> other =
            cast.isEmpty() ? type : Class.forName(cast, false, ClassLoader.getSystemClassLoader());
        return type.isAssignableFrom(other) ? other : type;
    }

    /** Null if that is no kind of number. */
    private static Object numberOrNull(Class<?> type, long bits) {
        if (type.isEnum())
            return type.getEnumConstants()[(int)bits];
        Object[] boxes = {(int)bits,
                          bits,
                          (short)bits,
                          (byte)bits,
                          (char)bits,
                          bits != 0,
                          Float.intBitsToFloat((int)bits),
                          Double.longBitsToDouble(bits)};
        for (Object box : boxes) {
            if (type.isInstance(box) && type != Object.class)
                return box;
        }
        return null;
    }

    private static Object number(Class<?> type, long bits) throws InstantiationException {
        Object number = type == Date.class ? new Date(bits) : numberOrNull(type, bits);
        if (number == null)
            throw new InstantiationException(type.getName());
        return number;
    }

    private static Object create(Class<?> type, int depth) throws ReflectiveOperationException {
        for (Object sample : samples()) {
            if (type.isInstance(sample))
                return sample;
        }
        Object zero = numberOrNull(type, 0);
        if (zero != null)
            return zero;
        if (type.isArray())
            return Array.newInstance(type.getComponentType(), 0);
        if (type.getName().equals(RESPONSE))
            return type.getMethod("ok", Object.class).invoke(null, (Object)null);
        if (Modifier.isAbstract(type.getModifiers()) || depth == DEEPEST_CONSTRUCTOR ||
            !TestkinAgent.isOwn(type))
            throw new InstantiationException(type.getName());
        return construct(type, depth);
    }

    /** By the constructor that asks for least. */
    private static Object construct(Class<?> type, int depth) throws ReflectiveOperationException {
        Constructor<?> chosen = null;
        for (Constructor<?> each : type.getDeclaredConstructors()) {
            int more = chosen == null ? -1 : each.getParameterCount() - chosen.getParameterCount();
            if (more < 0 || more == 0 && each.toString().compareTo(chosen.toString()) < 0)
                chosen = each;
        }
        Class<?>[] types = chosen.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int index = 0; index < types.length; index++)
            arguments[index] = createOrNull(classOf(types[index]), depth + 1);
        chosen.setAccessible(true);
        return chosen.newInstance(arguments);
    }

    private static Object createOrNull(Class<?> type, int depth) {
        try {
            return create(type, depth);
        } catch (ReflectiveOperationException problem) {
            return null;
        }
    }

    /** `position` counts the type's arguments from its last. */
    private static Object element(Type declared, int position, String cast)
        throws ReflectiveOperationException {
        Type[] arguments = declared instanceof ParameterizedType
                               ? ((ParameterizedType)declared).getActualTypeArguments()
                               : new Type[0];
        int index = arguments.length - 1 - position;
        return create(narrow(index < 0 ? Object.class : arguments[index], cast), 0);
    }

    /** A copy, with the first of its elements or with a new one. */
    @SuppressWarnings("unchecked")
    private static Object resize(Object old, Class<?> type, Type declared,
                                 TestkinAssignments.Assignment due)
        throws ReflectiveOperationException {
        int size = (int)due.number;
        if (old.getClass().isArray()) {
            Object copy = Array.newInstance(old.getClass().getComponentType(), size);
            System.arraycopy(old, 0, copy, 0, Math.min(size, Array.getLength(old)));
            return copy;
        }
        if (size == TestkinTraceBuffer.sizeOf(old))
            return old;
        if (old instanceof Optional)
            return size == 0 ? Optional.empty()
                             : Optional.of(element(declared, 0, due.elementType));
        Object copy = null;
        for (Object sample : samples()) {
            boolean isAlike = old instanceof Map   ? sample instanceof Map
                              : old instanceof Set ? sample instanceof Set
                                                   : sample instanceof List;
            if (copy == null && isAlike && type.isInstance(sample))
                copy = sample;
        }
        if (copy == null)
            throw new InstantiationException(type.getName());
        if (size > 0 && old instanceof Map) {
            Map<Object, Object> map = (Map<Object, Object>)old;
            Object key = map.isEmpty() ? element(declared, 1, "") : map.keySet().iterator().next();
            ((Map<Object, Object>)copy)
                .put(key, map.isEmpty() ? element(declared, 0, "") : map.get(key));
        } else if (size > 0) {
            Collection<?> all = (Collection<?>)old;
            ((Collection<Object>)copy)
                .add(all.isEmpty() ? element(declared, 0, due.elementType) : all.iterator().next());
        }
        return copy;
    }
}
