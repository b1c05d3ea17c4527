/* Fields, arrays, casts and new objects. The trace tells what each read gave, and what the replay
 * remembers of a place only counts if it agrees with that. */
#include "explore/machine.h"

static void decide_bounds(TkMachine *machine, TkDatum array, TkDatum index) {
    if (!tk_decide_dereference(machine, array) ||
        (!index.formula && !array.unknown && !tk_object_of(array)->length))
        return;
    TkArena *arena = machine->arena;
    const TkFormula *position = tk_content_formula(machine, index);
    const TkFormula *condition =
        tk_formula_test(arena, TK_LESS, position, tk_size_formula(machine, array));
    if (index.formula)
        condition = tk_formula_test(
            arena, TK_AND,
            tk_formula_test(arena, TK_AT_LEAST, position, tk_formula_number(arena, 'I', 0)),
            condition);
    if (index.formula || (gint64)index.bits >= 0)
        tk_decide(machine, condition, index.bits < tk_object_of(array)->size,
                  index.formula ? TK_TRY_BOTH : TK_TRY_TRUE);
}

static void begin_element(TkMachine *machine, guint8 opcode) {
    TkDatum *operands = machine->frame->operands;
    if (tk_is_array_store(opcode))
        operands[2] = tk_pop(machine, tk_element_kind(opcode));
    operands[1] = tk_pop(machine, 'I');
    operands[0] = tk_pop(machine, 'L');
    decide_bounds(machine, operands[0], operands[1]);
}

static void begin_new_array(TkMachine *machine, const TkOperation *operation) {
    guint dimensions = operation->opcode == TK_OP_MULTIANEWARRAY ? operation->operands.end[-1] : 1;
    for (; dimensions > 0; dimensions--) {
        TkDatum length = machine->frame->operands[0] = tk_pop(machine, 'I');
        if (length.formula)
            tk_decide(machine,
                      tk_formula_test(machine->arena, TK_AT_LEAST, length.formula,
                                      tk_formula_number(machine->arena, 'I', 0)),
                      (gint64)length.bits >= 0, TK_TRY_BOTH);
    }
}

void tk_begin_access(TkMachine *machine) {
    TkFrame *frame = machine->frame;
    const TkOperation *operation = tk_frame_operation(frame);
    guint8 opcode = operation->opcode;
    if (machine->options->has_inputs && (opcode == TK_OP_GETFIELD || tk_is_array_load(opcode)))
        frame->occurrence = tk_visit(machine, tk_frame_site(frame));
    if (opcode == TK_OP_PUTSTATIC || opcode == TK_OP_PUTFIELD)
        frame->operands[1] = tk_pop(
            machine, tk_descriptor_kind(tk_cursor_of(tk_frame_reference(frame)->descriptor)));
    if (tk_is_array_load(opcode) || tk_is_array_store(opcode)) {
        begin_element(machine, opcode);
    } else if (opcode == TK_OP_GETFIELD || opcode == TK_OP_PUTFIELD ||
               opcode == TK_OP_ARRAYLENGTH) {
        frame->operands[0] = tk_pop(machine, 'L');
        tk_decide_dereference(machine, frame->operands[0]);
    } else if (opcode == TK_OP_CHECKCAST || opcode == TK_OP_INSTANCEOF) {
        frame->operands[0] = tk_pop(machine, 'L');
        tk_unknown_note_cast(machine, frame->operands[0], tk_frame_reference(frame)->owner);
    } else if (opcode == TK_OP_NEWARRAY || opcode == TK_OP_ANEWARRAY ||
               opcode == TK_OP_MULTIANEWARRAY) {
        begin_new_array(machine, operation);
    }
}

/* Returns whether the place holds a new input, and else adds what is known to `logged`. */
static gboolean read_cell(const TkObject *object, gconstpointer key, TkDatum *logged) {
    const TkCell *cell = tk_object_cell(object, key);
    gboolean agrees = cell && tk_datum_agrees(cell->datum, *logged);
    if (agrees)
        *logged = cell->datum;
    return object->name && !(agrees && tk_datum_is_symbolic(*logged)) &&
           !(cell && cell->is_settled);
}

TkDatum tk_read_field(TkMachine *machine, TkDatum holder, TkAssignment place, char type,
                      TkDatum logged) {
    TkObject *object = tk_object_of(holder);
    if (object && object->form == TK_FORM_ENUM && holder.unknown)
        tk_decide_value(machine, tk_content_formula(machine, holder), object->bits, object->size);
    /* A dollar marks what the compiler has added, such as the outer instance. */
    if (!object || !read_cell(object, place.field, &logged) || strchr(place.field, '$'))
        return logged;
    g_autofree char *name = g_strconcat(object->name, ".", place.field, NULL);
    logged = tk_unknown_arrive(machine, logged, place, type, name);
    if (logged.unknown)
        logged.unknown->is_fixture = object->is_fixture;
    tk_object_store(machine, object, place.field, logged);
    return logged;
}

/* The element that a symbolic index chooses, if all are known; else NULL. */
static const TkFormula *choose_element(TkMachine *machine, const TkObject *array, TkDatum index,
                                       TkDatum logged) {
    TkArena *arena = machine->arena;
    TkCursor elements = array->elements;
    const TkFormula *chosen = NULL;
    for (guint position = 0; !array->name && tk_cursor_left(&elements) > 0; position++) {
        TkDatum element = tk_datum_logged(machine, logged.kind, tk_cursor_number(&elements, 8));
        const TkCell *cell = tk_object_cell(array, tk_key_of_index(position));
        element = cell ? cell->datum : element;
        const TkFormula *own = tk_content_formula(machine, element);
        const TkFormula *is_here = tk_formula_test(arena, TK_EQUAL, index.formula,
                                                   tk_formula_number(arena, 'I', position));
        chosen = position == 0
                     ? own
                     : tk_formula_new(arena, TK_CHOOSE, logged.kind, is_here, own, chosen);
        if (!chosen || (position == index.bits && element.bits != logged.bits))
            return NULL;
    }
    return chosen;
}

static TkDatum finish_element(TkMachine *machine, guint8 opcode, TkDatum logged) {
    const TkFrame *frame = machine->frame;
    TkObject *array = tk_object_of(frame->operands[0]);
    TkDatum index = frame->operands[1];
    const TkFormula *chosen = index.formula && tk_is_array_load(opcode) && !array->length
                                  ? choose_element(machine, array, index, logged)
                                  : NULL;
    if (chosen) {
        tk_datum_derive(machine, &logged, chosen, NULL);
        return logged;
    }
    tk_decide_value(machine, index.formula, index.bits, array->size);
    gconstpointer key = tk_key_of_index(index.bits);
    if (tk_is_array_store(opcode)) {
        tk_object_store(machine, array, key, frame->operands[2]);
    } else if (read_cell(array, key, &logged)) {
        g_autofree char *name = g_strdup_printf("%s[%u]", array->name, (guint)index.bits);
        logged = tk_unknown_arrive(machine, logged,
                                   (TkAssignment){tk_frame_site(frame), frame->occurrence},
                                   array->class_name[array->class_name[0] == '['], name);
        tk_object_store(machine, array, key, logged);
    }
    return logged;
}

static TkDatum finish_field(TkMachine *machine, guint8 opcode, TkDatum logged) {
    const TkFrame *frame = machine->frame;
    const TkReference *field = tk_frame_reference(frame);
    if (opcode == TK_OP_GETFIELD)
        logged = tk_read_field(machine, frame->operands[0],
                               (TkAssignment){tk_frame_site(frame), frame->occurrence,
                                              .owner = field->owner, .field = field->name},
                               field->descriptor[0], logged);
    else if (opcode == TK_OP_PUTFIELD)
        tk_object_store(machine, tk_object_of(frame->operands[0]), field->name, frame->operands[1]);
    else if (opcode == TK_OP_PUTSTATIC)
        tk_object_store(machine, &machine->statics, field->whole, frame->operands[1]);
    else
        read_cell(&machine->statics, field->whole, &logged);
    /* Such as HttpMethod.GET, which is no enum in every version of Spring. */
    TkObject *object = tk_object_of(logged);
    if (opcode == TK_OP_GETFIELD && frame->method->is_test_code)
        tk_format_field(machine, field->name, field->descriptor[0], &logged);
    else if (opcode == TK_OP_GETSTATIC && object && !object->label &&
             object->class_name == field->owner)
        object->label = field->name;
    /* Nothing else tells two constant lists apart, since static initialisers are not traced. */
    if (opcode == TK_OP_GETSTATIC && frame->method->is_test_code && object && !object->label &&
        !object->maker && object->text.length == 0 && !tk_object_sort(object))
        tk_format_field(machine, field->name, field->descriptor[0], &logged);
    return logged;
}

TkDatum tk_finish_access(TkMachine *machine, TkDatum logged) {
    const TkFrame *frame = machine->frame;
    guint8 opcode = tk_frame_operation(frame)->opcode;
    TkDatum operand = frame->operands[0];
    gboolean has_element = tk_is_array_load(opcode) || tk_is_array_store(opcode);
    machine->is_lost |= (has_element || opcode == TK_OP_PUTFIELD) && !operand.object;
    if (machine->is_lost || opcode <= TK_OP_LDC2_W)
        return logged;
    if (has_element)
        return finish_element(machine, opcode, logged);
    if (opcode <= TK_OP_PUTFIELD)
        return finish_field(machine, opcode, logged);
    if (opcode == TK_OP_NEW)
        return (TkDatum){'L', .object = tk_object_new(machine, tk_frame_reference(frame)->owner)};
    if (opcode == TK_OP_CHECKCAST)
        return tk_datum_adopt(machine, operand, logged);
    if (opcode == TK_OP_ARRAYLENGTH) {
        tk_datum_derive(machine, &logged, tk_size_formula(machine, operand), NULL);
    } else if (opcode == TK_OP_INSTANCEOF) {
        const TkFormula *is_there = tk_presence_formula(machine, operand);
        gboolean would_be = operand.unknown && !operand.object &&
                            operand.unknown->assignment.type == tk_frame_reference(frame)->owner;
        if (operand.unknown && (logged.bits || would_be))
            logged.formula = tk_formula_flag(machine->arena, is_there);
        else if (operand.unknown)
            tk_note_unmodelled(machine, "an object of another class");
    } else if (logged.object) {
        logged.object->length = operand.formula;
    }
    return logged;
}
