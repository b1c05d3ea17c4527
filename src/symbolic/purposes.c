/* How calls look in facts, and what test code means by them: stubbing, verifying or asserting. */
#include "symbolic/machine.h"

#include <math.h>

enum {
    LONGEST_SPELLING = 400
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

/* As the call that gave it, or else as its value. */
static void append_spelling(GString *output, TkDatum datum, char type) {
    const TkObject *object = tk_object_of(datum);
    const TkReplayedCall *source = datum.source && datum.source->spelling ? datum.source
                                   : object                               ? object->maker
                                                                          : NULL;
    g_autoptr(GString) value = g_string_new(NULL);
    append_value(value, datum, type);
    const char *slash = strrchr(value->str, '/');
    if (source)
        g_string_append(output, source->spelling);
    else if (tk_object_sort(object) == TK_SORT_TEXT)
        g_string_append_printf(output, "\"%s\"", value->str);
    else if (object && slash && object->form != TK_FORM_NAMED)
        g_string_append_len(output, slash + 1, (gssize)strcspn(slash + 1, ";"));
    else
        g_string_append(output, value->str);
}

/* The arguments of the application's methods are what a test tries, not what it asserts. */
static const char *spell(TkMachine *machine, const TkInvocation *invocation,
                         gboolean is_application) {
    const TkReference *callee = invocation->callee;
    gboolean is_new = g_str_equal(callee->name, "<init>");
    g_autoptr(GString) text = g_string_new(NULL);
    const TkReplayedCall *receiver =
        invocation->has_receiver ? invocation->arguments[0].source : NULL;
    if (receiver && receiver->spelling && !g_str_has_prefix(callee->name, "and"))
        g_string_printf(text, "%s.", receiver->spelling);
    g_autofree char *class = g_path_get_basename(callee->owner);
    g_string_append_printf(text, "%s%s(", is_new ? "new " : "", is_new ? class : callee->name);
    TkCursor descriptor = tk_cursor_of(callee->descriptor);
    for (guint index = invocation->has_receiver;
         (is_new || !is_application) && index < invocation->count; index++)
        append_spelling(g_string_append(text, (int)index > invocation->has_receiver ? ", " : ""),
                        invocation->arguments[index],
                        tk_descriptor_letter(tk_descriptor_next(&descriptor)));
    g_string_append_c(text, ')');
    /* What tells long ones apart may lie anywhere in them. */
    if (text->len > LONGEST_SPELLING) {
        guint hash = g_str_hash(text->str);
        const char *end = g_utf8_find_prev_char(text->str, text->str + LONGEST_SPELLING / 2);
        g_string_append_printf(g_string_truncate(text, end - text->str), "...#%08x", hash);
    }
    return tk_arena_keep(machine->arena, g_strdup(text->str));
}

static void judge_mockito(TkMachine *machine, const TkInvocation *invocation) {
    const char *name = invocation->callee->name;
    gboolean takes_answer = g_str_equal(name, "when") || g_str_equal(name, "given");
    if (takes_answer && !invocation->has_receiver) {
        for (TkReplayedCall *call = invocation->arguments[0].source; call && call->is_answer;
             call = call->previous) {
            if (call->input_name && !call->is_stubbing)
                tk_unknown_release_name(machine, call->input_name);
            call->is_stubbing = TRUE;
        }
    } else if (takes_answer) {
        invocation->call->next_is = TK_MARK_STUBBING;
    } else if (g_str_equal(name, "verify") || g_str_equal(name, "should")) {
        invocation->call->next_is = TK_MARK_VERIFYING;
    }
}

static gboolean starts_assertion(const char *name) {
    static const char *const prefixes[] = {"assert", "expect", "andExpect", "verifyNo",
                                           "verifyZero"};
    for (gsize index = 0; index < G_N_ELEMENTS(prefixes); index++) {
        if (g_str_has_prefix(name, prefixes[index]))
            return TRUE;
    }
    return g_str_equal(name, "fail");
}

void tk_judge_call(TkMachine *machine, const TkInvocation *invocation, gboolean is_application) {
    TkReplayedCall *call = invocation->call;
    const TkFrame *caller =
        machine->frames->pdata[machine->frames->len - 1 - invocation->is_traced];
    if (!caller->method->is_test_code)
        return;
    const char *name = invocation->callee->name;
    call->spelling = spell(machine, invocation, is_application);
    if (g_str_equal(name, "<init>") && !tk_object_of(invocation->arguments[0])->maker)
        tk_object_of(invocation->arguments[0])->maker = call;
    if (invocation->is_traced)
        return;
    TkReplayedCall *receiver = invocation->has_receiver ? invocation->arguments[0].source : NULL;
    const char *purpose = receiver ? receiver->next_is : NULL;
    call->is_stubbing |= g_strcmp0(purpose, TK_MARK_STUBBING) == 0;
    call->is_verifying = g_strcmp0(purpose, TK_MARK_VERIFYING) == 0;
    if (g_str_has_prefix(invocation->callee->owner, "org/mockito/"))
        judge_mockito(machine, invocation);
    gboolean continues = receiver && receiver->is_fluent;
    if (continues)
        receiver->assertion = NULL;
    if (continues || call->is_verifying || (starts_assertion(name) && !call->is_answer))
        call->assertion = call->spelling;
    call->is_fluent = continues || g_str_has_prefix(name, "assertThat") ||
                      (call->assertion && g_str_has_prefix(name, "expect"));
}
