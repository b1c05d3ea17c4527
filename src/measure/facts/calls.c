#include "measure/facts/calls.h"

#include "measure/facts/requests.h"
#include "util/error.h"
#include "util/strings.h"

gboolean tk_domain_from_name(const char *name, TkDomain *domain, GError **error) {
    *domain = g_str_equal(name, "endpoint") ? TK_DOMAIN_ENDPOINT : TK_DOMAIN_INVOKES;
    return *domain == TK_DOMAIN_ENDPOINT || g_str_equal(name, "invokes") ||
           tk_fail(error, "unknown domain \"%s\": the domains are invokes, endpoint", name);
}

static gboolean has_prefix(const char *name, const char *prefix) {
    for (; *prefix; name++, prefix++) {
        if (*name != *prefix && !(*name == '/' && *prefix == '.'))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_any_prefix(const char *name, GStrv prefixes) {
    for (; name && prefixes && *prefixes; prefixes++) {
        if (has_prefix(name, *prefixes))
            return TRUE;
    }
    return FALSE;
}

static char *place_of(const char *path, gint64 sequence) {
    return g_strdup_printf("%s%" G_GINT64_FORMAT, path, sequence);
}

static void find_stubs(const TkFacts *facts) {
    g_autoptr(GHashTable) places = tk_string_table_new();
    for (guint index = 0; index < facts->marks->len; index++) {
        const TkMark *mark = tk_facts_mark(facts, index);
        if (g_str_equal(mark->kind, TK_MARK_STUBBING) || g_str_equal(mark->kind, TK_MARK_VERIFYING))
            g_hash_table_add(places, place_of(mark->path, mark->sequence));
    }
    for (guint index = 0; g_hash_table_size(places) > 0 && index < facts->calls->len; index++) {
        TkCall *call = tk_call_at(facts->calls, index);
        g_autofree char *place = place_of(call->path, call->sequence);
        call->is_no_request = g_hash_table_contains(places, place);
    }
}

static void leave_out(const TkFacts *facts, const TkCallOptions *options) {
    const GArray *calls = tk_facts_requests(facts);
    const char *own_path = options->is_own_path_only ? tk_facts_own_path(facts) : NULL;
    for (guint index = 0; index < calls->len; index++) {
        TkCall *call = tk_call_at(calls, index);
        call->is_caller_left_out = has_any_prefix(call->caller, options->left_out_callers) ||
                                   (own_path && !g_str_has_prefix(own_path, call->path));
        call->is_callee_left_out = has_any_prefix(call->callee, options->left_out_callees);
    }
}

static gboolean match_uris(TkFacts *facts, TkUriPatterns *patterns, GError **error) {
    const GArray *calls = tk_facts_requests(facts);
    for (guint index = 0; index < calls->len; index++) {
        TkCall *call = tk_call_at(calls, index);
        call->uri_pattern = call->uri;
        if (call->uri && patterns &&
            !(call->uri_pattern = tk_uri_patterns_find(patterns, call->uri, error)))
            return FALSE;
    }
    return TRUE;
}

gboolean tk_calls_annotate(TkSuite *suite, const TkCallOptions *options, GError **error) {
    g_autoptr(TkEndpointRules) rules = tk_endpoint_rules_new(options->endpoint_rules);
    for (guint index = 0; index < tk_suite_size(suite); index++) {
        TkFacts *facts = tk_suite_test(suite, index)->facts;
        if (!facts)
            continue;
        leave_out(facts, options);
        if (!options->has_stubbed_requests)
            find_stubs(facts);
        tk_requests_find(facts, rules);
        if (!match_uris(facts, suite->uri_patterns, error))
            return FALSE;
    }
    return TRUE;
}

GPtrArray *tk_calls_select(const TkFacts *facts, TkDomain domain) {
    gboolean wants_endpoints = domain == TK_DOMAIN_ENDPOINT;
    GPtrArray *selected = g_ptr_array_new();
    const GArray *calls = !facts ? NULL : wants_endpoints ? tk_facts_requests(facts) : facts->calls;
    for (guint index = 0; calls && index < calls->len; index++) {
        TkCall *call = tk_call_at(calls, index);
        if (!call->is_caller_left_out && (wants_endpoints || !call->is_callee_left_out))
            g_ptr_array_add(selected, call);
    }
    return selected;
}

char *tk_calls_element(const TkCall *call, TkDomain domain) {
    if (domain == TK_DOMAIN_INVOKES)
        return tk_call_canonical_name(call->callee);
    return call->http_method ? g_strconcat(call->http_method, " ", call->uri_pattern, NULL) : NULL;
}

static TkFeatureSet *features_of(const TkFacts *facts, TkDomain domain, TkSites *sites) {
    g_autoptr(GPtrArray) calls = tk_calls_select(facts, domain);
    g_autoptr(GArray) items = tk_items_new();
    for (guint index = 0; index < calls->len; index++) {
        g_autofree char *element = tk_calls_element(calls->pdata[index], domain);
        if (element)
            tk_items_add(items, tk_feature(tk_sites_intern(sites, element), 0), 1);
    }
    return tk_feature_set_new(items);
}

void tk_calls_add_features(TkSuite *suite) {
    for (guint index = 0; index < tk_suite_size(suite); index++) {
        TkTest *test = suite->tests->pdata[index];
        /* A recording has shown that it runs none of the application, whatever it calls. */
        if (!test->facts || (test->launch.runner && !tk_profile_has_code(&test->profile)))
            continue;
        gboolean has_exception =
            !tk_facts_own_path(test->facts) && test->facts->exceptions->len > 0;
        if ((has_exception || tk_facts_is_cut_short(test->facts)) &&
            !tk_profile_has_code(&test->profile))
            tk_test_mark_partial(test, has_exception ? "an exception cut its facts short"
                                                     : "its own path was cut short");
        test->profile.sets[TK_KIND_CALL] =
            features_of(test->facts, TK_DOMAIN_INVOKES, suite->sites);
        test->profile.sets[TK_KIND_ENDPOINT] =
            features_of(test->facts, TK_DOMAIN_ENDPOINT, suite->sites);
    }
}
