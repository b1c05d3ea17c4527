/* The loop of a replay: the innermost frame runs until it needs an event, and then takes one. */
#include "backends/jvm/classfile/trace_plan.h"
#include "backends/jvm/text.h"
#include "explore/machine.h"
#include "util/strings.h"

typedef struct {
    TkEventKind kind; /* 0 at the end */
    guint32 site;
    guint64 value;
} Event;

/* It passes over the descriptions of objects, but leaves the event itself. */
static Event peek(TkMachine *machine, TkCursor *events, TkCursor *after) {
    for (;;) {
        *after = *events;
        Event event = {tk_cursor_number(after, 1)};
        event.site = tk_cursor_number(after, 4);
        event.value = tk_cursor_number(after, 8);
        if (after->has_failed || machine->is_lost || event.kind != TK_EVENT_OBJECT)
            return after->has_failed ? (Event){0} : event;
        tk_object_describe(machine, event.site, event.value, after);
        *events = *after;
    }
}

static void run_operation(TkMachine *machine) {
    TkFrame *frame = machine->frame;
    const TkBytecode *code = &frame->method->code;
    const TkOperation *operation = tk_frame_operation(frame);
    guint8 opcode = operation->opcode;
    if (tk_traced_result(code->class, operation)) {
        (tk_is_call(opcode) ? tk_begin_call : tk_begin_access)(machine);
        frame->is_waiting = TRUE;
    } else if (operation->ending == TK_ENDING_JUMP && !tk_is_turn(code, frame->index)) {
        frame->index = tk_bytecode_target(code, operation, 0).operation;
        return;
    } else if (opcode == TK_OP_ATHROW || opcode == TK_OP_MONITORENTER ||
               opcode == TK_OP_MONITOREXIT) {
        frame->is_waiting =
            !tk_decide_dereference(machine, tk_pop(machine, 'L')) || opcode == TK_OP_ATHROW;
    } else if (operation->ending != TK_ENDING_NONE) {
        frame->is_waiting = TRUE;
    } else if (!tk_run_move(machine, operation)) {
        tk_run_arithmetic(machine, operation);
    }
    frame->index += !frame->is_waiting;
}

static void leave(TkMachine *machine) {
    g_ptr_array_remove_index(machine->frames, machine->frames->len - 1);
    machine->frame =
        machine->frames->len > 0 ? machine->frames->pdata[machine->frames->len - 1] : NULL;
}

static void free_frame(gpointer frame) {
    g_free(((TkFrame *)frame)->locals);
    g_free(frame);
}

static void take_parameters(TkMachine *machine, TkDatum *arguments, guint count) {
    const TkLoadedMethod *method = machine->frame->method;
    const TkReplayOptions *options = machine->options;
    guint first = !(method->code.method->access & TK_METHOD_STATIC);
    if (first && count > 0 && (options->has_fixture_inputs || options->has_parameter_fields)) {
        tk_object_track(arguments[0].object, "this");
        if (arguments[0].object)
            arguments[0].object->is_fixture = options->has_fixture_inputs;
    }
    TkCursor descriptor = method->code.method->descriptor;
    for (guint index = first, local = first; index < count; index++) {
        const char *own = tk_loaded_parameter_name(method, local);
        g_autofree char *name =
            own ? g_strdup(own) : g_strdup_printf("parameter%u", index - first + 1);
        arguments[index] = tk_unknown_arrive(
            machine, arguments[index], (TkAssignment){tk_argument_site(method->id, local)},
            tk_descriptor_letter(tk_descriptor_next(&descriptor)), name);
        local += tk_kind_width(arguments[index].kind);
    }
}

/* Returns their number; or -1 if the stack overflowed before all were logged. */
static int read_arguments(TkMachine *machine, const TkLoadedMethod *method, TkCursor *events,
                          TkDatum *arguments) {
    TkCursor descriptor = method->code.method->descriptor;
    gboolean has_this = !(method->code.method->access & TK_METHOD_STATIC);
    int count = 0;
    if (g_str_equal(method->self.name, "<init>"))
        arguments[count++] = (TkDatum){'L', .object = tk_object_new(machine, NULL)};
    for (guint local = count; count < TK_MOST_ARGUMENTS; count++) {
        char kind =
            has_this && count == 0 ? 'L' : tk_descriptor_kind(tk_descriptor_next(&descriptor));
        if (kind == 'V')
            break;
        TkCursor after;
        Event event = peek(machine, events, &after);
        if (event.kind != TK_EVENT_VALUE || event.site != tk_argument_site(method->id, local))
            return -1;
        *events = after;
        arguments[count] = tk_datum_logged(machine, kind, event.value);
        local += tk_kind_width(kind);
    }
    return count;
}

/* An inherited test is named after the class that runs it, so that its own calls can be told. */
static const char *name_root(const char *test, const TkReference *method) {
    g_autofree char *class = g_strdelimit(g_strndup(test, strcspn(test, ":")), ".", '/');
    g_autofree char *name = g_strjoin(":", class, method->name, method->descriptor, NULL);
    return tk_intern_text(name);
}

static void enter(TkMachine *machine, guint64 id, const char *test, TkCursor *events) {
    static const char *const opaque_names[] = {"equals", "hashCode", "toString", NULL};
    TkLoadedMethod *method = tk_loaded_method(machine->loaded, id);
    TkDatum arguments[TK_MOST_ARGUMENTS];
    int count = method ? read_arguments(machine, method, events, arguments) : -1;
    machine->is_lost |= !method;
    if (count < 0 || machine->is_lost)
        return;
    const TkJavaMethod *own = method->code.method;
    TkFrame *caller = machine->frame;
    TkFrame frame = {method, caller ? method->self.whole : name_root(test, &method->self),
                     ++machine->epoch,
                     .locals = g_new0(TkDatum, (gsize)own->max_locals + own->max_stack + 1)};
    frame.is_opaque =
        caller && (caller->is_opaque || (!(own->access & TK_METHOD_STATIC) &&
                                         g_strv_contains(opaque_names, method->self.name)));
    if (caller && !caller->method->is_test_code)
        frame.called_on = caller->called_on;
    g_ptr_array_add(machine->frames, machine->frame = g_memdup2(&frame, sizeof frame));
    if (caller)
        tk_link_entry(machine, caller, arguments, count);
    else if (machine->options->has_inputs)
        take_parameters(machine, arguments, count);
    if (method->is_test_code)
        tk_find_silent_checks(machine);
    else if (caller && caller->method->is_test_code && !(own->access & TK_METHOD_STATIC))
        machine->frame->called_on = arguments[0];
    for (guint index = 0, local = 0; index < (guint)count; index++) {
        tk_set_local(machine, local, arguments[index]);
        local += tk_kind_width(arguments[index].kind);
    }
}

static void resume_at(TkFrame *frame, guint32 index) {
    frame->index = index;
    frame->is_waiting = FALSE;
    frame->invocation = (TkInvocation){0};
}

static void take_value(TkMachine *machine, guint64 bits) {
    TkFrame *frame = machine->frame;
    const TkBytecode *code = &frame->method->code;
    const TkOperation *operation = tk_frame_operation(frame);
    char kind = tk_traced_result(code->class, operation);
    if (kind) {
        TkDatum logged = tk_datum_logged(machine, kind, bits);
        logged =
            (tk_is_call(operation->opcode) ? tk_finish_call : tk_finish_access)(machine, logged);
        if (logged.kind != 'V')
            tk_push(machine, logged);
        resume_at(frame, frame->index + 1);
    } else if (operation->ending == TK_ENDING_BRANCH || operation->ending == TK_ENDING_SWITCH) {
        tk_finish_branch(machine, bits);
        resume_at(frame, frame->index);
    } else if (operation->ending == TK_ENDING_JUMP) {
        resume_at(frame, tk_bytecode_target(code, operation, 0).operation);
    } else {
        machine->is_lost |= operation->opcode != TK_OP_RETURN ||
                            !tk_datum_agrees(frame->locals[0], tk_datum_logged(machine, 'L', bits));
    }
}

static void take_return(TkMachine *machine) {
    const TkFrame *frame = machine->frame;
    guint8 opcode = tk_frame_operation(frame)->opcode;
    machine->is_lost |= tk_frame_operation(frame)->ending != TK_ENDING_RETURN;
    if (machine->is_lost)
        return;
    TkDatum result =
        opcode == TK_OP_RETURN ? (TkDatum){0} : tk_pop(machine, "IJFDL"[opcode - TK_OP_IRETURN]);
    gboolean gives_result = frame->gives_result;
    gboolean is_input =
        !frame->is_opaque &&
        (result.formula || (result.unknown && tk_object_sort(tk_object_of(result))));
    leave(machine);
    if (gives_result && machine->frame)
        machine->frame->invocation.result = result;
    else if (is_input && machine->frame)
        machine->frame->invocation.handed_back = result;
}

static void take_exception(TkMachine *machine, Event event) {
    TkFrame *frame = machine->frame;
    tk_abort_call(machine);
    if (event.kind == TK_EVENT_CAUGHT) {
        frame->depth = 0;
        tk_push(machine, (TkDatum){'L', .object = tk_object_new(machine, NULL)});
        resume_at(frame, event.site - tk_first_site(frame->method->id));
        return;
    }
    const TkObject *thrown = tk_datum_logged(machine, 'L', event.value).object;
    leave(machine);
    if (!machine->frame && thrown) {
        machine->result->exception = thrown->class_name;
        machine->result->has_failed_assertion = thrown->bits != 0;
    }
}

/* A constructor cannot tell that an exception leaves it, and a probe that overflows the stack
 * cannot tell anything. */
static void find_frame(TkMachine *machine, guint32 site) {
    while (machine->frame &&
           site - tk_first_site(machine->frame->method->id) >= machine->frame->method->code.count) {
        tk_abort_call(machine);
        leave(machine);
    }
}

static void take_event(TkMachine *machine, Event event) {
    if (event.kind != TK_EVENT_MOCK)
        find_frame(machine, event.site);
    machine->is_lost |= !machine->frame;
    if (machine->is_lost)
        return;
    if (event.kind == TK_EVENT_MOCK)
        tk_note_answer(machine, tk_datum_logged(machine, 'L', event.site),
                       tk_datum_logged(machine, 'L', event.value));
    else if (event.kind == TK_EVENT_RETURN)
        take_return(machine);
    else if (event.kind == TK_EVENT_CAUGHT || event.kind == TK_EVENT_UNWIND)
        take_exception(machine, event);
    else if (event.kind == TK_EVENT_VALUE && event.site == tk_frame_site(machine->frame))
        take_value(machine, event.value);
    else
        machine->is_lost = TRUE;
}

static void follow(TkMachine *machine, const char *test, TkCursor events) {
    while (!machine->is_lost) {
        TkCursor after;
        Event event = peek(machine, &events, &after);
        if (!event.kind)
            break;
        events = after;
        if (event.kind == TK_EVENT_ENTER)
            enter(machine, event.value, test, &events);
        else
            take_event(machine, event);
        while (machine->frame && !machine->frame->is_waiting && !machine->is_lost)
            run_operation(machine);
    }
    machine->is_lost |= machine->frame && !machine->result->ending;
}

TkReplay *tk_replay(TkLoaded *loaded, TkCursor record, const TkReplayOptions *options) {
    TkReplay result = {g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(TkDecision)),
                       g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(TkArcTaken)),
                       g_ptr_array_new(),
                       g_ptr_array_new()};
    g_autofree char *test = tk_java_read_string(&record);
    result.ending = tk_java_read_string(&record);
    if (!*result.ending)
        g_clear_pointer(&result.ending, g_free);
    result.has_other_threads = tk_cursor_number(&record, 1) != 0;

    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(free_frame);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) visits = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) closures = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) conditions = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) names = tk_string_table_new();
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(objects, NULL);
    TkMachine machine = {.result = &result,
                         .arena = result.arena,
                         .scratch = scratch,
                         .options = options,
                         .loaded = loaded,
                         .frames = frames,
                         .objects = objects,
                         .tables = tables,
                         .visits = visits,
                         .closures = closures,
                         .conditions = conditions,
                         .names = names,
                         .checked = checked};
    follow(&machine, test, record);
    if (machine.is_lost) {
        g_free(result.ending);
        result.ending = g_strdup(TK_BREAK_LOST);
    }
    return g_memdup2(&result, sizeof result);
}

void tk_replay_free(TkReplay *replay) {
    g_ptr_array_unref(replay->arena);
    g_ptr_array_unref(replay->calls);
    g_array_unref(replay->decisions);
    g_ptr_array_unref(replay->unknowns);
    g_array_unref(replay->arcs);
    g_ptr_array_unref(replay->unmodelled);
    g_ptr_array_unref(replay->checks);
    g_free(replay->ending);
    g_free(replay);
}
