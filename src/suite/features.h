/* Features, the facts that a profile is made of, and sets of them. */
#pragma once

#include <glib.h>

typedef enum {
    TK_KIND_BLOCK,
    TK_KIND_ARC,
    TK_KIND_NEAR,
    TK_KIND_VALUE,
    TK_KIND_DEF_USE,
    /* Classes of the values at a site, such as zero or negative, which each back end numbers in its
     * own way. Only verdicts rest on them: no metric and no profile table has them. */
    TK_KIND_VALUE_KIND,
    /* Blocks that another test ran for this one, as when it filled a cache. A change to them
     * reaches this test, and it is run on their mutants. They count for nothing else. */
    TK_KIND_BORROWED,
    /* The functions of native test code that ran for it, each as one site. They only serve to tell
     * whom a change to them reaches. */
    TK_KIND_TEST_CODE,
    /* These two are not stored, but made from a test's facts. */
    TK_KIND_CALL,
    TK_KIND_ENDPOINT,
    TK_KIND_COUNT,
} TkKind;

/* What counts as coverage: the first of these that there is. */
static const TkKind tk_coverage_kinds[] = {TK_KIND_BLOCK, TK_KIND_ARC, TK_KIND_CALL,
                                           TK_KIND_ENDPOINT};

/* The blocks on which a test depends. */
static const TkKind tk_reached_kinds[] = {TK_KIND_BLOCK, TK_KIND_BORROWED};

static inline gboolean tk_kind_is_in_tables(TkKind kind) {
    return kind != TK_KIND_VALUE_KIND && kind != TK_KIND_BORROWED && kind != TK_KIND_TEST_CODE;
}

/* Its name in the profile table and in the store. */
const char *tk_kind_name(TkKind kind);
/* Only for the kinds that are stored. */
gboolean tk_kind_from_name(const char *name, TkKind *kind);

/* Whether the details of its features are sites. */
static inline gboolean tk_kind_joins_sites(TkKind kind) {
    return kind == TK_KIND_ARC || kind == TK_KIND_DEF_USE;
}

/* A site (suite/sites.h) in the upper half, and a detail in the lower: for an arc the site that it
 * leads to, for a def-use pair the site of the use, for `near` and `value` what tk_detail_of()
 * makes of a number, and otherwise 0. An imported pair that is only a name has that site twice. */
typedef guint64 TkFeature;

enum {
    TK_DETAIL_LIMIT = 1 << 20
};

static inline TkFeature tk_feature(guint32 site, guint32 detail) {
    return (guint64)site << 32 | detail;
}

static inline guint32 tk_feature_site(TkFeature feature) {
    return (guint32)(feature >> 32);
}

static inline guint32 tk_feature_detail(TkFeature feature) {
    return (guint32)feature;
}

/* For numbers strictly between -TK_DETAIL_LIMIT and TK_DETAIL_LIMIT. Never 0. */
static inline guint32 tk_detail_of(int number) {
    return (guint32)(number + TK_DETAIL_LIMIT);
}

static inline int tk_detail_number(guint32 detail) {
    return (int)detail - TK_DETAIL_LIMIT;
}

typedef struct {
    TkFeature feature;
    guint64 count;
} TkItem;

/* `features` ascend strictly. Counts are at least 1; `counts` is NULL if all are 1. */
typedef struct {
    gsize size;
    TkFeature *features;
    void *counts;
    guint8 count_size; /* in bytes: 1, 2 or 8 */
} TkFeatureSet;

GArray *tk_items_new(void);
void tk_items_add(GArray *items, TkFeature feature, guint64 count);

/* Sorts `items` on the way. The counts of a repeated feature add up, to at most 2^64 - 1. */
TkFeatureSet *tk_feature_set_new(GArray *items);
/* Gives a set without counts one for each feature. */
void tk_feature_set_put_counts(TkFeatureSet *set, const guint64 *counts);
/* A copy with other numbers for its sites, those in its details among them. */
typedef guint32 (*TkRenumberFunction)(guint32 site, gpointer data);
TkFeatureSet *tk_feature_set_renumber(const TkFeatureSet *set, TkKind kind,
                                      TkRenumberFunction renumber, gpointer data);
void tk_feature_set_free(TkFeatureSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkFeatureSet, tk_feature_set_free)

/* These take NULL for an empty set. */

static inline gsize tk_feature_set_size(const TkFeatureSet *set) {
    return set ? set->size : 0;
}

static inline guint64 tk_feature_set_count_at(const TkFeatureSet *set, gsize index) {
    if (!set->counts)
        return 1;
    if (set->count_size == sizeof(guint8))
        return ((const guint8 *)set->counts)[index];
    if (set->count_size == sizeof(guint16))
        return ((const guint16 *)set->counts)[index];
    return ((const guint64 *)set->counts)[index];
}

/* 0 if the set lacks the feature. */
guint64 tk_feature_set_count(const TkFeatureSet *set, TkFeature feature);
/* The position of its first feature that `other` lacks; its size if there is none. */
gsize tk_feature_set_first_outside(const TkFeatureSet *set, const TkFeatureSet *other);
/* With their counts. */
gboolean tk_feature_sets_equal(const TkFeatureSet *first, const TkFeatureSet *second);
void tk_items_add_set(GArray *items, const TkFeatureSet *set);
