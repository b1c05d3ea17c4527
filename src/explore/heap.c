/* Objects, and telling when two values are one. */
#include "explore/machine.h"

TkObject *tk_object_new(TkMachine *machine, const char *class_name) {
    TkObject *object = TK_ARENA_NEW(machine->scratch, TkObject, 1);
    object->class_name = class_name;
    return object;
}

static TkUnits read_units(TkMachine *machine, TkCursor *events) {
    TkCursor bytes = tk_cursor_take(events, 2 * tk_cursor_number(events, 4));
    guint length = tk_cursor_left(&bytes) / 2;
    gunichar2 *units = length > 0 ? TK_ARENA_NEW(machine->arena, gunichar2, length) : NULL;
    for (guint index = 0; index < length; index++)
        units[index] = tk_cursor_number(&bytes, 2);
    return (TkUnits){units, length};
}

void tk_object_describe(TkMachine *machine, guint32 number, guint64 bits, TkCursor *events) {
    if (number == machine->objects->len)
        g_ptr_array_add(machine->objects, tk_object_new(machine, NULL));
    machine->is_lost |= number == 0 || number >= machine->objects->len;
    if (machine->is_lost)
        return;
    TkObject *object = machine->objects->pdata[number];
    object->number = number;
    object->form = tk_cursor_number(events, 1);
    object->size = tk_cursor_number(events, 4);
    TkCursor dotted = tk_cursor_take(events, tk_cursor_number(events, 4));
    g_autofree char *name = g_strdup(tk_intern(dotted));
    object->class_name = tk_intern_text(g_strdelimit(name, ".", '/'));
    object->text = read_units(machine, events);
    object->elements = tk_cursor_take(events, sizeof(guint64) * tk_cursor_number(events, 4));
    object->bits = tk_bits_of_sort(tk_object_sort(object), bits);
}

TkObject *tk_object_of(TkDatum datum) {
    return datum.object && datum.object->same ? datum.object->same : datum.object;
}

char *tk_object_class(const TkObject *object) {
    char *name = g_strdup(object->class_name ? object->class_name : "java/lang/Object");
    static const char *const endings[] = {"$$", "$MockitoMock$"};
    for (gsize index = 0; index < G_N_ELEMENTS(endings); index++) {
        char *ending = strstr(name, endings[index]);
        if (ending)
            *ending = '\0';
    }
    return name;
}

char tk_object_sort(const TkObject *object) {
    if (!object || object->form == TK_FORM_STRING)
        return object ? TK_SORT_TEXT : 0;
    if (object->form != TK_FORM_NUMBER)
        return object->form == TK_FORM_ENUM ? 'I' : 0;
    const char *name = object->class_name;
    if (g_str_has_suffix(name, "/Long") || g_str_has_suffix(name, "/Date"))
        return 'J';
    return g_str_has_suffix(name, "/Float") ? 'F' : g_str_has_suffix(name, "/Double") ? 'D' : 'I';
}

TkCell *tk_object_cell(const TkObject *object, gconstpointer key) {
    return object->cells ? g_hash_table_lookup(object->cells, key) : NULL;
}

void tk_object_store(TkMachine *machine, TkObject *object, gconstpointer key, TkDatum datum) {
    if (!object->cells) {
        object->cells = g_hash_table_new(NULL, NULL);
        g_ptr_array_add(machine->tables, object->cells);
    }
    TkCell *cell = tk_object_cell(object, key);
    if (!cell) {
        cell = TK_ARENA_NEW(machine->scratch, TkCell, 1);
        g_hash_table_insert(object->cells, (gpointer)key, cell);
    }
    /* A test that calls an entity's own setter is still preparing it. */
    const TkFrame *frame = machine->frame;
    *cell = (TkCell){datum, object->name && !frame->method->is_test_code &&
                                tk_object_of(frame->called_on) != object};
}

void tk_object_track(TkObject *object, const char *name) {
    if (object && !object->name && !tk_object_sort(object))
        object->name = name;
}

TkDatum tk_datum_logged(TkMachine *machine, char kind, guint64 bits) {
    if (kind != 'L')
        return (TkDatum){kind, tk_bits_of_sort(kind, bits)};
    machine->is_lost |= bits >= machine->objects->len;
    return (TkDatum){kind, .object = machine->is_lost ? NULL : machine->objects->pdata[bits]};
}

static void copy_cell(gpointer key, gpointer cell, gpointer cells) {
    if (!g_hash_table_contains(cells, key))
        g_hash_table_insert(cells, key, cell);
}

static void merge(TkObject *nameless, TkObject *described) {
    nameless->same = described;
    if (nameless->cells && described->cells)
        g_hash_table_foreach(nameless->cells, copy_cell, described->cells);
    described->cells = described->cells ? described->cells : nameless->cells;
    described->splice = described->splice ? described->splice : nameless->splice;
    described->maker = described->maker ? described->maker : nameless->maker;
}

gboolean tk_datum_agrees(TkDatum known, TkDatum logged) {
    TkObject *own = tk_object_of(known);
    TkObject *other = logged.object;
    if (own && other && own->number == 0 &&
        (!own->class_name || own->class_name == other->class_name))
        merge(own, other);
    return known.kind == logged.kind && known.bits == logged.bits && tk_object_of(known) == other;
}

TkDatum tk_datum_adopt(TkMachine *machine, TkDatum known, TkDatum logged) {
    if (tk_datum_agrees(known, logged))
        return known;
    const TkObject *box = tk_object_of(known.kind == 'L' ? known : logged);
    TkDatum number = known.kind == 'L' ? logged : known;
    if (box && tk_object_sort(box) == number.kind && box->bits == number.bits &&
        tk_datum_is_symbolic(known))
        tk_datum_derive(machine, &logged, tk_content_formula(machine, known), NULL);
    return logged;
}
