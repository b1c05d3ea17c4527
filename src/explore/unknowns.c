/* Inputs, and the variables that stand for them.
 *
 * What an input may become:
 *
 * - A number, a box, an enum or a `Date`: Any value, with Java's overflow and rounding.
 * - A string: Any of up to 64 characters.
 * - A JDK collection, a map or an `Optional`: Empty, or of one element.
 * - An array: Of 0 to 4 elements.
 * - Not null: Null, where the code asks whether it is. A fixture field also where it is just
 *   used.
 * - Null: A new object: any of the above, a plain value of the JDK's such as a `UUID`, a
 *   `ResponseEntity`, or one of a concrete class of the application or the tests, by its
 *   shortest constructor.
 *
 * The JVM knows nothing of inputs. The replay decides what is one, and names it by its site and
 * by how often that has been visited. A run that keeps all earlier assignments comes to the same
 * place in the same way. Sites are hashes of the class file, and so outlast a JVM. */
#include "explore/machine.h"

enum {
    LONGEST_MADE_ARRAY = 4
};

static const gunichar2 made_text[] = {'1'}; /* as TestkinMaker has it */

const char *tk_unknown_name(TkMachine *machine, const char *name) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(machine->names, name)) + 1;
    g_hash_table_insert(machine->names, g_strdup(name), GUINT_TO_POINTER(count));
    return tk_arena_keep(machine->arena,
                         count > 1 ? g_strdup_printf("%s#%u", name, count) : g_strdup(name));
}

void tk_unknown_release_name(TkMachine *machine, const char *name) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(machine->names, name));
    g_hash_table_insert(machine->names, g_strdup(name), GUINT_TO_POINTER(count - 1));
}

/* `type` is the first letter of a descriptor. */
static TkFormula bounded(TkFormula model, char type) {
    model.low = type == 'B' ? G_MININT8 : type == 'S' ? G_MININT16 : 0;
    model.high = type == 'B'   ? G_MAXINT8
                 : type == 'S' ? G_MAXINT16
                 : type == 'C' ? G_MAXUINT16
                               : type == 'Z';
    return model;
}

TkDatum tk_unknown_arrive(TkMachine *machine, TkDatum datum, TkAssignment place, char type,
                          const char *name) {
    TkUnknown *unknown = TK_ARENA_NEW(machine->arena, TkUnknown, 1);
    TkObject *object = tk_object_of(datum);
    *unknown = (TkUnknown){
        place, .name = tk_unknown_name(machine, name), .came_null = datum.kind == 'L' && !object,
        .size_on_arrival = object ? object->size : 0, .object_number = object ? object->number : 0};
    const GArray *given = machine->options->assignments;
    for (guint index = 0; given && index < given->len; index++) {
        const TkAssignment *each = &g_array_index(given, TkAssignment, index);
        if (each->site == place.site && each->occurrence == place.occurrence) {
            unknown->assignment = *each;
            unknown->is_assigned = TRUE;
        }
    }
    g_ptr_array_add(machine->result->unknowns, unknown);
    tk_object_track(object, unknown->name);
    if (datum.kind == 'L')
        return (TkDatum){'L', .object = object, .unknown = unknown};
    TkFormula model = {.sort = datum.kind, .bits = datum.bits, .name = unknown->name};
    unknown->content = tk_formula_variable(machine->arena, bounded(model, type));
    return (TkDatum){datum.kind, datum.bits, .formula = unknown->content};
}

void tk_unknown_note_cast(TkMachine *machine, TkDatum datum, const char *class_name) {
    TkUnknown *unknown = datum.unknown ? datum.unknown : datum.holder;
    if (!unknown)
        return;
    const char **type =
        datum.unknown ? &unknown->assignment.type : &unknown->assignment.element_type;
    const TkObject *object = tk_object_of(datum);
    if (*type)
        return;
    *type = class_name;
    machine->result->wants_rerun |=
        unknown->is_assigned && object && g_strcmp0(object->class_name, "java/lang/Object") == 0;
}

const TkFormula *tk_null_formula(TkMachine *machine, TkDatum datum) {
    TkUnknown *unknown = datum.unknown;
    if (!unknown)
        return tk_formula_number(machine->arena, TK_SORT_TRUTH, datum.object == NULL);
    if (!unknown->is_null)
        unknown->is_null = tk_formula_variable(
            machine->arena, (TkFormula){.sort = TK_SORT_TRUTH,
                                        .bits = unknown->came_null,
                                        .name = unknown->name,
                                        .object_number = unknown->object_number});
    return unknown->is_null;
}

static char type_of_box(const char *class_name) {
    static const char *const names[] = {"/Boolean", "/Byte", "/Short", "/Character"};
    for (gsize index = 0; index < G_N_ELEMENTS(names); index++) {
        if (g_str_has_suffix(class_name, names[index]))
            return "ZBSC"[index];
    }
    return 'I';
}

/* If the input is null, it would be of the sample's class. */
static const TkFormula *content_like(TkMachine *machine, TkUnknown *unknown,
                                     const TkObject *sample) {
    TkFormula model = {.sort = tk_object_sort(sample), .name = unknown->name};
    model.bits = unknown->came_null ? 0 : sample->bits;
    model.text = unknown->came_null ? (TkUnits){made_text, 1} : sample->text;
    model = bounded(model, sample->form == TK_FORM_NUMBER ? type_of_box(sample->class_name) : 'I');
    if (sample->form == TK_FORM_ENUM)
        model.high = (gint64)sample->size - 1;
    if ((model.sort == TK_SORT_TEXT && model.text.length > TK_LONGEST_INPUT_TEXT) ||
        (sample->form == TK_FORM_ENUM && sample->size < 2))
        return NULL;
    if (!unknown->content) {
        unknown->content = tk_formula_variable(machine->arena, model);
        unknown->assignment.type = sample->class_name;
    }
    /* A Date may have been changed since. */
    gboolean is_same = unknown->content->sort == model.sort && unknown->content->bits == model.bits;
    return is_same ? unknown->content : NULL;
}

const TkFormula *tk_content_formula(TkMachine *machine, TkDatum datum) {
    if (datum.formula || datum.kind != 'L')
        return datum.formula ? datum.formula
                             : tk_formula_number(machine->arena, datum.kind, datum.bits);
    const TkObject *object = tk_object_of(datum);
    char sort = tk_object_sort(object);
    if (!sort)
        return NULL;
    const TkFormula *variable = datum.unknown ? content_like(machine, datum.unknown, object) : NULL;
    if (variable)
        return variable;
    if (datum.unknown && sort == TK_SORT_TEXT)
        tk_note_unmodelled(machine, "a long string");
    return sort == TK_SORT_TEXT ? tk_formula_text(machine->arena, object->text)
                                : tk_formula_number(machine->arena, sort, object->bits);
}

const TkFormula *tk_size_formula(TkMachine *machine, TkDatum datum) {
    const TkObject *object = tk_object_of(datum);
    TkUnknown *unknown = datum.unknown;
    gboolean is_array = object && object->form == TK_FORM_ARRAY;
    if (is_array && !unknown)
        return object->length ? object->length
                              : tk_formula_number(machine->arena, 'I', object->size);
    if (!unknown || !(is_array || (object && object->form == TK_FORM_COLLECTION)) ||
        object->has_changed)
        return NULL;
    if (!unknown->size) {
        char *name = g_strconcat(unknown->name, is_array ? ".length" : ".size()", NULL);
        unknown->size = tk_formula_variable(machine->arena,
                                            (TkFormula){.sort = 'I',
                                                        .bits = unknown->size_on_arrival,
                                                        .name = tk_arena_keep(machine->arena, name),
                                                        .high = is_array ? LONGEST_MADE_ARRAY : 1});
    }
    return unknown->size;
}

static const TkFormula *content_or_made(TkMachine *machine, TkDatum datum, const TkObject *sample) {
    return datum.object ? tk_content_formula(machine, datum)
                        : content_like(machine, datum.unknown, sample);
}

const TkFormula *tk_equality_formula(TkMachine *machine, TkDatum first, TkDatum second) {
    TkArena *arena = machine->arena;
    const TkObject *left = tk_object_of(first);
    const TkObject *right = tk_object_of(second);
    const TkObject *sample = left ? left : right;
    const TkFormula *first_is_null = tk_null_formula(machine, first);
    const TkFormula *second_is_null = tk_null_formula(machine, second);
    const TkFormula *both_are_null = tk_formula_test(arena, TK_AND, first_is_null, second_is_null);
    if (!sample || (!left && !first.unknown) || (!right && !second.unknown))
        return both_are_null;
    char sort = tk_object_sort(sample);
    if (!sort || tk_is_real(sort) || (left && right && left->class_name != right->class_name))
        return NULL;
    const TkFormula *are_alike =
        tk_formula_test(arena, TK_EQUAL, content_or_made(machine, first, sample),
                        content_or_made(machine, second, sample));
    const TkFormula *both_are_there =
        tk_formula_test(arena, TK_AND, tk_formula_test(arena, TK_NOT, first_is_null, NULL),
                        tk_formula_test(arena, TK_NOT, second_is_null, NULL));
    return tk_formula_test(arena, TK_OR, both_are_null,
                           tk_formula_test(arena, TK_AND, both_are_there, are_alike));
}

void tk_note_unmodelled(TkMachine *machine, const char *what) {
    if (!machine->frame->is_opaque)
        g_ptr_array_add(machine->result->unmodelled, (char *)tk_intern_text(what));
}

void tk_datum_derive(TkMachine *machine, TkDatum *datum, const TkFormula *formula,
                     const char *what) {
    datum->formula = tk_is_symbolic(formula) ? formula : NULL;
    if (!formula)
        tk_note_unmodelled(machine, what ? what : "a long expression");
}
