/* What each test of a flagged pair has alone, as `compare` tells it, and what both call. */
#include "report/page_parts.h"

#include "advise/redundancy.h"
#include "measure/facts/assertions.h"
#include "report/mentions.h"
#include "util/stage.h"
#include "verify/pair.h"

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

typedef struct {
    const TkPageRequest *request;
    TkMentions *mentions;
    const guint32 *runners; /* NULL unless mutants are shown */
} Describer;

/* Those that a test kills, and that the other is known to kill too or else to miss. */
static void add_kills(const Describer *describer, const Side *side, TkFlag pair,
                      gboolean are_shared) {
    TkVerifier *verifier = describer->request->verifier;
    if (!describer->runners || !tk_verifier_can_judge(verifier, pair.test))
        return;
    const TkTest *test = tk_suite_test(describer->request->judged, pair.test);
    const TkTest *other = tk_suite_test(describer->request->judged, pair.keeper);
    g_autoptr(GPtrArray) mutants = tk_verifier_mutants(verifier, pair.test);
    for (guint index = mutants->len; index-- > 0;) {
        TkMutantStatus status = tk_test_status(other, mutants->pdata[index]);
        if (!tk_is_kill(tk_test_status(test, mutants->pdata[index])) ||
            tk_is_kill(status) != are_shared || status == TK_MUTANT_UNTRIED)
            g_ptr_array_remove_index_fast(mutants, index);
    }
    tk_mutants_sort_by_rarity(mutants, describer->runners);
    for (guint index = 0; index < mutants->len; index++) {
        if (has_room_for(side, "mutant"))
            add_row(side, tk_mentions_add_mutant(side->mentions, mutants->pdata[index]), NULL);
    }
}

static json_t *describe_pair(const Describer *describer, TkFlag flag) {
    const TkSuite *suite = describer->request->judged;
    const TkTest *test = tk_suite_test(suite, flag.test);
    const TkTest *keeper = tk_suite_test(suite, flag.keeper);
    Side own = start_side(describer->mentions, MOST_OF_THE_TEST);
    Side other = start_side(describer->mentions, MOST_OF_THE_REST);
    Side both = start_side(describer->mentions, MOST_OF_THE_REST);
    add_kills(describer, &other, (TkFlag){flag.keeper, flag.test}, FALSE);
    add_kills(describer, &both, flag, TRUE);
    return json_pack("{sosososb}", "first", describe_own(own, suite->sites, test, keeper), "second",
                     describe_own(other, suite->sites, keeper, test), "both",
                     describe_common(both, suite->sites, test, keeper), "seesAssertions",
                     tk_assertions_are_known(test) && tk_assertions_are_known(keeper));
}

void tk_page_add_evidence(const TkPage *page, const GArray *flags, gsize room) {
    TK_STAGE("describing the pairs");
    const TkSuite *suite = page->request->judged;
    g_autoptr(TkMentions) mentions = tk_mentions_new(suite->sites, page->request->shows_source);
    /* The words of a mutant quote the source. */
    g_autofree guint32 *runners =
        page->request->findings && page->request->shows_source ? tk_count_runners(suite) : NULL;
    Describer describer = {page->request, mentions, runners};
    gsize limit = page->parcels->len + room;
    guint done = 0;
    while (done < flags->len) {
        guint end = MIN(done + FLAGS_IN_A_PARCEL, flags->len);
        json_t *pairs = json_array();
        for (guint index = done; index < end; index++)
            json_array_append_new(pairs,
                                  describe_pair(&describer, g_array_index(flags, TkFlag, index)));
        g_autoptr(json_t) parcel =
            json_pack("{soso}", "pairs", pairs, "mentions", tk_mentions_take(mentions));
        if (!tk_page_add_part(page, "evidence", done / FLAGS_IN_A_PARCEL, parcel, limit))
            break;
        done = end;
    }
    json_object_set_new(page->summary, "evidence",
                        json_pack("{sisi}", "count", done, "inParcel", FLAGS_IN_A_PARCEL));
}
