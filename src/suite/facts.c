#include "suite/facts.h"

#include <string.h>

enum {
    STRING_BLOCK_SIZE = 2048
};

TkFacts *tk_facts_new(void) {
    TkFacts *facts = g_new(TkFacts, 1);
    *facts =
        (TkFacts){g_array_new(FALSE, FALSE, sizeof(TkCall)),
                  g_array_new(FALSE, FALSE, sizeof(TkCall)), g_ptr_array_new(),
                  g_string_chunk_new(STRING_BLOCK_SIZE), g_array_new(FALSE, FALSE, sizeof(TkMark))};
    return facts;
}

TkFacts *tk_facts_from_source(const char *const *assertions) {
    TkFacts *facts = tk_facts_new();
    facts->is_from_source = TRUE;
    tk_facts_add_mark(facts, (TkMark){"", 0, TK_MARK_OWN_PATH, ""});
    for (gint64 index = 0; assertions[index]; index++)
        tk_facts_add_mark(facts, (TkMark){"", index, TK_MARK_ASSERTION, assertions[index]});
    return facts;
}

void tk_facts_free(TkFacts *facts) {
    g_array_unref(facts->calls);
    g_array_unref(facts->endpoints);
    g_ptr_array_unref(facts->exceptions);
    g_string_chunk_free(facts->strings);
    g_array_unref(facts->marks);
    g_free(facts);
}

const char *tk_facts_keep(TkFacts *facts, const char *text) {
    return g_string_chunk_insert_const(facts->strings, text);
}

void tk_facts_add_endpoint(TkFacts *facts, const char *caller, const char *method,
                           const char *uri) {
    TkCall call = {"", .caller = caller, .http_method = method, .uri = uri};
    g_array_append_val(facts->endpoints, call);
}

void tk_facts_add_mark(TkFacts *facts, TkMark mark) {
    mark = (TkMark){tk_facts_keep(facts, mark.path), mark.sequence, tk_facts_keep(facts, mark.kind),
                    tk_facts_keep(facts, mark.text)};
    g_array_append_val(facts->marks, mark);
}

const char *tk_facts_own_path(const TkFacts *facts) {
    for (guint index = 0; facts && index < facts->marks->len; index++) {
        if (g_str_equal(tk_facts_mark(facts, index)->kind, TK_MARK_OWN_PATH))
            return tk_facts_mark(facts, index)->path;
    }
    return NULL;
}

GPtrArray *tk_facts_own_marks(const TkFacts *facts, const char *kind) {
    const char *path = tk_facts_own_path(facts);
    GPtrArray *marks = g_ptr_array_new();
    for (guint index = 0; path && index < facts->marks->len; index++) {
        const TkMark *mark = tk_facts_mark(facts, index);
        if (g_str_equal(mark->kind, kind) && g_str_has_prefix(path, mark->path))
            g_ptr_array_add(marks, (gpointer)mark);
    }
    return marks;
}

static guint hash_mark(gconstpointer key) {
    const TkMark *mark = key;
    return g_direct_hash(mark->path) * 31 + (guint)mark->sequence;
}

static gboolean are_equal_marks(gconstpointer first, gconstpointer second) {
    return memcmp(first, second, sizeof(TkMark)) == 0;
}

static guint hash_call(gconstpointer key) {
    const TkCall *call = key;
    const char *fields[] = {call->path,        call->caller,      call->program_point,
                            call->frame_epoch, call->condition,   call->callee,
                            call->parameters,  call->http_method, call->uri};
    guint64 hash = call->sequence;
    for (gsize index = 0; index < G_N_ELEMENTS(fields); index++)
        hash = (hash + (guintptr)fields[index]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint)(hash >> 32);
}

static gboolean are_equal_calls(gconstpointer first, gconstpointer second) {
    return memcmp(first, second, offsetof(TkCall, uri_pattern)) == 0;
}

static void remove_repeated_rows(GArray *rows, GHashFunc hash, GEqualFunc are_equal) {
    g_autoptr(GHashTable) seen = g_hash_table_new(hash, are_equal);
    gsize size = g_array_get_element_size(rows);
    guint kept = 0;
    for (guint index = 0; index < rows->len; index++) {
        if (!g_hash_table_contains(seen, rows->data + size * index))
            g_hash_table_add(seen,
                             memmove(rows->data + size * kept++, rows->data + size * index, size));
    }
    g_array_set_size(rows, kept);
}

void tk_facts_remove_repeats(TkFacts *facts) {
    remove_repeated_rows(facts->calls, hash_call, are_equal_calls);
    remove_repeated_rows(facts->endpoints, hash_call, are_equal_calls);
    remove_repeated_rows(facts->marks, hash_mark, are_equal_marks);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint index = 0; index < facts->exceptions->len; index++) {
        if (g_hash_table_add(seen, facts->exceptions->pdata[index]))
            facts->exceptions->pdata[kept++] = facts->exceptions->pdata[index];
    }
    g_ptr_array_set_size(facts->exceptions, (int)kept);
}

int tk_call_compare(gconstpointer first, gconstpointer second) {
    const TkCall *left = *(const TkCall *const *)first;
    const TkCall *right = *(const TkCall *const *)second;
    int order = strcmp(left->path, right->path);
    return order != 0 ? order
                      : (left->sequence > right->sequence) - (left->sequence < right->sequence);
}

char *tk_call_parameter(const TkCall *call, guint index) {
    const char *start = call->parameters;
    const char *end = strchr(start, TK_PARAMETER_END);
    for (; end && index > 0; index--) {
        start = end + 1;
        end = strchr(start, TK_PARAMETER_END);
    }
    start += end && *start == TK_PARAMETER_TEXT;
    return end ? g_strndup(start, end - start) : NULL;
}

char *tk_call_short_name(const char *method) {
    gsize length = strcspn(method, "(");
    return g_strndup(method, length - (length > 0 && method[length] && method[length - 1] == ':'));
}

char *tk_call_canonical_name(const char *method) {
    const char *descriptor = strchr(method, '(');
    g_autofree char *name = tk_call_short_name(method);
    return descriptor ? g_strconcat(name, ":", descriptor, NULL) : g_steal_pointer(&name);
}

gboolean tk_facts_is_cut_short(const TkFacts *facts) {
    g_autoptr(GPtrArray) cuts = tk_facts_own_marks(facts, TK_MARK_CUT_SHORT);
    return cuts->len > 0;
}
