#include "measure/facts/endpoint_rules.h"

#include "suite/facts.h"

#include <string.h>

#define VERBS "get post put patch delete head options"
#define MOCK_MVC "org/springframework/*RequestBuilders"
#define TEMPLATES "org/springframework/*RestTemplate org/springframework/*RestOperations"
#define REQUEST_ENTITY "org/springframework/http/RequestEntity"
#define WEB_CLIENTS                                                                                \
    "org/springframework/*WebTestClient org/springframework/*WebClient "                           \
    "org/springframework/*RestClient"
#define REST_ASSURED                                                                               \
    "*/restassured/RestAssured */restassured/*/RestAssuredMockMvc "                                \
    "*/restassured/*RequestSpecification* */restassured/*RequestSender*"
#define HTTP_BUILDERS                                                                              \
    "java/net/http/HttpRequest$Builder jdk/internal/net/http/HttpRequestBuilderImpl"
#define HTTP_METHOD "Lorg/springframework/http/HttpMethod;"

/* Classes, names, where the HTTP method comes from, where the URI does, the step, and a fixed
 * method. */
static const TkEndpointRule usual_rules[] = {
    {MOCK_MVC, VERBS, TK_FROM_NAME, 0},
    {MOCK_MVC, "request multipart:(" HTTP_METHOD "*", 0, 1},
    {MOCK_MVC, "multipart fileUpload", TK_FROM_NOWHERE, 0, TK_STEP_WHOLE, "POST"},

    {TEMPLATES, "getFor* postFor* patchFor* headFor* optionsFor* put delete", TK_FROM_NAME, 0},
    {TEMPLATES, "exchange:(L" REQUEST_ENTITY ";*", TK_FROM_NOWHERE, TK_FROM_NOWHERE, TK_STEP_LAST},
    {TEMPLATES, "exchange execute", 1, 0},
    {REQUEST_ENTITY, VERBS, TK_FROM_NAME, 0, TK_STEP_FIRST},
    {REQUEST_ENTITY, "method <init>:(" HTTP_METHOD "*", 0, 1, TK_STEP_FIRST},
    {REQUEST_ENTITY, "<init>:(L*;L*;" HTTP_METHOD "*", 2, 3, TK_STEP_FIRST},
    {REQUEST_ENTITY, "<init>", 1, 2, TK_STEP_FIRST},

    {WEB_CLIENTS, VERBS, TK_FROM_NAME, TK_FROM_NOWHERE, TK_STEP_FIRST},
    {WEB_CLIENTS, "method", 0, TK_FROM_NOWHERE, TK_STEP_FIRST},
    {"org/springframework/*Client$*UriSpec", "uri:(Ljava/lang/String;* uri:(Ljava/net/URI;*",
     TK_FROM_NOWHERE, 0, TK_STEP_LAST},

    {REST_ASSURED, VERBS, TK_FROM_NAME, 0},
    {REST_ASSURED, "request", 0, 1},

    {"java/net/http/HttpRequest", "newBuilder", TK_FROM_NOWHERE, 0, TK_STEP_FIRST, "GET"},
    {HTTP_BUILDERS, "uri", TK_FROM_NOWHERE, 0, TK_STEP_MIDDLE},
    {HTTP_BUILDERS, "GET POST PUT DELETE HEAD", TK_FROM_NAME, TK_FROM_NOWHERE, TK_STEP_MIDDLE},
    {HTTP_BUILDERS, "method", 0, TK_FROM_NOWHERE, TK_STEP_MIDDLE},
    {HTTP_BUILDERS, "build", TK_FROM_NOWHERE, TK_FROM_NOWHERE, TK_STEP_LAST},

    {"java/net/URI", "create <init>:(Ljava/lang/String;)V", TK_FROM_NOWHERE, 0, TK_STEP_ADDRESS},
};

static const char *const http_methods[] = {"GET",  "POST",    "PUT",   "PATCH",   "DELETE",
                                           "HEAD", "OPTIONS", "TRACE", "CONNECT", NULL};

typedef struct {
    const TkEndpointRule *rule;
    GPtrArray *classes; /* of GPatternSpec */
    GPtrArray *names;
} Matcher;

struct TkEndpointRules {
    GArray *matchers;
    GHashTable *found; /* by method; NULL where there is no rule */
};

static GPtrArray *compile_globs(const char *text) {
    GPtrArray *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    g_auto(GStrv) globs = g_strsplit(text, " ", -1);
    for (GStrv glob = globs; *glob; glob++)
        g_ptr_array_add(patterns, g_pattern_spec_new(*glob));
    return patterns;
}

static void add_matcher(TkEndpointRules *rules, const TkEndpointRule *rule) {
    Matcher matcher = {rule, compile_globs(rule->classes), compile_globs(rule->names)};
    g_array_append_val(rules->matchers, matcher);
}

static void clear_matcher(gpointer matcher) {
    g_ptr_array_unref(((Matcher *)matcher)->classes);
    g_ptr_array_unref(((Matcher *)matcher)->names);
}

TkEndpointRules *tk_endpoint_rules_new(const GArray *own) {
    TkEndpointRules *rules = g_new(TkEndpointRules, 1);
    *rules = (TkEndpointRules){g_array_new(FALSE, FALSE, sizeof(Matcher)),
                               g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(rules->matchers, clear_matcher);
    for (guint index = 0; own && index < own->len; index++)
        add_matcher(rules, &g_array_index(own, TkEndpointRule, index));
    for (gsize index = 0; index < G_N_ELEMENTS(usual_rules); index++)
        add_matcher(rules, &usual_rules[index]);
    return rules;
}

void tk_endpoint_rules_free(TkEndpointRules *rules) {
    g_array_unref(rules->matchers);
    g_hash_table_unref(rules->found);
    g_free(rules);
}

static gboolean matches_any(const GPtrArray *patterns, const char *text) {
    for (guint index = 0; index < patterns->len; index++) {
        if (g_pattern_spec_match_string(patterns->pdata[index], text))
            return TRUE;
    }
    return FALSE;
}

static const TkEndpointRule *search(const TkEndpointRules *rules, const char *method) {
    g_autofree char *valid = g_utf8_make_valid(method, -1);
    g_autofree char *class = tk_call_canonical_name(valid);
    char *signature = strchr(class, ':');
    if (!signature)
        return NULL;
    *signature++ = '\0';
    g_autofree char *name = g_strndup(signature, strcspn(signature, ":"));
    for (guint index = 0; index < rules->matchers->len; index++) {
        const Matcher *matcher = &g_array_index(rules->matchers, Matcher, index);
        if (matches_any(matcher->classes, class) &&
            (matches_any(matcher->names, name) || matches_any(matcher->names, signature)))
            return matcher->rule;
    }
    return NULL;
}

const TkEndpointRule *tk_endpoint_rules_find(TkEndpointRules *rules, const char *method) {
    gpointer rule = NULL;
    if (!g_hash_table_lookup_extended(rules->found, method, NULL, &rule)) {
        rule = (gpointer)search(rules, method);
        g_hash_table_insert(rules->found, (char *)method, rule);
    }
    return rule;
}

const char *tk_http_method_starting(const char *name) {
    const char *const *method = http_methods;
    while (*method && g_ascii_strncasecmp(name, *method, strlen(*method)) != 0)
        method++;
    return *method;
}

const char *tk_http_method_named(const char *text) {
    const char *name = strrchr(text, '.') ? strrchr(text, '.') + 1 : text;
    const char *method = tk_http_method_starting(name);
    return method && !name[strlen(method)] ? method : NULL;
}
