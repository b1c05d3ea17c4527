/* A suite's profiles as plain sets: each test is a list of numbered elements. */
#pragma once

#include "measure/tests.h"
#include "suite/suite.h"
#include "util/numbering.h"

/* One test's elements, without repeats. */
typedef struct {
    guint32 *elements;
    guint count;
    guint capacity;
} TkHolding;

typedef struct {
    GArray *weights;  /* of guint16, for each element */
    GArray *families; /* of guint8, for each element: whatever the maker wants to tell apart */
    GArray *keys;     /* of guint64, for each element: what its family knows it by */
    guint test_count;
    TkHolding *of_test;
    guint64 held_count; /* by all tests together */
} TkElements;

/* Numbers the elements of one family, which all have one weight. */
typedef struct {
    TkElements *elements;
    guint8 id;
    guint8 weight;
    TkNumbering *keys;
    GArray *element_of_key;
} TkFamily;

TkElements *tk_elements_new(guint test_count);
void tk_elements_free(TkElements *elements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkElements, tk_elements_free)

/* A new element, which no test has yet. */
guint32 tk_elements_add(TkElements *elements, guint8 family, guint8 weight, guint64 key);
/* Gives a test some elements, in no more memory than they need. */
void tk_elements_give(TkElements *elements, guint test, const guint32 *given, guint count);

TkFamily tk_family_start(TkElements *elements, guint8 id, guint8 weight);
void tk_family_clear(TkFamily *family);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkFamily, tk_family_clear)

/* The family's element for `key`. */
guint32 tk_family_element(TkFamily *family, guint64 key);
/* Gives a test that element. */
void tk_family_add(TkFamily *family, guint test, guint64 key);
/* A family with an element for each feature of one kind. */
void tk_elements_add_kind(TkElements *elements, const TkSuite *suite, TkKind kind, guint8 id,
                          guint8 weight);

static inline const guint32 *tk_elements_of(const TkElements *elements, guint test, guint *count) {
    *count = elements->of_test[test].count;
    return elements->of_test[test].elements;
}

static inline guint32 tk_elements_count(const TkElements *elements) {
    return elements->weights->len;
}

/* Whether a pass over them takes much longer than waking threads. */
static inline gboolean tk_elements_want_threads(const TkElements *elements) {
    return elements->held_count > 1 << 20;
}

static inline guint64 tk_element_hash(guint32 element) {
    const guint64 golden_ratio = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 mixed = (element + G_GUINT64_CONSTANT(1)) * golden_ratio;
    return (mixed ^ mixed >> 32) * golden_ratio;
}

static inline guint16 tk_elements_weight(const TkElements *elements, guint32 element) {
    return g_array_index(elements->weights, guint16, element);
}

static inline guint8 tk_elements_family(const TkElements *elements, guint32 element) {
    return g_array_index(elements->families, guint8, element);
}

/* For each element, how many of the tests hold it; `is_counted` is NULL for all of them. */
guint32 *tk_elements_count_postings(const TkElements *elements, const gboolean *is_counted);

/* Plain coverage, each of weight 1: blocks or, in a suite without any, the next best that it has.
 */
TkElements *tk_coverage_elements(const TkSuite *suite);
/* The weight that all counted tests share; 0 if there are only two, whose common code is no mere
 * start-up. */
guint32 tk_elements_universal_weight(const TkElements *elements, const gboolean *is_counted);
