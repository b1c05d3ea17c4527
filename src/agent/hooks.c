#include "agent/hooks.h"

#include <string.h>

#define NOTIFIER "org/junit/runner/notification/RunNotifier"
#define RESULT "junit/framework/TestResult"
#define ADAPTER "org/junit/platform/launcher/core/ExecutionListenerAdapter"
#define HELPER "org/testng/internal/TestListenerHelper"
#define INVOKER "org/testng/internal/Invoker"
#define NG_RESULT "(Lorg/testng/ITestResult;"
#define ONE "(Ljava/lang/Object;)V"
#define TWO "(Ljava/lang/Object;Ljava/lang/Object;)V"

/* The event is given the method's first one or two parameters, which are objects. */
typedef struct {
    const char *class;
    const char *method;
    const char *descriptor_start;
    const char *event;
} Hook;

static const Hook hooks[] = {
    {NOTIFIER, "fireTestStarted", "(L", "junit4Started" ONE},
    {NOTIFIER, "fireTestFailure", "(L", "junit4Failed" ONE},
    {NOTIFIER, "fireTestAssumptionFailed", "(L", "junit4Abandoned" ONE},
    {NOTIFIER, "fireTestIgnored", "(L", "junit4Ignored" ONE},
    {NOTIFIER, "fireTestFinished", "(L", "junit4Finished" ONE},
    {RESULT, "startTest", "(L", "junit3Started" ONE},
    {RESULT, "addError", "(Ljunit/framework/Test;L", "junit3Failed" TWO},
    {RESULT, "addFailure", "(Ljunit/framework/Test;L", "junit3Failed" TWO},
    {RESULT, "endTest", "(L", "junit3Finished" ONE},
    {ADAPTER, "executionStarted", "(L", "platformStarted" ONE},
    {ADAPTER, "executionSkipped", "(L", "platformSkipped" ONE},
    {ADAPTER, "executionFinished", "(Lorg/junit/platform/engine/TestDescriptor;L",
     "platformFinished" TWO},
    {HELPER, "runTestListeners", NG_RESULT, "testngReported" ONE},
    {HELPER, "runPreConfigurationListeners", NG_RESULT, "testngConfiguring" ONE},
    {HELPER, "runPostConfigurationListeners", NG_RESULT, "testngConfigured" ONE},
    {INVOKER, "runTestListeners", NG_RESULT "Ljava/util/List;", "testngReported" ONE},
    {NULL},
};

bool tk_hooks_are_in(const char *name) {
    const Hook *hook = hooks;
    while (hook->class && strcmp(hook->class, name) != 0)
        hook++;
    return hook->class != NULL;
}

bool tk_hooks_insert(TkCaller *caller, TkPatch *patch) {
    const TkJavaMethod *method = patch->code->method;
    for (const Hook *hook = hooks; hook->class; hook++) {
        if (!tk_text_equals(patch->code->class->name, hook->class) ||
            !tk_text_equals(method->name, hook->method) ||
            !tk_text_starts(method->descriptor, hook->descriptor_start))
            continue;
        int first = method->access & TK_METHOD_STATIC ? 0 : 1;
        tk_buffer_number(&patch->prologue, TK_OP_ALOAD_0 + first, 1);
        if (strstr(hook->event, TWO))
            tk_buffer_number(&patch->prologue, TK_OP_ALOAD_0 + first + 1, 1);
        tk_emit_call(caller, &patch->prologue, TK_EVENTS_CLASS, hook->event);
        patch->extra_stack = TK_PROBE_STACK;
        return true;
    }
    return false;
}
