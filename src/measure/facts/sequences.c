#include "measure/facts/sequences.h"

#include "measure/facts/traces.h"
#include "util/error.h"

#include <string.h>

typedef struct {
    TkSequences *result;
    TkDomain domain;
    GHashTable *numbers; /* of sequences */
    guint64 call_count;
    GArray *elements; /* of the trace at hand */
    GArray *lengths;  /* of `elements` before each of its calls, and after the last */
    /* Of the test at hand. */
    char *own_method; /* NULL unless only its own calls count */
    GArray *own;
    GHashTable *has;
} Builder;

gboolean tk_trace_source_from_name(const char *name, TkTraceSource *source, GError **error) {
    *source = g_str_equal(name, "iseq") ? TK_SOURCE_ISEQ : TK_SOURCE_TRACE;
    return *source == TK_SOURCE_ISEQ || g_str_equal(name, "trace") ||
           tk_fail(error, "unknown source \"%s\": the sources are trace, iseq", name);
}

static guint hash_sequence(gconstpointer key) {
    const TkSequence *sequence = key;
    guint hash = sequence->length;
    for (guint32 index = 0; index < sequence->length; index++)
        hash = hash * 31 + sequence->elements[index];
    return hash;
}

static gboolean are_equal_sequences(gconstpointer first, gconstpointer second) {
    const TkSequence *left = first;
    const TkSequence *right = second;
    return left->length == right->length &&
           memcmp(left->elements, right->elements, left->length * sizeof(guint32)) == 0;
}

static void free_sequence(gpointer sequence) {
    g_free(((TkSequence *)sequence)->elements);
    g_free(sequence);
}

static guint32 intern_sequence(Builder *builder) {
    TkSequence sequence = {&g_array_index(builder->elements, guint32, 0), builder->elements->len};
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(builder->numbers, &sequence, NULL, &number))
        return GPOINTER_TO_UINT(number);
    GPtrArray *sequences = builder->result->sequences;
    sequence.elements = g_memdup2(sequence.elements, sequence.length * sizeof(guint32));
    TkSequence *copy = g_memdup2(&sequence, sizeof sequence);
    g_hash_table_insert(builder->numbers, copy, GUINT_TO_POINTER(sequences->len));
    g_ptr_array_add(sequences, copy);
    return sequences->len - 1;
}

static void add_element(Builder *builder, const TkCall *call) {
    g_autofree char *caller = builder->own_method ? tk_call_short_name(call->caller) : NULL;
    if (g_strcmp0(caller, builder->own_method) != 0)
        return;
    g_autofree char *name = tk_calls_element(call, builder->domain);
    if (name)
        g_array_append_vals(builder->elements,
                            &(guint32){tk_sites_intern(builder->result->names, name)}, 1);
}

static gboolean add_trace(const GPtrArray *trace, guint shared, gpointer data) {
    Builder *builder = data;
    g_array_set_size(builder->lengths, trace->len + 1);
    guint *lengths = &g_array_index(builder->lengths, guint, 0);
    g_array_set_size(builder->elements, lengths[shared]);
    for (guint index = shared; index < trace->len; index++) {
        add_element(builder, trace->pdata[index]);
        lengths[index + 1] = builder->elements->len;
    }
    if (builder->elements->len == 0)
        return TRUE;
    guint32 number = intern_sequence(builder);
    if (g_hash_table_add(builder->has, GUINT_TO_POINTER(number)))
        g_array_append_val(builder->own, number);
    return TRUE;
}

static gboolean count_calls(const GPtrArray *trace, G_GNUC_UNUSED guint shared, gpointer count) {
    *(guint64 *)count += trace->len;
    return *(guint64 *)count <= TK_MOST_TRACE_CALLS;
}

/* pkg.Class:method[2] is run by pkg/Class:method. */
static char *method_of(const char *test) {
    const char *colon = strchr(test, ':');
    gsize length = colon ? (gsize)(colon - test) + strcspn(colon, "[") : strlen(test);
    return g_strdelimit(g_strndup(test, length), ".", '/');
}

static gboolean add_test(Builder *builder, const TkTest *test, TkTraceSource source) {
    g_autoptr(GPtrArray) calls = tk_calls_select(test->facts, builder->domain);
    g_autofree char *own_method =
        source == TK_SOURCE_ISEQ ? method_of(tk_test_own_name(test)) : NULL;
    g_autoptr(GHashTable) has = g_hash_table_new(NULL, NULL);
    builder->own_method = own_method;
    builder->has = has;
    builder->own = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_ptr_array_add(builder->result->of_test, builder->own);
    return tk_traces_walk(calls, count_calls, &builder->call_count) &&
           tk_traces_walk(calls, add_trace, builder);
}

static void count_distinct(TkSequences *sequences) {
    g_autofree guint *last_posting = g_new0(guint, tk_sites_count(sequences->names) + 1);
    for (guint number = 0; number < sequences->sequences->len; number++) {
        TkSequence *sequence = sequences->sequences->pdata[number];
        for (guint32 index = 0; index < sequence->length; index++) {
            sequence->set_size += last_posting[sequence->elements[index]] != number + 1;
            last_posting[sequence->elements[index]] = number + 1;
        }
    }
}

TkSequences *tk_sequences_new(const TkSuite *suite, TkDomain domain, TkTraceSource source,
                              GError **error) {
    g_autoptr(TkSequences) sequences = g_new(TkSequences, 1);
    *sequences = (TkSequences){tk_sites_new(), g_ptr_array_new_with_free_func(free_sequence),
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    g_autoptr(GHashTable) numbers = g_hash_table_new(hash_sequence, are_equal_sequences);
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) lengths = g_array_new(FALSE, TRUE, sizeof(guint));
    Builder builder = {sequences, domain, numbers, 0, elements, lengths};
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!add_test(&builder, tk_suite_test(suite, test), source)) {
            tk_fail(error,
                    "the traces hold more than the limit of %d calls: leave some out with "
                    "--leave-out",
                    TK_MOST_TRACE_CALLS);
            return NULL;
        }
    }
    count_distinct(sequences);
    return g_steal_pointer(&sequences);
}

void tk_sequences_free(TkSequences *sequences) {
    tk_sites_free(sequences->names);
    g_ptr_array_unref(sequences->sequences);
    g_ptr_array_unref(sequences->of_test);
    g_free(sequences);
}

TkElements *tk_sequences_elements(const TkSequences *sequences) {
    TkElements *elements = tk_elements_new(sequences->of_test->len);
    g_auto(TkFamily) wholes = tk_family_start(elements, 0, 1);
    g_auto(TkFamily) parts = tk_family_start(elements, 1, 1);
    g_autofree guint *last_posting = g_new0(guint, tk_sites_count(sequences->names) + 1);
    for (guint test = 0; test < sequences->of_test->len; test++) {
        const GArray *own = sequences->of_test->pdata[test];
        for (guint index = 0; index < own->len; index++) {
            guint32 number = g_array_index(own, guint32, index);
            const TkSequence *sequence = sequences->sequences->pdata[number];
            tk_family_add(&wholes, test, number);
            for (guint32 position = 0; position < sequence->length; position++) {
                if (last_posting[sequence->elements[position]] != test + 1)
                    tk_family_add(&parts, test, sequence->elements[position]);
                last_posting[sequence->elements[position]] = test + 1;
            }
        }
    }
    return elements;
}

char *tk_sequences_describe(const TkSequences *sequences, guint32 number) {
    const TkSequence *sequence = sequences->sequences->pdata[number];
    GString *text = g_string_new(NULL);
    for (guint32 index = 0; index < sequence->length; index++)
        g_string_append(g_string_append(text, index > 0 ? ", " : ""),
                        tk_sites_get(sequences->names, sequence->elements[index])->name);
    return g_string_free(text, FALSE);
}
