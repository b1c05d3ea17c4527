package java.lang;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The values of some fields and arrays, and of all that those lead to through the project's own
 * objects and the JDK's plain containers. It does not look into other objects, since a part of what
 * they are may lie where it cannot be put back: in a thread, a file or a cleaner.
 */
final class TestkinSnapshot {
    private static final List<Class<?>> PLAIN_CLASSES = Arrays.asList(
        AbstractStringBuilder.class, BitSet.class, ByteArrayOutputStream.class, Calendar.class,
        CharArrayWriter.class, Date.class, Optional.class, Random.class, StringWriter.class);

    /** A field that can change, or with no field a whole array. */
    static final class Cell {
        final Object owner;
        final Field field;
        final Object saved;

        Cell(Object owner, Field field) {
            this.owner = owner;
            this.field = field;
            if (field != null) {
                saved = read(field, owner);
                return;
            }
            saved = Array.newInstance(owner.getClass().getComponentType(), Array.getLength(owner));
            System.arraycopy(owner, 0, saved, 0, Array.getLength(owner));
        }

        boolean hasChanged() {
            if (field != null)
                return field.getType().isPrimitive() ? !saved.equals(read(field, owner))
                                                     : saved != read(field, owner);
            if (!(owner instanceof Object[]))
                return !Objects.deepEquals(saved, owner);
            Object[] old = (Object[])saved;
            Object[] now = (Object[])owner;
            int index = 0;
            while (index < old.length && old[index] == now[index])
                index++;
            return index < old.length;
        }

        void restore() throws IllegalAccessException {
            if (field == null)
                System.arraycopy(saved, 0, owner, 0, Array.getLength(owner));
            else
                field.set(owner, saved);
        }
    }

    private static final Map<Class<?>, List<Field>> fieldsByClass = new IdentityHashMap<>();

    private final List<Cell> cells = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ArrayDeque<Object> waiting = new ArrayDeque<>();
    /** It leaves out what that one has; or null. */
    private final TestkinSnapshot base;

    TestkinSnapshot(TestkinSnapshot base) {
        this.base = base;
    }

    /** A class whose initialiser has failed has no values. */
    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException | LinkageError unusable) {
            return field;
        }
    }

    private static boolean isContainer(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return type != WeakHashMap.class &&
            (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type) ||
             outer != null && isContainer(outer));
    }

    private static boolean isPlain(Class<?> type) {
        if (type.getName().contains("$$Lambda") || TestkinAgent.isOwn(type))
            return true;
        return type.getClassLoader() == null &&
            (PLAIN_CLASSES.contains(type) || isContainer(type) ||
             type.getName().startsWith("java.util.concurrent.atomic."));
    }

    /** There are none to be had if the type of one is missing. */
    static List<Field> declaredFields(Class<?> type, boolean areStatic) {
        List<Field> fields = new ArrayList<>();
        try {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) == areStatic) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        } catch (LinkageError missing) {
            fields.clear();
        }
        return fields;
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = fieldsByClass.get(type);
        if (fields != null)
            return fields;
        fields = new ArrayList<>();
        /* Of these, an ancestor's fields are only a part. */
        boolean isForeign = type.getClassLoader() == null && !isPlain(type) &&
                            !PLAIN_CLASSES.contains(type.getSuperclass());
        for (Class<?> each = type; each != null && !isForeign; each = each.getSuperclass()) {
            if (isPlain(each))
                fields.addAll(declaredFields(each, false));
        }
        fieldsByClass.put(type, fields);
        return fields;
    }

    private void reach(Object value) {
        if (value != null &&
            (value.getClass().isArray() || !fieldsOf(value.getClass()).isEmpty()) &&
            (base == null || !base.seen.contains(value)) && seen.add(value))
            waiting.add(value);
    }

    private void take(Object owner, Field field) {
        if (field == null || !Modifier.isFinal(field.getModifiers()))
            cells.add(new Cell(owner, field));
        if (field != null)
            reach(read(field, owner));
        else if (owner instanceof Object[])
            Arrays.asList((Object[])owner).forEach(this::reach);
    }

    private void takeWaiting() {
        for (Object object; (object = waiting.poll()) != null;) {
            if (object.getClass().isArray())
                take(object, null);
            for (Field field : fieldsOf(object.getClass()))
                take(object, field);
        }
    }

    /** A static field has no owner. */
    void add(Object owner, Field field) {
        take(owner, field);
        takeWaiting();
    }

    void add(Object object) {
        reach(object);
        takeWaiting();
    }

    List<Cell> changedCells() {
        List<Cell> changed = new ArrayList<>();
        for (Cell cell : cells) {
            if (cell.hasChanged())
                changed.add(cell);
        }
        return changed;
    }

    /** Takes the present values of these cells for the saved ones. */
    void renew(Set<Cell> changed) {
        cells.removeAll(changed);
        for (Cell cell : changed)
            add(cell.owner, cell.field);
    }
}
