/* What test code means by its calls: stubbing, verifying or asserting. */
#include "explore/machine.h"
#include "util/strings.h"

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
    } else if (g_str_has_suffix(invocation->callee->owner, "/MockedStatic")
                   ? g_str_equal(name, "verify")
                   : g_str_has_prefix(name, "shouldHave")) {
        invocation->call->assertion = invocation->call->source_text;
    } else if (g_str_equal(name, "verify") || g_str_equal(name, "should")) {
        invocation->call->next_is = TK_MARK_VERIFYING;
    }
}

static gboolean starts_assertion(const char *name) {
    static const char *const prefixes[] = {"assert",   "expect",     "andExpect",
                                           "verifyNo", "verifyZero", NULL};
    return tk_has_any_prefix(name, prefixes) || g_str_equal(name, "fail");
}

/* A check that passes by not coming to `fail`, or to the error of Java's `assert`. */
void tk_find_silent_checks(TkMachine *machine) {
    const TkFrame *frame = machine->frame;
    if (!g_hash_table_add(machine->checked, frame->method))
        return;
    for (guint32 index = 0; index < frame->method->code.count; index++) {
        const TkReference *named = tk_loaded_reference(frame->method, index);
        guint8 opcode = frame->method->code.operations[index].opcode;
        if (opcode == TK_OP_NEW ? g_str_equal(named->owner, "java/lang/AssertionError")
                                : opcode == TK_OP_INVOKESTATIC && g_str_equal(named->name, "fail"))
            g_ptr_array_add(machine->result->checks,
                            (char *)tk_format_place(machine, frame, index, "no failure"));
    }
}

/* Such as assertTrue(x > 0), of which only `true` is left. */
static gboolean has_only_literals(const TkInvocation *invocation) {
    for (guint index = 0; index < invocation->count; index++) {
        TkDatum argument = invocation->arguments[index];
        const TkObject *object = tk_object_of(argument);
        if (argument.source ||
            (object && (object->closure || (object->form == TK_FORM_ARRAY && object->cells))))
            return FALSE;
    }
    return TRUE;
}

void tk_judge_call(TkMachine *machine, const TkInvocation *invocation, gboolean is_application) {
    TkReplayedCall *call = invocation->call;
    const TkFrame *caller =
        machine->frames->pdata[machine->frames->len - 1 - invocation->is_traced];
    if (!caller->method->is_test_code)
        return;
    const char *name = invocation->callee->name;
    call->source_text = tk_format_call(machine, invocation, is_application);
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
    gboolean is_then = g_str_has_suffix(invocation->callee->owner, "/BDDAssertions");
    gboolean starts = (starts_assertion(name) || is_then) && !call->is_answer;
    if (starts && has_only_literals(invocation))
        call->source_text = tk_format_place(machine, caller, caller->index, call->source_text);
    if (continues || call->is_verifying || starts)
        call->assertion = call->source_text;
    call->is_fluent = continues || is_then || g_str_has_prefix(name, "assertThat") ||
                      (starts && g_str_has_prefix(name, "expect"));
}
