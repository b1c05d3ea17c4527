/* What each test of a flagged pair has alone, as `compare` tells it, and what both call. */
#include "report/page_parts.h"

#include "advise/redundancy.h"
#include "measure/facts/assertions.h"
#include "report/mentions.h"

#include <string.h>

enum {
    FLAGS_IN_A_PARCEL = 250,
    /* Of each kind. The flagged test's own lines are the evidence; the rest is background. */
    MOST_OF_THE_TEST = 200,
    MOST_OF_THE_REST = 40,
};

/* A list that shows the first few rows of each kind, and counts them all. */
typedef struct {
    TkMentions *mentions;
    json_int_t most;
    json_t *rows;
    json_t *counts;
} Side;

static Side start_side(TkMentions *mentions, guint most) {
    return (Side){mentions, most, json_array(), json_object()};
}

static json_t *end_side(const Side *side) {
    return json_pack("{soso}", "rows", side->rows, "counts", side->counts);
}

static gboolean has_room_for(const Side *side, const char *kind) {
    json_int_t count = json_integer_value(json_object_get(side->counts, kind));
    json_object_set_new(side->counts, kind, json_integer(count + 1));
    return count < side->most;
}

static void add_row(const Side *side, guint mention, const char *what) {
    json_array_append_new(side->rows, json_pack("[io]", mention, tk_parcel_prose(what)));
}

static void add_name(const Side *side, const char *kind, const char *name, const char *what) {
    if (has_room_for(side, kind))
        add_row(side, tk_mentions_add_name(side->mentions, kind, name), what);
}

static void add_difference(const Side *side, const TkDifference *line) {
    if (!line->place.file) {
        const char *colon = line->detail + line->name_length;
        g_autofree char *name = g_strndup(line->detail, line->name_length);
        gboolean is_call = line->origin == TK_KIND_CALL || line->origin == TK_KIND_ENDPOINT;
        add_name(side, is_call ? tk_kind_name(line->origin) : "code", name, colon + strlen(": "));
    } else if (has_room_for(side, "code")) {
        add_row(side, tk_mentions_add_place(side->mentions, line->function, line->place),
                line->detail);
    }
}

static json_t *describe_own(Side side, const TkSites *sites, const TkTest *test,
                            const TkTest *other) {
    g_autoptr(GArray) differences = tk_difference(sites, &test->profile, &other->profile);
    g_autoptr(GArray) lines = tk_difference_by_line(differences);
    for (guint index = 0; index < lines->len; index++)
        add_difference(&side, &g_array_index(lines, TkDifference, index));
    g_autoptr(GPtrArray) assertions = tk_assertions_of(test, other);
    for (guint index = 0; index < assertions->len; index++)
        add_name(&side, "assertion", assertions->pdata[index], NULL);
    return end_side(&side);
}

static json_t *describe_common(Side side, const TkSites *sites, const TkTest *test,
                               const TkTest *other) {
    for (TkKind kind = TK_KIND_CALL; kind <= TK_KIND_ENDPOINT; kind++) {
        const TkFeatureSet *set = test->profile.sets[kind];
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            if (tk_feature_set_count(other->profile.sets[kind], set->features[index]) > 0)
                add_name(&side, tk_kind_name(kind),
                         tk_sites_get(sites, tk_feature_site(set->features[index]))->name, NULL);
        }
    }
    return end_side(&side);
}

static json_t *describe_pair(const TkSuite *suite, TkMentions *mentions, TkFlag flag) {
    const TkTest *test = tk_suite_test(suite, flag.test);
    const TkTest *keeper = tk_suite_test(suite, flag.keeper);
    json_t *own = describe_own(start_side(mentions, MOST_OF_THE_TEST), suite->sites, test, keeper);
    json_t *other =
        describe_own(start_side(mentions, MOST_OF_THE_REST), suite->sites, keeper, test);
    json_t *both =
        describe_common(start_side(mentions, MOST_OF_THE_REST), suite->sites, test, keeper);
    return json_pack("{sosososb}", "first", own, "second", other, "both", both, "seesAssertions",
                     tk_assertions_are_known(test) && tk_assertions_are_known(keeper));
}

void tk_page_add_evidence(const TkPage *page, const GArray *flags, gsize room) {
    const TkSuite *suite = page->request->judged;
    g_autoptr(TkMentions) mentions = tk_mentions_new(suite->sites, page->request->shows_source);
    gsize limit = page->parcels->len + room;
    guint done = 0;
    while (done < flags->len) {
        guint end = MIN(done + FLAGS_IN_A_PARCEL, flags->len);
        json_t *pairs = json_array();
        for (guint index = done; index < end; index++)
            json_array_append_new(
                pairs, describe_pair(suite, mentions, g_array_index(flags, TkFlag, index)));
        g_autoptr(json_t) parcel =
            json_pack("{soso}", "pairs", pairs, "mentions", tk_mentions_take(mentions));
        g_autofree char *name = g_strdup_printf("evidence-%u", done / FLAGS_IN_A_PARCEL);
        gsize before = page->parcels->len;
        tk_parcel_add(page->parcels, name, parcel);
        if (page->parcels->len > limit) {
            g_string_truncate(page->parcels, before);
            break;
        }
        done = end;
    }
    json_object_set_new(page->summary, "evidence",
                        json_pack("{sisi}", "count", done, "inParcel", FLAGS_IN_A_PARCEL));
}
