/* A suite's traces as sequences of numbered elements. Equal sequences are kept once, however many
 * paths and tests have them, and empty ones not at all. */
#pragma once

#include "measure/elements.h"
#include "measure/facts/calls.h"

enum {
    TK_MOST_TRACE_CALLS = 1 << 28 /* in all traces together */
};

typedef enum {
    TK_SOURCE_TRACE,
    TK_SOURCE_ISEQ, /* only the calls that the test method makes itself */
} TkTraceSource;

gboolean tk_trace_source_from_name(const char *name, TkTraceSource *source, GError **error);

typedef struct {
    guint32 *elements;
    guint32 length;
    guint32 set_size; /* its distinct elements */
} TkSequence;

typedef struct {
    TkSites *names;       /* of the elements */
    GPtrArray *sequences; /* of TkSequence */
    GPtrArray *of_test;   /* for each test, a GArray of guint32: positions in `sequences` */
} TkSequences;

/* For a suite that tk_calls_annotate() has seen. */
TkSequences *tk_sequences_new(const TkSuite *suite, TkDomain domain, TkTraceSource source,
                              GError **error);
void tk_sequences_free(TkSequences *sequences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSequences, tk_sequences_free)

/* Each test's sequences and all that they hold, so tests with equal sets have equal scores. */
TkElements *tk_sequences_elements(const TkSequences *sequences);

/* Its elements' names, split by commas. The caller frees it. */
char *tk_sequences_describe(const TkSequences *sequences, guint32 number);
