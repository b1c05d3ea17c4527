#include "measure/difference.h"

#include "suite/java_names.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const TkSites *sites;
    const TkProfile *profile;
    const TkProfile *other;
    GArray *rows;
    TkKind origin;
} Differ;

static TkPlace first_place(const TkSite *site) {
    return site->place_count > 0 ? site->places[0] : (TkPlace){0};
}

static TkPlace last_place(const TkSite *site) {
    return site->place_count > 0 ? site->places[site->place_count - 1] : (TkPlace){0};
}

/* Such as "b12" for a recorded site: its function is told apart. */
static const char *short_name(const TkSite *site) {
    const char *colon = site->function ? strrchr(site->name, ':') : NULL;
    return colon ? colon + 1 : site->name;
}

/* Takes `detail`. A site without a place is told by its name. */
static void add_row(Differ *differ, const char *kind, const TkSite *site, TkPlace place,
                    char *detail) {
    TkDifference row = {kind, site->function, place, detail, differ->origin};
    if (!place.file) {
        row.place.file = site->function ? site->function->file : NULL;
        g_autofree char *name = differ->origin == TK_KIND_CALL ? tk_java_callee_name(site->name)
                                                               : g_strdup(short_name(site));
        row.name_length = strlen(name);
        row.detail = g_strdup_printf("%s: %s", name, detail);
        g_free(detail);
    }
    g_array_append_val(differ->rows, row);
}

static char *describe_other_site(TkPlace here, const TkSite *other) {
    TkPlace place = first_place(other);
    if (!place.file)
        return g_strdup(short_name(other));
    if (g_strcmp0(place.file, here.file) == 0)
        return g_strdup_printf("line %u", place.line);
    return g_strdup_printf("%s:%u", place.file, place.line);
}

/* Containment only tells counts apart by their power of two. */
static gboolean is_clearly_more(guint64 count, guint64 other) {
    return other > 0 && g_bit_storage(count) > g_bit_storage(other);
}

static char *describe_counts(const char *action, guint64 count, guint64 other) {
    return g_strdup_printf("%s %" G_GUINT64_FORMAT " times against %" G_GUINT64_FORMAT, action,
                           count, other);
}

static guint64 block_count(const TkProfile *profile, guint32 site) {
    return tk_feature_set_count(profile->sets[TK_KIND_BLOCK], tk_feature(site, 0));
}

static void add_blocks(Differ *differ) {
    const TkFeatureSet *blocks = differ->profile->sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        guint32 number = tk_feature_site(blocks->features[index]);
        const TkSite *site = tk_sites_get(differ->sites, number);
        guint64 count = tk_feature_set_count_at(blocks, index);
        guint64 other = block_count(differ->other, number);
        if (is_clearly_more(count, other))
            add_row(differ, "count", site, first_place(site),
                    describe_counts("runs", count, other));
        for (guint place = 0; other == 0 && place < MAX(site->place_count, 1); place++)
            add_row(differ, "block", site, site->places ? site->places[place] : (TkPlace){0},
                    g_strdup("runs"));
    }
}

/* Leaves out what the rows about the arc's blocks already say. */
static char *describe_arc(const TkSite *source, const TkSite *destination) {
    static const struct {
        TkSitePart part;
        const char *text;
    } exits[] = {{TK_PART_RETURN, "returns"},
                 {TK_PART_TRUE, "returns true"},
                 {TK_PART_FALSE, "returns false"},
                 {TK_PART_NULL, "returns null"},
                 {TK_PART_EXCEPTION, "is left by an exception"}};
    for (gsize index = 0; destination->function && index < G_N_ELEMENTS(exits); index++) {
        if (short_name(destination)[0] == (char)exits[index].part)
            return g_strdup(exits[index].text);
    }
    g_autofree char *target = describe_other_site(last_place(source), destination);
    return g_strconcat("goes to ", target, NULL);
}

static void add_arc(Differ *differ, TkFeature arc, guint64 count) {
    guint32 from = tk_feature_site(arc);
    guint32 to = tk_feature_detail(arc);
    guint64 other = tk_feature_set_count(differ->other->sets[TK_KIND_ARC], arc);
    gboolean is_new = other == 0 && (block_count(differ->other, from) > 0 ||
                                     block_count(differ->profile, from) == 0);
    gboolean is_more =
        is_clearly_more(count, other) &&
        !is_clearly_more(block_count(differ->profile, to), block_count(differ->other, to));
    if (!is_new && !is_more)
        return;
    const TkSite *source = tk_sites_get(differ->sites, from);
    g_autofree char *action = describe_arc(source, tk_sites_get(differ->sites, to));
    add_row(differ, is_new ? "arc" : "count", source, last_place(source),
            is_new ? g_strdup(action) : describe_counts(action, count, other));
}

static char *describe_near(guint32 detail) {
    static const char *const phrases[] = {
        "compares a value 2 or more below", "compares a value 1 below", "compares equal values",
        "compares a value 1 above", "compares a value 2 or more above"};
    int position = tk_detail_number(detail) + (int)G_N_ELEMENTS(phrases) / 2;
    gboolean is_known = position >= 0 && position < (int)G_N_ELEMENTS(phrases);
    return g_strdup(is_known ? phrases[position] : "compares differently");
}

static char *describe_pair(const TkSite *definition, const TkSite *use) {
    if (definition == use)
        return g_strdup("is exercised");
    g_autofree char *origin = describe_other_site(first_place(use), definition);
    return g_strconcat("uses a value from ", origin, NULL);
}

static void add_details(Differ *differ, TkKind kind) {
    differ->origin = kind;
    const TkFeatureSet *set = differ->profile->sets[kind];
    for (gsize index = 0; index < tk_feature_set_size(set); index++) {
        TkFeature feature = set->features[index];
        if (tk_feature_set_count(differ->other->sets[kind], feature) > 0)
            continue;
        const TkSite *site = tk_sites_get(differ->sites, tk_feature_site(feature));
        if (kind == TK_KIND_DEF_USE) {
            const TkSite *use = tk_sites_get(differ->sites, tk_feature_detail(feature));
            add_row(differ, tk_kind_name(kind), use, first_place(use), describe_pair(site, use));
        } else {
            add_row(differ, tk_kind_name(kind), site, first_place(site),
                    kind == TK_KIND_NEAR ? describe_near(tk_feature_detail(feature))
                                         : g_strdup("compares other values"));
        }
    }
}

static void add_calls(Differ *differ, TkKind kind, const char *action) {
    differ->origin = kind;
    const TkFeatureSet *set = differ->profile->sets[kind];
    for (gsize index = 0; index < tk_feature_set_size(set); index++) {
        const TkSite *site = tk_sites_get(differ->sites, tk_feature_site(set->features[index]));
        guint64 count = tk_feature_set_count_at(set, index);
        guint64 other = tk_feature_set_count(differ->other->sets[kind], set->features[index]);
        if (other == 0)
            add_row(differ, tk_kind_name(kind), site, (TkPlace){0}, g_strdup(action));
        else if (is_clearly_more(count, other))
            add_row(differ, "count", site, (TkPlace){0}, describe_counts(action, count, other));
    }
}

static int compare_rows(gconstpointer first, gconstpointer second) {
    const TkDifference *left = first;
    const TkDifference *right = second;
    int order = g_strcmp0(left->place.file, right->place.file);
    if (order == 0)
        order = (left->place.line > right->place.line) - (left->place.line < right->place.line);
    if (order == 0)
        order = g_strcmp0(left->function ? left->function->name : NULL,
                          right->function ? right->function->name : NULL);
    if (order == 0)
        order = (strcmp(left->kind, "block") != 0) - (strcmp(right->kind, "block") != 0);
    if (order == 0)
        order = strcmp(left->kind, right->kind);
    return order != 0 ? order : strcmp(left->detail, right->detail);
}

static void clear_row(gpointer row) {
    g_free(((TkDifference *)row)->detail);
}

GArray *tk_difference(const TkSites *sites, const TkProfile *profile, const TkProfile *other) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TkDifference));
    g_array_set_clear_func(rows, clear_row);
    Differ differ = {sites, profile, other, rows, TK_KIND_BLOCK};
    add_blocks(&differ);
    differ.origin = TK_KIND_ARC;
    const TkFeatureSet *arcs = profile->sets[TK_KIND_ARC];
    for (gsize index = 0; index < tk_feature_set_size(arcs); index++)
        add_arc(&differ, arcs->features[index], tk_feature_set_count_at(arcs, index));
    for (TkKind kind = TK_KIND_NEAR; kind <= TK_KIND_DEF_USE; kind++)
        add_details(&differ, kind);
    add_calls(&differ, TK_KIND_CALL, "is called");
    add_calls(&differ, TK_KIND_ENDPOINT, "is requested");
    g_array_sort(rows, compare_rows);

    GArray *distinct = g_array_new(FALSE, FALSE, sizeof(TkDifference));
    g_array_set_clear_func(distinct, clear_row);
    for (guint index = 0; index < rows->len; index++) {
        TkDifference row = g_array_index(rows, TkDifference, index);
        if (index > 0 && compare_rows(&g_array_index(rows, TkDifference, index - 1), &row) == 0)
            continue;
        row.detail = g_strdup(row.detail);
        g_array_append_val(distinct, row);
    }
    return distinct;
}

static gboolean is_on_same_line(const TkDifference *first, const TkDifference *second) {
    return first->place.file && first->place.file == second->place.file &&
           first->place.line == second->place.line && first->function == second->function;
}

/* Of a line that only this test runs, that is all there is to say. */
static char *describe_line(const TkDifference *first, const TkDifference *end) {
    GString *what = g_string_new(first->detail);
    for (const TkDifference *row = first + 1; row < end && !g_str_equal(first->kind, "block");
         row++)
        g_string_append_printf(what, "; %s", row->detail);
    return g_string_free(what, FALSE);
}

/* Such as "block 12, arc 3". Rows of one kind come together. */
static char *count_kinds(const TkDifference *first, const TkDifference *end) {
    GString *what = g_string_new(NULL);
    for (const TkDifference *next = first; first < end; first = next) {
        while (next < end && g_str_equal(next->kind, first->kind))
            next++;
        tk_list_append(what, "%s %td", first->kind, next - first);
    }
    return g_string_free(what, FALSE);
}

GArray *tk_difference_by_line(const GArray *differences) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TkDifference));
    g_array_set_clear_func(lines, clear_row);
    const TkDifference *rows = (const TkDifference *)(const void *)differences->data;
    for (guint first = 0, end = 1; first < differences->len; first = end++) {
        while (end < differences->len && is_on_same_line(&rows[first], &rows[end]))
            end++;
        TkDifference line = rows[first];
        line.detail = (line.place.file && !line.place.line ? count_kinds : describe_line)(
            &rows[first], &rows[end]);
        g_array_append_val(lines, line);
    }
    return lines;
}
