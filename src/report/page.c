#include "report/page_parts.h"

#include "advise/caveats.h"
#include "advise/failures.h"
#include "formats/escape.h"
#include "report/page_sources.h"
#include "util/stage.h"
#include "verify/reasons.h"

#include <string.h>

/* What the parcels may take, which leaves room for the rest under 10 MB and 20 MB. The names and
 * the flags always go in, and the maps and the evidence share what they leave. */
enum {
    LARGEST_SMALL_SUITE = 20000,
    ROOM_FOR_SMALL_SUITE = 9500000,
    ROOM_FOR_LARGE_SUITE = 19000000,
    LEAST_ROOM_OF_A_PART = 1000000,
};

enum {
    LONGEST_MESSAGE = 1000
};

void tk_page_add_caveats(const TkPage *page, const GPtrArray *sentences) {
    for (guint index = 0; index < sentences->len; index++)
        json_array_append_new(page->caveats, tk_parcel_prose(sentences->pdata[index]));
}

gboolean tk_page_add_part(const TkPage *page, const char *name, guint number, const json_t *value,
                          gsize limit) {
    g_autofree char *whole = g_strdup_printf("%s-%u", name, number);
    gsize before = page->parcels->len;
    tk_parcel_add(page->parcels, whole, value);
    gboolean fits = page->parcels->len <= limit;
    g_string_truncate(page->parcels, fits ? page->parcels->len : before);
    return fits;
}

static void add_options(const TkPage *page) {
    json_t *words = json_array();
    for (const char *const *word = page->request->options; *word; word++)
        json_array_append_new(words, tk_parcel_prose(*word));
    json_object_set_new(page->summary, "options", words);
}

static void add_tests(const TkPage *page) {
    const TkSuite *suite = page->request->judged;
    json_t *names = json_array();
    json_t *seconds = json_array();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        json_array_append_new(names, tk_parcel_text(test->name));
        json_array_append_new(seconds, tk_parcel_real(tk_test_latest_run(test)->seconds));
    }
    json_object_set_new(page->summary, "names", names);
    json_object_set_new(page->summary, "seconds", seconds);
}

static void add_unjudged(const TkPage *page) {
    const TkSuite *suite = page->request->judged;
    json_t *groups = json_array();
    for (TkEligibility eligibility = TK_INELIGIBLE_FAILING; eligibility < TK_ELIGIBILITY_COUNT;
         eligibility++) {
        g_autoptr(json_t) tests = json_array();
        for (guint number = 0; number < tk_suite_size(suite); number++) {
            const TkTest *test = tk_suite_test(suite, number);
            if (tk_eligibility(test) == eligibility)
                json_array_append_new(
                    tests, json_pack("[io]", number, tk_parcel_prose(test->partial_reason)));
        }
        if (json_array_size(tests) > 0)
            json_array_append_new(
                groups,
                json_pack("{sssO}", "why", tk_eligibility_phrases[eligibility], "tests", tests));
    }
    json_object_set_new(page->summary, "unjudged", groups);
}

static json_t *quote_message(const TkRun *run) {
    g_autofree char *start = g_strndup(run->message ? run->message : "", LONGEST_MESSAGE);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(g_strdelimit(start, "\t\r", ' ')), "\n", -1);
    json_t *list = json_array();
    for (GStrv line = lines; *line; line++)
        json_array_append_new(list, tk_parcel_prose(*line));
    return list;
}

static json_t *describe_failure(const TkSuite *suite, const TkElements *elements,
                                const TkFailureGroup *group, gboolean shows_output) {
    json_t *tests = json_array();
    for (guint index = 0; index < group->tests->len; index++)
        json_array_append_new(tests, json_integer(g_array_index(group->tests, guint, index)));
    json_t *clues = json_array();
    for (guint index = 0; index < group->clues->len; index++) {
        TkClue clue = g_array_index(group->clues, TkClue, index);
        g_autofree char *site = tk_site_describe(tk_sites_get(suite->sites, clue.site));
        g_autofree char *evidence = tk_failures_describe_clue(group, elements, clue);
        json_array_append_new(clues, json_pack("[os]", tk_parcel_prose(site), evidence));
    }
    const TkTest *first = tk_suite_test(suite, g_array_index(group->tests, guint, 0));
    return json_pack("{sososo}", "tests", tests, "message",
                     shows_output ? quote_message(tk_test_latest_run(first)) : json_array(),
                     "clues", clues);
}

static gboolean has_failures(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_eligibility(tk_suite_test(suite, test)) == TK_INELIGIBLE_FAILING)
            return TRUE;
    }
    return FALSE;
}

static void add_failures(const TkPage *page) {
    const TkSuite *suite = page->request->judged;
    json_t *failures = json_array();
    json_object_set_new(page->summary, "failures", failures);
    if (!has_failures(suite))
        return;
    g_autoptr(TkElements) elements = tk_containment_elements(suite, tk_containment_default_weights);
    g_autoptr(GArray) groups = tk_failures_group(suite, elements);
    for (guint index = 0; index < groups->len; index++)
        json_array_append_new(failures,
                              describe_failure(suite, elements,
                                               &g_array_index(groups, TkFailureGroup, index),
                                               page->request->shows_source));
}

static gpointer trace_curves(gpointer request) {
    return tk_page_trace_curves(request);
}

static gsize room_left(const TkPage *page, gsize summary_size) {
    gssize room = tk_suite_size(page->request->judged) <= LARGEST_SMALL_SUITE
                      ? ROOM_FOR_SMALL_SUITE
                      : ROOM_FOR_LARGE_SUITE;
    return MAX(room - (gssize)(summary_size + page->parcels->len), LEAST_ROOM_OF_A_PART);
}

static void add_parcels(const TkPageRequest *request, GString *parcels) {
    g_autoptr(TkElements) elements =
        tk_containment_elements(request->judged, request->methods[TK_METHOD_CONTAINMENT].weights);
    g_autoptr(json_t) summary = json_pack("{s[]}", "caveats");
    TkPage page = {request, elements, summary, json_object_get(summary, "caveats"), parcels};
    g_autoptr(GPtrArray) caveats = tk_caveats_of_suite(request->judged);
    tk_page_add_caveats(&page, caveats);
    g_autoptr(GPtrArray) unchecked =
        request->verifier ? tk_verification_caveats(request->verifier, request->findings) : NULL;
    if (unchecked)
        tk_page_add_caveats(&page, unchecked);
    add_options(&page);
    add_tests(&page);
    add_unjudged(&page);
    add_failures(&page);
    tk_page_add_verdicts(&page);
    /* An order takes one test after another, and so would leave the other cores idle. */
    GThread *curves = g_thread_new("curves", trace_curves, (gpointer)request);
    g_autoptr(GArray) flags = tk_page_add_flags(&page);

    g_autoptr(GString) trial = g_string_new(NULL);
    tk_parcel_add(trial, "summary", summary);
    tk_page_add_excerpts(&page, room_left(&page, trial->len) / 4);
    tk_page_add_maps(&page, room_left(&page, trial->len) / 4 * 3);
    json_object_set_new(summary, "curves", g_thread_join(curves));
    tk_page_add_evidence(&page, flags, room_left(&page, trial->len));
    tk_parcel_add(parcels, "summary", summary);
}

static char *hash_of(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text));
    gsize size = g_checksum_type_get_length(G_CHECKSUM_SHA256);
    g_autofree guint8 *digest = g_malloc(size);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* The policy lets the browser run this script and no other, and load nothing. */
char *tk_page_make(const TkPageRequest *request) {
    TK_STAGE("making the report");
    g_autofree char *style_hash = hash_of(tk_page_style);
    g_autofree char *script_hash = hash_of(tk_page_script);
    GString *html = g_string_new(NULL);
    g_string_append_printf(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"generator\" content=\"testkin\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>",
        style_hash, script_hash);
    tk_escape_append_xml(html, request->title);
    g_string_append_printf(html, "</title>\n<style>%s</style>\n</head>\n<body>\n%s", tk_page_style,
                           tk_page_body);
    g_autoptr(GString) parcels = g_string_new(NULL);
    add_parcels(request, parcels);
    g_string_append_printf(html, "%s<script type=\"module\">%s</script>\n</body>\n</html>\n",
                           parcels->str, tk_page_script);
    return g_string_free(html, FALSE);
}
