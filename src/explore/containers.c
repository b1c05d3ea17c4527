/* Collections, maps and Optionals that are inputs. Each may be as it came, empty, or of one
 * element. What comes out of one is tracked. */
#include "explore/machine.h"
#include "util/strings.h"

/* What these do depends on whether there is an element. */
static const char *const emptiness_users[] = {
    "forEach", "stream",  "orElse",          "orElseGet", "ifPresent", "orElseThrow",
    "map",     "flatMap", "ifPresentOrElse", "filter",    NULL};
static const char *const changers[] = {"add", "remove", "put",   "clear", "retain",  "push",
                                       "pop", "poll",   "offer", "merge", "compute", NULL};
static const char *const element_getters[] = {"get",      "next",         "orElse",   "orElseThrow",
                                              "getFirst", "orElseGet",    "getValue", "getLast",
                                              "getKey",   "getOrDefault", NULL};

/* NULL unless the call is on a tracked collection, or on a view of one. */
static TkObject *container_of(const TkInvocation *invocation) {
    TkObject *object = invocation->has_receiver ? tk_object_of(invocation->arguments[0]) : NULL;
    return object && object->name && (object->form == TK_FORM_COLLECTION || object->is_view)
               ? object
               : NULL;
}

static const TkFormula *exceeds(TkMachine *machine, TkDatum collection, TkDatum position) {
    return tk_formula_test(machine->arena, TK_GREATER, tk_size_formula(machine, collection),
                           tk_content_formula(machine, position));
}

void tk_guard_container(TkMachine *machine, const TkInvocation *invocation) {
    TkDatum collection = invocation->arguments[0];
    if (!container_of(invocation) || !collection.unknown)
        return;
    const TkReference *callee = invocation->callee;
    guint32 size = collection.unknown->size_on_arrival;
    gboolean is_get = g_str_equal(callee->name, "get");
    TkDatum position =
        is_get && callee->descriptor[1] == 'I' ? invocation->arguments[1] : (TkDatum){'I'};
    if (is_get && callee->descriptor[1] != 'L' && (gint64)position.bits >= 0)
        tk_decide(machine, exceeds(machine, collection, position), position.bits < size,
                  TK_TRY_BOTH);
    else if (is_get || g_strv_contains(emptiness_users, callee->name))
        tk_decide(machine, exceeds(machine, collection, (TkDatum){'I'}), size > 0, TK_TRY_BOTH);
    tk_decide_value(machine, position.formula, position.bits, size);
}

void tk_note_element(TkMachine *machine, const TkInvocation *invocation, TkDatum *datum) {
    const TkObject *container = container_of(invocation);
    TkObject *object = tk_object_of(*datum);
    gboolean is_empty = container && container->form == TK_FORM_COLLECTION && container->size == 0;
    if (container && !is_empty && tk_object_sort(object) && !tk_datum_is_symbolic(*datum))
        tk_note_unmodelled(machine, "a number or a string in a collection");
    if (!container || !object || tk_object_sort(object) ||
        (datum->object == tk_object_of(invocation->arguments[0])))
        return;
    datum->holder = (container->is_view ? container->viewed : invocation->arguments[0]).unknown;
    g_autofree char *name = g_strconcat(container->name, "[]", NULL);
    if (!object->name)
        tk_object_track(object, tk_unknown_name(machine, name));
}

static void note_view(const TkInvocation *invocation, const TkObject *container, TkObject *view) {
    if (!view || view->name || tk_object_sort(view) || !g_str_has_prefix(view->class_name, "java/"))
        return;
    tk_object_track(view, container->name);
    view->is_view = TRUE;
    view->viewed = container->is_view ? container->viewed : invocation->arguments[0];
    view->is_iterator = g_str_equal(invocation->callee->name, "iterator");
}

/* Returns whether the method asks about the size. */
static gboolean model_size(TkMachine *machine, const TkInvocation *invocation,
                           const TkObject *container, TkDatum *result) {
    const char *name = invocation->callee->name;
    TkDatum collection = container->is_view ? container->viewed : invocation->arguments[0];
    gboolean is_size = g_str_equal(name, "size");
    gboolean is_empty = g_str_equal(name, "isEmpty");
    if (!is_size && !is_empty && !g_str_equal(name, "isPresent") &&
        !(container->is_iterator && g_str_equal(name, "hasNext")))
        return FALSE;
    const TkFormula *size = tk_size_formula(machine, collection);
    if (!size)
        return !collection.unknown;
    const TkFormula *has_more = exceeds(machine, collection, (TkDatum){'I', container->position});
    const TkFormula *truth =
        is_empty ? tk_formula_test(machine->arena, TK_NOT, has_more, NULL) : has_more;
    guint64 expected = is_size ? size->bits : (size->bits > container->position) != is_empty;
    if (expected == result->bits)
        result->formula = is_size ? size : tk_formula_flag(machine->arena, truth);
    return expected == result->bits;
}

gboolean tk_model_container(TkMachine *machine, const TkInvocation *invocation, TkDatum *result) {
    TkObject *container = container_of(invocation);
    if (!container)
        return FALSE;
    const char *name = invocation->callee->name;
    if (tk_has_any_prefix(name, changers)) {
        container->has_changed = TRUE;
        if (container->is_view && container->viewed.object)
            tk_object_of(container->viewed)->has_changed = TRUE;
        return TRUE;
    }
    if (result->kind != 'L')
        return model_size(machine, invocation, container, result) ||
               g_strv_contains(emptiness_users, name);
    if (invocation->count > 1 && g_str_has_prefix(name, "get") &&
        invocation->arguments[1].kind == 'L')
        tk_note_unmodelled(machine, "the keys of a map");
    container->position += container->is_iterator && g_str_equal(name, "next");
    gboolean is_entry = result->object &&
                        g_str_has_prefix(result->object->class_name, "java/util/") &&
                        result->object->form == TK_FORM_OTHER;
    if (g_strv_contains(element_getters, name) && !is_entry)
        tk_note_element(machine, invocation, result);
    else
        note_view(invocation, container, result->object);
    return TRUE;
}

gboolean tk_carry_content(TkMachine *machine, const TkInvocation *invocation, TkDatum *result) {
    const TkReference *callee = invocation->callee;
    if (!g_str_equal(callee->owner, "java/util/Optional") || !result->object)
        return FALSE;
    if (g_strv_contains(element_getters, callee->name)) {
        const TkCell *cell = tk_object_cell(tk_object_of(invocation->arguments[0]), callee->owner);
        *result = cell ? tk_datum_adopt(machine, cell->datum, *result) : *result;
        return cell != NULL;
    }
    gboolean is_mapped = g_str_equal(callee->name, "map");
    TkDatum content = is_mapped ? invocation->handed_back : invocation->arguments[0];
    if ((!is_mapped && !g_str_has_prefix(callee->name, "of")) || !tk_datum_is_symbolic(content))
        return FALSE;
    if (content.unknown)
        tk_decide(machine, tk_null_formula(machine, content), !content.object, TK_TRY_BOTH);
    if (content.kind != 'L' || content.object)
        tk_object_store(machine, result->object, callee->owner, content);
    return TRUE;
}
