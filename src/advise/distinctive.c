#include "advise/distinctive.h"

/* Of equals, an arc is easier to read than a count or a value. */
static gboolean is_better(const TkElements *elements, const TkClue *clue, const TkClue *other) {
    double score = tk_distinctiveness(clue->members, clue->others);
    double other_score = tk_distinctiveness(other->members, other->others);
    if (score != other_score)
        return score > other_score;
    return tk_elements_family(elements, clue->element) <
           tk_elements_family(elements, other->element);
}

static gboolean is_named(const TkSites *sites, const GArray *clues, guint32 site) {
    const TkFunction *function = tk_sites_get(sites, site)->function;
    for (guint index = 0; index < clues->len; index++) {
        guint32 named = g_array_index(clues, TkClue, index).site;
        if (named == site || (function && tk_sites_get(sites, named)->function == function))
            return TRUE;
    }
    return FALSE;
}

static GArray *gather(const TkSuite *suite, const TkElements *elements, const GArray *members) {
    g_autoptr(TkNumbering) numbers = tk_numbering_new();
    GArray *all = g_array_new(FALSE, FALSE, sizeof(TkClue));
    for (guint member = 0; member < members->len; member++) {
        guint count = 0;
        const guint32 *held =
            tk_elements_of(elements, g_array_index(members, guint, member), &count);
        for (guint index = 0; index < count; index++) {
            guint32 number = tk_numbering_add(numbers, held[index]);
            if (number == all->len)
                g_array_append_vals(
                    all,
                    &(TkClue){held[index],
                              tk_containment_site(elements, suite->sites, held[index])},
                    1);
            g_array_index(all, TkClue, number).members++;
        }
    }
    return all;
}

GArray *tk_clues_find(const TkSuite *suite, const TkElements *elements, const GArray *members,
                      TkClueRule rule) {
    g_autoptr(GArray) all = gather(suite, elements, members);
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(TkClue));
    while (clues->len < rule.most) {
        const TkClue *best = NULL;
        for (guint index = 0; index < all->len; index++) {
            TkClue *clue = &g_array_index(all, TkClue, index);
            clue->others =
                rule.posting_counts[clue->element] - (rule.counts_members ? clue->members : 0);
            if (clue->members >= rule.fewest_members &&
                (!best || is_better(elements, clue, best)) &&
                !is_named(suite->sites, clues, clue->site))
                best = clue;
        }
        if (!best)
            break;
        g_array_append_vals(clues, best, 1);
    }
    return clues;
}
