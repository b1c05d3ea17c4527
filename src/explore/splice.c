/* Text that is put together from pieces, by + or by a StringBuilder. */
#include "explore/machine.h"

struct TkSplice {
    gunichar2 units[TK_LONGEST_TEXT]; /* as they are in this run */
    guint length;
    const TkFormula *start; /* for those up to `start_length`; NULL until a piece is symbolic */
    guint start_length;
    gboolean is_spoilt;
};

TkSplice *tk_splice_new(TkMachine *machine) {
    return TK_ARENA_NEW(machine->scratch, TkSplice, 1);
}

void tk_splice_add_unit(TkSplice *splice, gunichar2 unit) {
    splice->is_spoilt |= splice->length == TK_LONGEST_TEXT;
    if (!splice->is_spoilt)
        splice->units[splice->length++] = unit;
}

static const TkFormula *join(TkMachine *machine, const TkFormula *first, const TkFormula *second) {
    return tk_formula_new(machine->arena, TK_JOIN, TK_SORT_TEXT, first, second, NULL);
}

const TkFormula *tk_splice_formula(TkMachine *machine, const TkSplice *splice) {
    TkUnits rest = {splice->units + splice->start_length, splice->length - splice->start_length};
    if (splice->is_spoilt || (splice->start && rest.length == 0))
        return splice->is_spoilt ? NULL : splice->start;
    const TkFormula *end = tk_formula_text(machine->arena, rest);
    return splice->start ? join(machine, splice->start, end) : end;
}

static void add_string(TkMachine *machine, TkSplice *splice, TkDatum datum) {
    const TkFormula *own = tk_datum_is_symbolic(datum) ? tk_content_formula(machine, datum) : NULL;
    const TkFormula *whole = own;
    if (tk_is_symbolic(own) && (splice->length > 0 || splice->start || splice->is_spoilt))
        whole = join(machine, tk_splice_formula(machine, splice), own);
    TkUnits text = tk_object_of(datum)->text;
    for (guint index = 0; index < text.length; index++)
        tk_splice_add_unit(splice, text.units[index]);
    if (!tk_is_symbolic(own))
        return;
    splice->is_spoilt |= !whole;
    splice->start = whole ? whole : own;
    splice->start_length = splice->length;
}

void tk_splice_add(TkMachine *machine, TkSplice *splice, TkDatum datum, char type) {
    const TkObject *object = tk_object_of(datum);
    if (tk_object_sort(object) == TK_SORT_TEXT) {
        add_string(machine, splice, datum);
        return;
    }
    if (datum.formula || (datum.unknown && tk_object_sort(object)))
        tk_note_unmodelled(machine, "a number as text");
    g_autoptr(GString) text = g_string_new(datum.kind == 'L' ? "null" : NULL);
    if (type == 'C')
        tk_splice_add_unit(splice, datum.bits);
    else if (type == 'Z')
        g_string_append(text, datum.bits ? "true" : "false");
    else if (datum.kind != 'L')
        tk_number_append(text, datum.kind, datum.bits);
    splice->is_spoilt |= object != NULL;
    for (gsize index = 0; index < text->len; index++)
        tk_splice_add_unit(splice, (guchar)text->str[index]);
}

/* Whatever else was done to a builder shows in its text. */
void tk_splice_finish(TkMachine *machine, const TkSplice *splice, TkDatum *string) {
    const TkObject *object = tk_object_of(*string);
    if (!splice->start || !object)
        return;
    gboolean agrees = tk_units_equal(object->text, (TkUnits){splice->units, splice->length});
    tk_datum_derive(machine, string, agrees ? tk_splice_formula(machine, splice) : NULL,
                    "text that is long, or made of objects");
}

gboolean tk_model_builder(TkMachine *machine, const TkInvocation *invocation, TkDatum *result) {
    const TkReference *callee = invocation->callee;
    if (!invocation->has_receiver || (!g_str_equal(callee->owner, "java/lang/StringBuilder") &&
                                      !g_str_equal(callee->owner, "java/lang/StringBuffer")))
        return FALSE;
    TkObject *builder = tk_object_of(invocation->arguments[0]);
    gboolean is_new = g_str_equal(callee->name, "<init>");
    if (is_new)
        builder->splice = tk_splice_new(machine);
    if (!builder->splice)
        return FALSE;
    char type = callee->descriptor[1];
    gboolean appends =
        invocation->count == 2 && (is_new ? type == 'L' : g_str_equal(callee->name, "append"));
    if (appends)
        tk_splice_add(machine, builder->splice, invocation->arguments[1], type);
    else if (g_str_equal(callee->name, "toString"))
        tk_splice_finish(machine, builder->splice, result);
    else if (!is_new && builder->splice->start)
        tk_note_unmodelled(machine, "a StringBuilder's other methods");
    if (appends && !is_new)
        *result = tk_datum_adopt(machine, invocation->arguments[0], *result);
    return TRUE;
}
