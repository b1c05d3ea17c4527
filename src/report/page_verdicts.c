/* How many candidates were verified, refuted and left unchecked, and why each that stays does. */
#include "report/page_parts.h"

#include "verify/reasons.h"

enum {
    MOST_REASONS = 2000 /* of each group */
};

static const char *group_of(TkVerdict verdict) {
    if (verdict == TK_VERDICT_KILLS_NOTHING || verdict == TK_VERDICT_REGRESSION)
        return "spared";
    return g_str_equal(tk_verdict_name(verdict), "refuted") ? "refuted" : "unchecked";
}

/* The words of a mutant or a kind quote the source. */
static json_t *describe_reason(const TkPageRequest *request, const TkFinding *finding) {
    if (finding->verdict == TK_VERDICT_OWN_KILL && !request->shows_source)
        return json_string("only it notices some mutant");
    if (finding->verdict == TK_VERDICT_OWN_KIND && !request->shows_source)
        return json_string("only it meets some kind of value");
    g_autofree char *reason = tk_finding_reason(request->verifier, finding);
    return tk_parcel_prose(reason ? reason : "it was not run on all its mutants");
}

void tk_page_add_verdicts(const TkPage *page) {
    const GArray *findings = page->request->findings;
    g_autoptr(json_t) reasons = json_pack("{s[]s[]s[]}", "refuted", "spared", "unchecked");
    json_t *counts = json_pack("{sisisi}", "refuted", 0, "spared", 0, "unchecked", 0);
    for (guint index = 0; findings && index < findings->len; index++) {
        const TkFinding *finding = &g_array_index(findings, TkFinding, index);
        if (tk_is_listed(finding->verdict))
            continue;
        const char *group = group_of(finding->verdict);
        json_int_t count = (json_int_t)tk_json_number(counts, group);
        json_object_set_new(counts, group, json_integer(count + 1));
        if (count < MOST_REASONS)
            json_array_append_new(json_object_get(reasons, group),
                                  json_pack("[iio]", finding->flag.test, finding->flag.keeper,
                                            describe_reason(page->request, finding)));
    }
    json_object_set_new(page->summary, "unlisted", counts);
    tk_parcel_add(page->parcels, "reasons", reasons);
}
