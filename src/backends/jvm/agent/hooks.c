#include "backends/jvm/agent/hooks.h"

#include "backends/jvm/agent/memo.h"
#include "backends/jvm/agent/probes.h"
#include "backends/jvm/agent/roles.h"
#include "backends/jvm/agent/serving.h"

#include <string.h>

#define NOTIFIER "org/junit/runner/notification/RunNotifier"
#define RUNNER "org/junit/runners/ParentRunner"
#define RESULT "junit/framework/TestResult"
#define ADAPTER "org/junit/platform/launcher/core/ExecutionListenerAdapter"
#define TASK "org/junit/platform/engine/support/hierarchical/NodeTestTask"
#define HELPER "org/testng/internal/TestListenerHelper"
#define CONTEXTS "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate"
#define ANNOTATIONS "org/junit/platform/commons/util/AnnotationUtils"
#define REFLECTION "org/junit/platform/commons/util/ReflectionUtils"
#define CLASS "Ljava/lang/Class;"
#define TEXT "Ljava/lang/String;"
#define MOCKITO "org/mockito/internal/"
#define NG_RESULT "(Lorg/testng/ITestResult;"
#define ONE "(Ljava/lang/Object;)V"
#define TWO "(Ljava/lang/Object;Ljava/lang/Object;)V"

typedef enum {
    HOOK_EVENT, /* gets as many of the method's first parameters as it has itself */
    HOOK_LATE,  /* likewise, but as the method returns */
    HOOK_SCOPE, /* gets `this`, and its scope closes as the method ends */
    HOOK_CACHE, /* has no event: what the method makes serves many tests, and is charged to none */
    HOOK_MEMO,  /* is only for servers of mutants */
    /* These two are only for traces. */
    HOOK_MOCK, /* answers a call of a mock */
    HOOK_REAL, /* runs the real method, as for a spy */
} HookKind;

typedef struct {
    const char *class;
    const char *method;
    const char *descriptor_start;
    const char *event;
    HookKind kind;
} Hook;

static const Hook hooks[] = {
    {NOTIFIER, "fireTestStarted", "(L", "junit4Started" ONE, HOOK_LATE},
    {NOTIFIER, "fireTestFailure", "(L", "junit4Failed" ONE},
    {NOTIFIER, "fireTestAssumptionFailed", "(L", "junit4Abandoned" ONE},
    {NOTIFIER, "fireTestIgnored", "(L", "junit4Ignored" ONE},
    {NOTIFIER, "fireTestFinished", "(L", "junit4Finished" ONE},
    {"org/junit/runners/Parameterized", "<init>", "(Ljava/lang/Class;)", "junit4Listing" ONE},
    {RUNNER, "run", "(L", "junit4Entered" ONE, HOOK_SCOPE},
    {RESULT, "startTest", "(L", "junit3Started" ONE},
    {RESULT, "addError", "(Ljunit/framework/Test;L", "junit3Failed" TWO},
    {RESULT, "addFailure", "(Ljunit/framework/Test;L", "junit3Failed" TWO},
    {RESULT, "endTest", "(L", "junit3Finished" ONE},
    {TASK, "prepare", "()", "platformPreparing()V"},
    {ADAPTER, "executionStarted", "(L", "platformStarted" ONE},
    {ADAPTER, "executionSkipped", "(L", "platformSkipped" ONE},
    {ADAPTER, "executionFinished", "(Lorg/junit/platform/engine/TestDescriptor;L",
     "platformFinished" TWO},
    {"org/testng/internal/TestInvoker", "runTestResultListener", NG_RESULT, "testngReported" ONE},
    {"org/testng/internal/invokers/TestInvoker", "runTestResultListener", NG_RESULT,
     "testngReported" ONE},
    {HELPER, "runPreConfigurationListeners", NG_RESULT, "testngConfiguring" ONE},
    {HELPER, "runPostConfigurationListeners", NG_RESULT, "testngConfigured" ONE},
    {"org/testng/internal/Invoker", "runTestListeners", NG_RESULT ")", "testngReported" ONE},
    {TK_PROCESS_CLASS, "start", "([" TEXT "Ljava/util/Map;", "starting" TWO},
    {CONTEXTS, "loadContext", "(L", NULL, HOOK_CACHE},
    {RUNNER, "createTestClass", "(" CLASS ")", NULL, HOOK_MEMO},
    {ANNOTATIONS, "findAnnotatedMethods",
     "(" CLASS CLASS "L" REFLECTION "$HierarchyTraversalMode;)", NULL, HOOK_MEMO},
    {ANNOTATIONS, "findAnnotation", "(Ljava/lang/reflect/AnnotatedElement;" CLASS ")", NULL,
     HOOK_MEMO},
    {REFLECTION, "findMethod", "(" CLASS TEXT TEXT ")", NULL, HOOK_MEMO},
    {MOCKITO "handler/InvocationNotifierHandler", "handle", "(L", NULL, HOOK_MOCK},
    {MOCKITO "invocation/InvocationImpl", "callRealMethod", "()", NULL, HOOK_REAL},
    {MOCKITO "invocation/InterceptedInvocation", "callRealMethod", "()", NULL, HOOK_REAL},
    {MOCKITO "creation/bytebuddy/InterceptedInvocation", "callRealMethod", "()", NULL, HOOK_REAL},
    {NULL},
};

static bool is_wanted(const Hook *hook) {
    if (hook->kind == HOOK_MEMO)
        return tk_roles_mode() == TK_MODE_SERVER;
    return hook->kind < HOOK_MOCK || tk_mode_has_traces(tk_roles_mode());
}

bool tk_hooks_are_in(const char *name) {
    const Hook *hook = hooks;
    while (hook->class && strcmp(hook->class, name) != 0)
        hook++;
    return hook->class && is_wanted(hook);
}

static void emit_event(TkCaller *caller, const Hook *hook, const TkPatch *patch, TkBuffer *code) {
    int first = patch->code->method->access & TK_METHOD_STATIC || hook->kind == HOOK_SCOPE ? 0 : 1;
    int count = strstr(hook->event, TWO) ? 2 : strstr(hook->event, ONE) != NULL;
    for (int local = first; local < first + count; local++)
        tk_buffer_number(code, TK_OP_ALOAD_0 + local, 1);
    tk_emit_call(caller, code, TK_EVENTS_CLASS, hook->event);
}

static void insert_event(TkCaller *caller, const Hook *hook, TkPatch *patch) {
    if (hook->kind != HOOK_LATE)
        emit_event(caller, hook, patch, &patch->prologue);
    for (uint32_t index = 0; hook->kind == HOOK_LATE && index < patch->code->count; index++) {
        if (patch->code->operations[index].ending == TK_ENDING_RETURN)
            emit_event(caller, hook, patch, &patch->insertions[index].before);
    }
    if (hook->kind == HOOK_SCOPE)
        tk_emit_at_exits(caller, patch, TK_EVENTS_CLASS, "left()V");
    patch->extra_stack = TK_PROBE_STACK;
}

static void insert_mock(TkCaller *caller, TkPatch *patch) {
    tk_emit_call(caller, &patch->prologue, TK_TRACE_CLASS, "asked()V");
    for (uint32_t index = 0; index < patch->code->count; index++) {
        TkBuffer *code = &patch->insertions[index].before;
        if (patch->code->operations[index].opcode != TK_OP_ARETURN)
            continue;
        tk_buffer_number(code, TK_OP_ALOAD_0 + 1, 1);
        tk_emit_call(caller, code, TK_TRACE_CLASS,
                     "answered(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    }
    tk_emit_call(caller, &patch->unwinding, TK_TRACE_CLASS, "unanswered()V");
    patch->extra_stack = TK_PROBE_STACK;
}

bool tk_hooks_insert(TkCaller *caller, TkPatch *patch) {
    const TkJavaMethod *method = patch->code->method;
    const Hook *hook = hooks;
    while (hook->class &&
           !(is_wanted(hook) && tk_text_equals(patch->code->class->name, hook->class) &&
             tk_text_equals(method->name, hook->method) &&
             tk_text_starts(method->descriptor, hook->descriptor_start)))
        hook++;
    if (hook->kind == HOOK_CACHE && tk_roles_mode() == TK_MODE_SERVER) {
        tk_serving_insert_cache(caller, patch);
    } else if (hook->kind == HOOK_CACHE) {
        tk_probes_mute(caller, patch);
    } else if (hook->kind == HOOK_MEMO) {
        tk_memo_insert(caller, patch);
    } else if (hook->kind == HOOK_MOCK) {
        insert_mock(caller, patch);
    } else if (hook->kind == HOOK_REAL) {
        tk_emit_call(caller, &patch->prologue, TK_TRACE_CLASS, "enterReal()V");
        tk_emit_at_exits(caller, patch, TK_TRACE_CLASS, "leaveReal()V");
    } else if (hook->class) {
        insert_event(caller, hook, patch);
    }
    return hook->class != NULL;
}

void tk_hooks_insert_building(TkCaller *caller, const char *class_name, TkPatch *patch) {
    tk_emit_constant(&patch->prologue, tk_editor_add_string(caller->editor, class_name));
    tk_emit_call(caller, &patch->prologue, TK_EVENTS_CLASS, "building(Ljava/lang/String;)V");
    patch->extra_stack = TK_PROBE_STACK;
}
