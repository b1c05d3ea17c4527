package java.lang;

import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * The solved inputs of one run, as backends/jvm/wire/java_trace.h spells them, and putting them in
 * place.
 */
final class TestkinAssignments {
    static final int NULL = 0;
    static final int NUMBER = 1;
    static final int TEXT = 2;

    enum Place { PARAMETER, ANSWER, FIELD, ELEMENT }

    static final class Assignment {
        int kind;
        long number;
        String text;
        String owner;
        String field;
        String type;
        String elementType;
    }

    /* Whether their run was ended by force. */
    volatile boolean hasStopped;
    private final Map<Long, Assignment> byOccasion = new HashMap<>();
    /* Only of the sites that have assignments. */
    private final Map<Integer, Integer> visits = new HashMap<>();
    /* A holder, a Field or an index, and what was there. The latest comes first. */
    private final Deque<Object[]> changes = new ArrayDeque<>();

    TestkinAssignments(DataInputStream input) throws IOException {
        for (int count = input.readInt(); count > 0; count--) {
            long occasion = input.readLong();
            Assignment assignment = new Assignment();
            assignment.kind = input.readByte();
            assignment.number = input.readLong();
            char[] text = new char[input.readInt()];
            for (int index = 0; index < text.length; index++)
                text[index] = input.readChar();
            assignment.text = new String(text);
            assignment.owner = readString(input).replace('/', '.');
            assignment.field = readString(input);
            assignment.type = readString(input).replace('/', '.');
            assignment.elementType = readString(input).replace('/', '.');
            byOccasion.put(occasion, assignment);
            visits.put((int)(occasion >>> 32), 0);
        }
    }

    static String readString(DataInputStream input) throws IOException {
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    boolean isEmpty() {
        return byOccasion.isEmpty();
    }

    void restart() {
        for (Map.Entry<Integer, Integer> entry : visits.entrySet())
            entry.setValue(0);
    }

    /** Counts a visit of the site. Null if nothing is assigned to this one. */
    Assignment due(int site) {
        Integer earlier = visits.get(site);
        if (earlier == null)
            return null;
        visits.put(site, earlier + 1);
        return byOccasion.get((long)site << 32 | earlier);
    }

    /** `where` is the parameter's class, the mock's Method, the field's holder, or the array. */
    Object apply(Assignment due, Object old, Place place, Object where, int index)
        throws ReflectiveOperationException {
        if (place == Place.PARAMETER)
            return TestkinMaker.make(due, old, (Type)where);
        if (place == Place.ANSWER)
            return TestkinMaker.make(due, old, ((Method)where).getGenericReturnType());
        Field field = place == Place.FIELD ? find(where.getClass(), due) : null;
        Object was = field == null ? Array.get(where, index) : field.get(where);
        Type type = field == null ? where.getClass().getComponentType() : field.getGenericType();
        Object key = field == null ? (Object)index : field;
        set(where, key, TestkinMaker.make(due, was, type));
        changes.push(new Object[] {where, key, was});
        return old;
    }

    /** An object may outlive the run. */
    void undo() throws ReflectiveOperationException {
        for (Object[] change : changes)
            set(change[0], change[1], change[2]);
    }

    /** A field of the class that the instruction names hides those of its subclasses. */
    private static Field find(Class<?> holder, Assignment due) throws NoSuchFieldException {
        Class<?> owner = holder;
        while (owner != null && !owner.getName().equals(due.owner))
            owner = owner.getSuperclass();
        for (; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(due.field) && !Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(due.field);
    }

    /** Reflection will not set the fields of a record, but Unsafe will. */
    private static void set(Object holder, Object key, Object value)
        throws ReflectiveOperationException {
        if (key instanceof Integer) {
            Array.set(holder, (Integer)key, value);
            return;
        }
        Field field = (Field)key;
        if (!holder.getClass().getSuperclass().getName().equals("java.lang.Record")) {
            field.set(holder, value);
            return;
        }
        Class<?> type = field.getType().isPrimitive() ? field.getType() : Object.class;
        String name = type == Object.class ? "reference" : type.getName();
        if (type == Object.class)
            field.getType().cast(value);
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Object instance = unsafe.getMethod("getUnsafe").invoke(null);
        Object offset = unsafe.getMethod("objectFieldOffset", Field.class).invoke(instance, field);
        String setter = "put" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        unsafe.getMethod(setter, Object.class, long.class, type)
            .invoke(instance, holder, offset, value);
    }
}
