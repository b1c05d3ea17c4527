/* Facts do not say which object a call was made on. So a request that is built over several calls
 * is followed along each trace, on the assumption that one is finished before the next begins. */
#include "measure/facts/requests.h"

#include "measure/facts/traces.h"

#include <string.h>

/* What is known after some call. */
typedef struct {
    const char *method; /* of the request being built */
    const char *uri;
    const char *address; /* of the latest java.net.URI */
} Progress;

typedef struct {
    TkFacts *facts;
    TkEndpointRules *rules;
    GArray *progress; /* before each call of the trace, and after the last */
} Finder;

static gboolean has_uri_type(const char *callee, int position) {
    const char *type = strchr(callee, '(');
    for (type = type ? type + 1 : ""; position > 0 && *type; position--) {
        type += strspn(type, "[");
        type += *type == 'L' ? strcspn(type, ";") : 0;
        type += *type != '\0';
    }
    return g_str_has_prefix(type, "Ljava/net/URI;");
}

static const char *find_uri(const Finder *finder, const TkCall *call, int position,
                            const char *address) {
    g_autofree char *text = position >= 0 ? tk_call_parameter(call, position) : NULL;
    if (!text)
        return NULL;
    gboolean is_literal = text[0] == '/' || strstr(text, "://");
    if (address && !is_literal && has_uri_type(call->callee, position))
        return address;
    return tk_facts_keep(finder->facts, text);
}

static const char *find_method(const TkEndpointRule *rule, const TkCall *call) {
    if (rule->method_from == TK_FROM_NOWHERE)
        return rule->method;
    if (rule->method_from == TK_FROM_NAME)
        return tk_http_method_starting(strchr(call->callee, ':') + 1);
    g_autofree char *text = tk_call_parameter(call, rule->method_from);
    return text ? tk_http_method_named(text) : NULL;
}

static Progress follow(const Finder *finder, TkCall *call, Progress before) {
    const TkEndpointRule *rule = tk_endpoint_rules_find(finder->rules, call->callee);
    /* One request, however often a client's own methods pass it on. */
    if (!rule || call->is_caller_left_out || call->is_no_request ||
        tk_endpoint_rules_find(finder->rules, call->caller))
        return before;
    gboolean is_fresh = rule->step == TK_STEP_WHOLE || rule->step == TK_STEP_FIRST;
    Progress after = before;
    if (is_fresh || rule->method_from != TK_FROM_NOWHERE)
        after.method = find_method(rule, call);
    if (is_fresh || rule->uri_from != TK_FROM_NOWHERE)
        after.uri = find_uri(finder, call, rule->uri_from, before.address);
    if (rule->step == TK_STEP_ADDRESS)
        return (Progress){before.method, before.uri, after.uri};
    if ((rule->step == TK_STEP_WHOLE || rule->step == TK_STEP_LAST) && after.method && after.uri) {
        call->http_method = after.method;
        call->uri = after.uri;
    }
    if (rule->step == TK_STEP_LAST)
        return (Progress){.address = before.address};
    return rule->step == TK_STEP_WHOLE ? before : after;
}

static gboolean follow_trace(const GPtrArray *trace, guint shared, gpointer data) {
    const Finder *finder = data;
    g_array_set_size(finder->progress, trace->len + 1);
    Progress *progress = &g_array_index(finder->progress, Progress, 0);
    for (guint index = shared; index < trace->len; index++)
        progress[index + 1] = follow(finder, trace->pdata[index], progress[index]);
    return TRUE;
}

void tk_requests_find(TkFacts *facts, TkEndpointRules *rules) {
    g_autoptr(GPtrArray) calls = g_ptr_array_sized_new(facts->calls->len);
    for (guint index = 0; index < facts->calls->len; index++)
        g_ptr_array_add(calls, tk_call_at(facts->calls, index));
    g_autoptr(GArray) progress = g_array_new(FALSE, TRUE, sizeof(Progress));
    tk_traces_walk(calls, follow_trace, &(Finder){facts, rules, progress});
}
