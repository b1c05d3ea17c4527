/* The source of the tests, for as many as fit. */
#include "report/page_parts.h"

#include "patch/excerpts.h"

enum {
    TESTS_IN_A_PARCEL = 500,
    MOST_LINES = 60,
    LONGEST_LINE = 200,
};

static json_t *describe_line(const char *line) {
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autofree char *start =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_LINE));
    return tk_parcel_prose(start);
}

static json_t *describe_test(const TkPage *page, TkExcerpts *excerpts, guint number) {
    const TkDefinition *definition = &tk_suite_test(page->request->judged, number)->definition;
    g_autofree char *place = tk_place_describe((TkPlace){definition->file, definition->first_line});
    g_auto(GStrv) lines = excerpts ? tk_excerpt_of(excerpts, number) : NULL;
    guint count = lines ? g_strv_length(lines) : 0;
    json_t *shown = json_array();
    for (guint index = 0; index < MIN(count, MOST_LINES); index++)
        json_array_append_new(shown, describe_line(lines[index]));
    return json_pack("[ooi]", tk_parcel_prose(place), shown, count - MIN(count, MOST_LINES));
}

void tk_page_add_excerpts(const TkPage *page, gsize room) {
    const TkPageRequest *request = page->request;
    guint count = tk_suite_size(request->judged);
    g_autoptr(TkExcerpts) excerpts =
        request->shows_source ? tk_excerpts_new(request->judged, request->root) : NULL;
    gsize limit = page->parcels->len + room;
    guint done = 0;
    while (done < count) {
        guint end = MIN(done + TESTS_IN_A_PARCEL, count);
        g_autoptr(json_t) parcel = json_array();
        for (guint test = done; test < end; test++)
            json_array_append_new(parcel, describe_test(page, excerpts, test));
        if (!tk_page_add_part(page, "excerpts", done / TESTS_IN_A_PARCEL, parcel, limit))
            break;
        done = end;
    }
    json_object_set_new(page->summary, "excerpts",
                        json_pack("{sisi}", "count", done, "inParcel", TESTS_IN_A_PARCEL));
}
