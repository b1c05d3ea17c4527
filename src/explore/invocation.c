/* Calls. What a frame knows of its arguments goes to a traced callee, and what that knows of its
 * result comes back. Any other callee is a mock, has a model, or is taken as it ran. */
#include "backends/jvm/classfile/trace_plan.h"
#include "explore/machine.h"

enum {
    MOCKS_SITE = 0
};

void tk_begin_call(TkMachine *machine) {
    TkFrame *frame = machine->frame;
    const TkOperation *operation = tk_frame_operation(frame);
    TkInvocation invocation = {tk_frame_reference(frame)};
    gboolean is_dynamic = operation->opcode == TK_OP_INVOKEDYNAMIC;
    invocation.count = invocation.has_receiver =
        operation->opcode != TK_OP_INVOKESTATIC && !is_dynamic;
    char kinds[TK_MOST_ARGUMENTS] = {'L'};
    TkCursor descriptor = tk_cursor_of(invocation.callee->descriptor);
    for (TkCursor type; type = tk_descriptor_next(&descriptor),
                        tk_cursor_left(&type) > 0 && invocation.count < TK_MOST_ARGUMENTS;)
        kinds[invocation.count++] = tk_descriptor_kind(type);
    invocation.arguments = TK_ARENA_NEW(machine->scratch, TkDatum, invocation.count + 1);
    for (guint index = invocation.count; index-- > 0;)
        invocation.arguments[index] = tk_pop(machine, kinds[index]);
    if (tk_field_behind(frame->method->code.class, operation))
        invocation.occurrence = tk_visit(machine, tk_frame_site(frame));
    if (invocation.has_receiver && !tk_decide_dereference(machine, invocation.arguments[0]))
        return;
    if (machine->options->has_inputs) {
        tk_guard_call(machine, &invocation);
        tk_guard_container(machine, &invocation);
    }
    if (!is_dynamic)
        invocation.call = tk_add_call(
            machine,
            (TkReplayedCall){frame->name, .program_point = operation->offset, frame->epoch},
            invocation.callee, invocation.arguments + invocation.has_receiver);
    frame->invocation = invocation;
}

/* The entities that a test passes to the application. */
static void track_arguments(TkMachine *machine, const TkDatum *parameters, guint count) {
    for (guint index = 0; machine->options->has_inputs && index < count; index++) {
        TkObject *object = tk_object_of(parameters[index]);
        if (!object || object->name || object->form == TK_FORM_ARRAY || tk_object_sort(object) ||
            tk_loaded_is_test_class(machine->loaded, object->class_name))
            continue;
        g_autofree char *class = tk_object_class(object);
        g_autofree char *simple = g_path_get_basename(class);
        tk_object_track(object, tk_unknown_name(machine, simple));
    }
}

static gboolean is_callee_itself(const TkInvocation *invocation, const TkReference *entered,
                                 const TkDatum *arguments) {
    if (g_str_equal(entered->name, "<init>"))
        return entered->owner == invocation->callee->owner;
    return !invocation->has_receiver || tk_datum_agrees(invocation->arguments[0], arguments[0]);
}

void tk_link_entry(TkMachine *machine, TkFrame *caller, TkDatum *arguments, guint count) {
    TkFrame *frame = machine->frame;
    TkInvocation *invocation = &caller->invocation;
    const TkReference *entered = &frame->method->self;
    guint first = !(frame->method->code.method->access & TK_METHOD_STATIC);
    gboolean is_first = invocation->call && !invocation->has_entered;
    gboolean is_namesake = is_first && invocation->callee->name == entered->name &&
                           invocation->callee->descriptor == entered->descriptor &&
                           invocation->has_receiver == (gboolean)first;
    const TkClosure *closure = is_first && invocation->has_receiver
                                   ? tk_object_of(invocation->arguments[0])->closure
                                   : NULL;
    invocation->has_entered = TRUE;
    frame->gives_result = is_namesake || closure;
    guint given = frame->gives_result ? invocation->count - invocation->has_receiver : 0;
    for (guint back = 1; back <= MIN(given, count); back++)
        arguments[count - back] = tk_datum_adopt(
            machine, invocation->arguments[invocation->count - back], arguments[count - back]);
    if (is_namesake && is_callee_itself(invocation, entered, arguments)) {
        if (first)
            arguments[0] = invocation->arguments[0];
        invocation->is_traced = TRUE;
        invocation->call->callee = entered->whole;
        tk_judge_call(machine, invocation, !frame->method->is_test_code);
    } else {
        tk_link_captures(machine, closure, arguments, count);
        for (guint index = 0; invocation->call && index < count; index++)
            tk_note_element(machine, invocation, &arguments[index]);
        const char *by = invocation->call ? invocation->call->callee : caller->name;
        tk_add_call(machine, (TkReplayedCall){by, .frame_epoch = caller->epoch}, entered,
                    arguments + first);
    }
    if (frame->gives_result && caller->method->is_test_code && !frame->method->is_test_code)
        track_arguments(machine, arguments + first, count - first);
}

void tk_note_answer(TkMachine *machine, TkDatum method_name, TkDatum answer) {
    TkInvocation *invocation = &machine->frame->invocation;
    TkAssignment place = {MOCKS_SITE, tk_visit(machine, MOCKS_SITE)};
    g_autoptr(GString) name = g_string_new(NULL);
    if (method_name.object)
        tk_units_append(name, method_name.object->text);
    /* Else a library has called the mock, and may do anything with the answer. */
    if (!invocation->call || !g_str_equal(name->str, invocation->callee->name)) {
        if (machine->options->has_inputs && answer.object)
            tk_note_unmodelled(machine, "the answer of a mock that a library calls");
        if (machine->options->has_inputs && answer.object && !answer.object->name)
            tk_object_track(answer.object,
                            tk_unknown_name(machine, g_string_append(name, "()")->str));
        return;
    }
    invocation->call->is_answer = TRUE;
    invocation->call->previous = invocation->arguments[0].source;
    invocation->occurrence = place.occurrence;
}

static TkDatum take_answer(TkMachine *machine, const TkInvocation *invocation, TkDatum logged) {
    const TkReference *callee = invocation->callee;
    if (!machine->options->has_inputs || logged.kind == 'V')
        return logged;
    g_autofree char *class = g_path_get_basename(callee->owner);
    const char *name = invocation->call->input_name =
        tk_arena_keep(machine->arena, g_strdup_printf("%s.%s()", class, callee->name));
    return tk_unknown_arrive(
        machine, logged, (TkAssignment){MOCKS_SITE, invocation->occurrence},
        tk_descriptor_letter(tk_descriptor_result(tk_cursor_of(callee->descriptor))), name);
}

/* A method that gets a whole entity, such as a logger's, is not expected to have a model. */
static gboolean takes_input(const TkInvocation *invocation) {
    for (guint index = 0; index < invocation->count; index++) {
        TkDatum argument = invocation->arguments[index];
        const TkObject *object = tk_object_of(argument);
        gboolean is_plain = tk_object_sort(object) || (index == 0 && invocation->has_receiver);
        if (argument.formula || (argument.unknown && is_plain))
            return TRUE;
    }
    return FALSE;
}

static TkDatum finish_untraced(TkMachine *machine, const TkInvocation *invocation, TkDatum logged) {
    const TkFrame *frame = machine->frame;
    const char *field = tk_field_behind(frame->method->code.class, tk_frame_operation(frame));
    if (field)
        return tk_read_field(machine, invocation->arguments[0],
                             (TkAssignment){tk_frame_site(frame), invocation->occurrence,
                                            .owner = invocation->callee->owner,
                                            .field = tk_intern_text(field)},
                             'L', logged);
    /* The callee may have filled an array. */
    for (guint index = 0; index < invocation->count; index++) {
        if (invocation->arguments[index].object)
            tk_object_of(invocation->arguments[index])->elements = (TkCursor){0};
    }
    gboolean is_carried = tk_carry_content(machine, invocation, &logged);
    gboolean has_model = tk_model_call(machine, invocation, &logged) ||
                         tk_model_container(machine, invocation, &logged) ||
                         tk_model_builder(machine, invocation, &logged);
    gboolean may_matter =
        logged.kind != 'V' || g_str_has_prefix(invocation->callee->owner, "java/");
    if (!is_carried && !frame->method->is_test_code &&
        (invocation->handed_back.kind || (!has_model && may_matter && takes_input(invocation)))) {
        g_autofree char *name = tk_call_short_name(invocation->callee->whole);
        tk_note_unmodelled(machine, name);
    }
    return logged;
}

static gboolean boxes_or_unboxes(const TkInvocation *invocation) {
    const TkReference *callee = invocation->callee;
    return invocation->count == 1 && g_str_has_prefix(callee->owner, "java/lang/") &&
           (g_str_equal(callee->name, "valueOf") || g_str_has_suffix(callee->name, "Value"));
}

TkDatum tk_finish_call(TkMachine *machine, TkDatum logged) {
    const TkInvocation *invocation = &machine->frame->invocation;
    machine->is_lost |= !invocation->callee;
    if (machine->is_lost)
        return logged;
    if (!invocation->call)
        return tk_finish_dynamic(machine, invocation, logged);
    if (invocation->result.kind)
        logged = tk_datum_adopt(machine, invocation->result, logged);
    else if (invocation->call->is_answer)
        logged = take_answer(machine, invocation, logged);
    else if (!invocation->is_traced && machine->options->has_inputs)
        logged = finish_untraced(machine, invocation, logged);
    if (!invocation->is_traced)
        tk_judge_call(machine, invocation, FALSE);
    logged.source =
        boxes_or_unboxes(invocation) ? invocation->arguments[0].source : invocation->call;
    return logged;
}

void tk_abort_call(TkMachine *machine) {
    const TkInvocation *invocation = &machine->frame->invocation;
    if (!invocation->call || invocation->is_traced)
        return;
    tk_judge_call(machine, invocation, FALSE);
    gboolean is_jdk = g_str_has_prefix(invocation->callee->owner, "java/");
    for (guint index = 0; is_jdk && !invocation->has_entered && index < invocation->count;
         index++) {
        TkDatum argument = invocation->arguments[index];
        if (argument.unknown && !argument.object)
            tk_decide(machine, tk_presence_formula(machine, argument), FALSE, TK_TRY_GUESS);
    }
}
