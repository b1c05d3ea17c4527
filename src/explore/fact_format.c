/* How calls and values look in facts. Assertions that differ should read differently. */
#include "explore/machine.h"

#include <math.h>

enum {
    LONGEST_TEXT = 400,
    MOST_ELEMENTS_SHOWN = 256,
};

/* An atom's text or a number. Returns whether it is a number. */
static gboolean append_value(GString *output, TkDatum datum, char type) {
    const TkObject *object = tk_object_of(datum);
    if (object && object->form == TK_FORM_NUMBER &&
        !g_str_has_suffix(object->class_name, "/Date")) {
        datum = (TkDatum){tk_object_sort(object), object->bits};
        type = g_str_has_suffix(object->class_name, "/Boolean")     ? 'Z'
               : g_str_has_suffix(object->class_name, "/Character") ? 'C'
                                                                    : 'I';
    }
    if (type == 'Z') {
        g_string_append(output, datum.bits ? "true" : "false");
    } else if (type == 'C') {
        tk_units_append(output, (TkUnits){&(gunichar2){datum.bits}, 1});
    } else if (datum.kind != 'L') {
        tk_number_append(output, datum.kind, datum.bits);
        return !tk_is_real(datum.kind) || isfinite(tk_real_of_bits(datum.kind, datum.bits));
    } else if (!object) {
        g_string_append(output, "null");
    } else if (object->form == TK_FORM_STRING || object->text.length > 0) {
        tk_units_append(output, object->text);
    } else {
        g_autofree char *class = tk_object_class(object);
        if (object->label)
            g_string_append_printf(output, "%s.%s", class, object->label);
        else
            g_string_append_printf(output, class[0] == '[' ? "%s" : "L%s;", class);
    }
    return FALSE;
}

TkReplayedCall *tk_add_call(TkMachine *machine, TkReplayedCall call, const TkReference *callee,
                            const TkDatum *parameters) {
    GString *text = g_string_new(NULL);
    TkCursor descriptor = tk_cursor_of(callee->descriptor);
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;) {
        gssize start = (gssize)text->len;
        if (!append_value(text, *parameters++, tk_descriptor_letter(type)))
            g_string_insert_c(text, start, TK_PARAMETER_TEXT);
        g_string_append_c(text, TK_PARAMETER_END);
    }
    call.callee = callee->whole;
    call.parameters = tk_arena_keep(machine->arena, g_strdup(text->str));
    call.decision_count = machine->result->decisions->len;
    g_string_free(text, TRUE);
    TkReplayedCall *kept = tk_arena_keep(machine->arena, g_memdup2(&call, sizeof call));
    g_ptr_array_add(machine->result->calls, kept);
    return kept;
}

static void append_datum(GString *output, TkDatum datum, char type);

/* Those that the trace has not shown to be written are left empty. */
static void append_elements(GString *output, const TkObject *array) {
    g_string_append_c(output, '{');
    for (gsize index = 0; index < MIN(array->size, MOST_ELEMENTS_SHOWN); index++) {
        const TkCell *cell = tk_object_cell(array, tk_key_of_index(index));
        const TkObject *element = cell ? tk_object_of(cell->datum) : NULL;
        g_string_append(output, index > 0 ? ", " : "");
        /* Its class keeps an array of objects from holding itself without end. */
        if (cell && !(element && element->form == TK_FORM_ARRAY &&
                      strspn(element->class_name, "[") >= strspn(array->class_name, "[")))
            append_datum(output, cell->datum, array->class_name[array->class_name[0] == '[']);
    }
    g_string_append_c(output, '}');
}

/* As the call that gave it, or else as its value. */
static void append_datum(GString *output, TkDatum datum, char type) {
    const TkObject *object = tk_object_of(datum);
    const TkReplayedCall *source = datum.source && datum.source->source_text ? datum.source
                                   : object                                  ? object->maker
                                                                             : NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    append_value(value, datum, type);
    const char *slash = strrchr(value->str, '/');
    if (source)
        g_string_append(output, source->source_text);
    else if (object && object->form == TK_FORM_ARRAY &&
             output->len < (gsize)MOST_ELEMENTS_SHOWN * LONGEST_TEXT)
        append_elements(output, object);
    else if (object && object->closure)
        g_string_append_printf(output, "::%s", object->closure->target.name);
    else if (tk_object_sort(object) == TK_SORT_TEXT)
        g_string_append_printf(output, "\"%s\"", value->str);
    else if (object && slash && object->form != TK_FORM_NAMED)
        g_string_append_len(output, slash + 1, (gssize)strcspn(slash + 1, ";"));
    else
        g_string_append(output, value->str);
}

/* The arguments of the application's methods are what a test tries, not what it asserts. */
const char *tk_format_call(TkMachine *machine, const TkInvocation *invocation,
                           gboolean is_application) {
    const TkReference *callee = invocation->callee;
    gboolean is_new = g_str_equal(callee->name, "<init>");
    g_autoptr(GString) text = g_string_new(NULL);
    const TkReplayedCall *receiver =
        invocation->has_receiver ? invocation->arguments[0].source : NULL;
    if (receiver && receiver->source_text && !g_str_has_prefix(callee->name, "and"))
        g_string_printf(text, "%s.", receiver->source_text);
    g_autofree char *class = g_path_get_basename(callee->owner);
    g_string_append_printf(text, "%s%s(", is_new ? "new " : "", is_new ? class : callee->name);
    TkCursor descriptor = tk_cursor_of(callee->descriptor);
    for (guint index = invocation->has_receiver;
         (is_new || !is_application) && index < invocation->count; index++)
        append_datum(g_string_append(text, (int)index > invocation->has_receiver ? ", " : ""),
                     invocation->arguments[index],
                     tk_descriptor_letter(tk_descriptor_next(&descriptor)));
    g_string_append_c(text, ')');
    /* What tells long ones apart may lie anywhere in them. */
    if (text->len > LONGEST_TEXT) {
        guint hash = g_str_hash(text->str);
        const char *end = g_utf8_find_prev_char(text->str, text->str + LONGEST_TEXT / 2);
        g_string_append_printf(g_string_truncate(text, end - text->str), "...#%08x", hash);
    }
    return tk_arena_keep(machine->arena, g_strdup(text->str));
}

void tk_format_field(TkMachine *machine, const char *name, char type, TkDatum *datum) {
    const TkObject *object = tk_object_of(*datum);
    if (datum->source && datum->source->source_text)
        return;
    GString *text = g_string_new(name);
    if (!object || tk_object_sort(object) || object->maker)
        append_datum(g_string_append(text, ": "), *datum, type);
    datum->source = TK_ARENA_NEW(machine->arena, TkReplayedCall, 1);
    datum->source->source_text = tk_arena_keep(machine->arena, g_string_free(text, FALSE));
}

const char *tk_format_place(TkMachine *machine, const TkFrame *frame, guint32 index,
                            const char *text) {
    const TkReference *method = &frame->method->self;
    g_autofree char *class = g_path_get_basename(method->owner);
    return tk_arena_keep(machine->arena,
                         g_strdup_printf("%s in %s.%s:%u", text, class, method->name,
                                         frame->method->code.operations[index].line));
}
