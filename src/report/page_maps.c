/* A map for each metric and each criterion that the suite has data for, with as many rows as fit.
 */
#include "report/page_parts.h"

#include "report/map.h"
#include "report/reach.h"
#include "util/stage.h"
#include "util/strings.h"

#include <math.h>

enum {
    /* About as many as a screen has. Time grows with their square, so there are more only where
     * that gives each test its own. */
    USUAL_ROWS = 1000,
    MOST_SINGLE_ROWS = 2000,
    REACH_SHARE = 4, /* of the room */
};

/* What every trial starts from. */
typedef struct {
    const TkPageRequest *request;
    const TkElements *elements;
    TkDistance *metrics[TK_MOST_WEIGHTS]; /* each alone; NULL for one without data */
    double total_weight;
    TkDistance *combined; /* NULL if it is just the weighted mean of those */
} Survey;

typedef struct {
    const TkPageRequest *request;
    TkCentres *centres;
    json_t *measures;
    GPtrArray *caveats;
    GString *parcels;
} Atlas;

static void free_atlas(Atlas *atlas) {
    tk_centres_free(atlas->centres);
    json_decref(atlas->measures);
    g_ptr_array_unref(atlas->caveats);
    g_string_free(atlas->parcels, TRUE);
    g_free(atlas);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Atlas, free_atlas)

static double round_to(double number, double steps) {
    return round(number * steps) / steps;
}

static json_t *describe_layout(const TkMap *map) {
    const double place_steps = 8;
    const double height_steps = 1000;
    json_t *order = json_array();
    json_t *boxes = json_array();
    for (guint row = 0; row < map->size; row++) {
        const guint8 *marks = map->boxes[row].marks;
        json_array_append_new(order, json_integer(map->order[row]));
        json_array_append_new(boxes, json_pack("[iiiiii]", map->boxes[row].count, marks[0],
                                               marks[1], marks[2], marks[3], marks[4]));
    }
    json_t *joints = json_array();
    for (guint index = 0; index < map->joints->len; index++) {
        const TkJoint *joint = &g_array_index(map->joints, TkJoint, index);
        json_array_append_new(joints, json_pack("[fffff]", round_to(joint->places[0], place_steps),
                                                round_to(joint->feet[0], height_steps),
                                                round_to(joint->places[1], place_steps),
                                                round_to(joint->feet[1], height_steps),
                                                round_to(joint->height, height_steps)));
    }
    return json_pack("{sosososi}", "order", order, "boxes", boxes, "joints", joints, "least",
                     map->least);
}

static void add_map(const Atlas *atlas, const TkMap *map, const char *group, const char *name,
                    const char *meaning, const char *reach) {
    g_autoptr(GByteArray) cells = g_byte_array_new();
    for (gsize row = 0; row < map->size; row++)
        g_byte_array_append(cells, map->cells + row * map->size,
                            map->is_symmetric ? row + 1 : map->size);
    g_autofree char *cells_name = g_strdup_printf("cells-%zu", json_array_size(atlas->measures));
    g_autofree char *layout_name = g_strdup_printf("layout-%zu", json_array_size(atlas->measures));
    g_autoptr(json_t) layout = describe_layout(map);
    tk_parcel_add_bytes(atlas->parcels, cells_name, cells->data, cells->len);
    tk_parcel_add(atlas->parcels, layout_name, layout);
    json_array_append_new(atlas->measures,
                          json_pack("{sssssssssbsb}", "reach", reach, "group", group, "name", name,
                                    "meaning", meaning, "isSymmetric", map->is_symmetric,
                                    "isCriterion", map->is_of_criterion));
}

static void add_spread(const Atlas *atlas, TkSpread *spread, const char *name,
                       const char *meaning) {
    g_autoptr(TkMap) map =
        tk_map_of_spread(spread, atlas->request->methods[TK_METHOD_CLUSTER].linkage);
    add_map(atlas, map, "Metrics", name, meaning, "reach");
}

static void add_metrics(const Atlas *atlas, const Survey *survey) {
    const double *weights = atlas->request->methods[TK_METHOD_CLUSTER].weights;
    g_auto(TkSpread) combined = tk_spread_measure(survey->combined, atlas->centres);
    for (guint index = 0; tk_metrics[index]; index++) {
        if (!survey->metrics[index])
            continue;
        g_auto(TkSpread) spread = tk_spread_measure(survey->metrics[index], atlas->centres);
        if (!survey->combined)
            tk_spread_add(&combined, &spread, tk_ratio(weights[index], survey->total_weight));
        add_spread(atlas, &spread, tk_metrics[index]->name, tk_metrics[index]->meaning);
    }
    if (survey->total_weight > 0)
        add_spread(atlas, &combined, "combined", "the weighted mean of the metrics");
}

static void add_criteria(const Atlas *atlas, TkDomain domain, TkTraceSource source) {
    static const char *const groups[][2] = {
        [TK_DOMAIN_INVOKES] = {"Calls", "Calls of the test method itself"},
        [TK_DOMAIN_ENDPOINT] = {"Endpoints", "Endpoints of the test method itself"}};
    g_autoptr(GError) error = NULL;
    g_autoptr(TkSequences) sequences =
        tk_sequences_new(atlas->request->measured, domain, source, &error);
    g_autofree char *parcel = g_strdup_printf("reach-%d-%d", domain, source);
    gboolean has_any = sequences && sequences->sequences->len > 0;
    if (has_any) {
        g_autoptr(json_t) reach = tk_reach_of_sequences(sequences, domain, atlas->centres->tests);
        tk_parcel_add(atlas->parcels, parcel, reach);
    }
    for (guint index = 0; has_any && !error && index < TK_CRITERION_COUNT; index++) {
        const TkCriterion *criterion = &tk_criteria[index];
        g_autoptr(TkMap) map =
            tk_map_of_criterion(sequences, criterion, atlas->centres,
                                atlas->request->methods[TK_METHOD_CLUSTER].linkage, &error);
        if (map)
            add_map(atlas, map, groups[domain][source], criterion->name, criterion->meaning,
                    parcel);
    }
    if (error)
        g_ptr_array_add(atlas->caveats,
                        g_strconcat("some criteria have no map, since ", error->message, NULL));
}

static Atlas *make_atlas(const Survey *survey, guint rows) {
    Atlas *atlas = g_new(Atlas, 1);
    *atlas = (Atlas){survey->request, tk_centres_find(survey->elements, rows), json_array(),
                     g_ptr_array_new_with_free_func(g_free), g_string_new(NULL)};
    add_metrics(atlas, survey);
    for (TkDomain domain = TK_DOMAIN_INVOKES; domain <= TK_DOMAIN_ENDPOINT; domain++) {
        add_criteria(atlas, domain, TK_SOURCE_TRACE);
        add_criteria(atlas, domain, TK_SOURCE_ISEQ);
    }
    return atlas;
}

/* How well scores pack depends on the suite, so a trial tells how many rows to try. */
static Atlas *fit_atlas(const Survey *survey, gsize room) {
    const double margin = 0.97;
    const double enough = 0.7;
    guint count = survey->elements->test_count;
    guint most = count <= MOST_SINGLE_ROWS ? count : USUAL_ROWS;
    guint rows = MIN(most, USUAL_ROWS);
    while (TRUE) {
        g_autoptr(Atlas) atlas = make_atlas(survey, rows);
        guint made = atlas->centres->tests->len;
        guint fitting =
            (guint)(margin * made * sqrt((double)room / (double)(atlas->parcels->len + 1)));
        gboolean is_too_large = atlas->parcels->len > room && made > 1;
        if (is_too_large)
            most = MAX(fitting, 1);
        else if (rows == most || (fitting < most && enough * fitting <= rows))
            return g_steal_pointer(&atlas);
        rows = CLAMP(fitting, 1, most);
    }
}

static Atlas *survey_suite(const TkPage *page, gsize room) {
    const TkPageRequest *request = page->request;
    g_autoptr(TkElements) own_elements =
        request->measured == request->judged
            ? NULL
            : tk_containment_elements(request->measured,
                                      request->methods[TK_METHOD_CONTAINMENT].weights);
    Survey survey = {request, own_elements ? own_elements : page->elements};
    g_autoptr(GString) left_out = g_string_new(NULL);
    for (guint index = 0; tk_metrics[index]; index++) {
        g_autoptr(TkDistance) alone = tk_distance_new(request->measured);
        tk_distance_add(alone, tk_metrics[index], 1);
        survey.total_weight +=
            alone->total_weight * request->methods[TK_METHOD_CLUSTER].weights[index];
        if (alone->total_weight > 0)
            survey.metrics[index] = g_steal_pointer(&alone);
        else
            tk_list_append(left_out, "%s", tk_metrics[index]->name);
    }
    g_autoptr(TkDistance) combined = NULL;
    for (guint index = 0; !combined && tk_metrics[index]; index++) {
        if (survey.metrics[index] && survey.metrics[index]->weighs_by_pair)
            combined = tk_method_distance(&request->methods[TK_METHOD_CLUSTER], request->measured);
    }
    survey.combined = combined;
    Atlas *atlas =
        request->rows > 0 ? make_atlas(&survey, request->rows) : fit_atlas(&survey, room);
    if (left_out->len > 0)
        g_ptr_array_add(atlas->caveats, g_strconcat("the store has no data for these metrics: ",
                                                    left_out->str, NULL));
    for (guint index = 0; tk_metrics[index]; index++)
        g_clear_pointer(&survey.metrics[index], tk_distance_free);
    return atlas;
}

void tk_page_add_maps(const TkPage *page, gsize room) {
    TK_STAGE("making the maps");
    const TkPageRequest *request = page->request;
    g_autoptr(Atlas) atlas = survey_suite(page, room - room / REACH_SHARE);
    const TkCentres *centres = atlas->centres;
    g_string_append(page->parcels, atlas->parcels->str);
    tk_page_add_caveats(page, atlas->caveats);

    g_autoptr(json_t) reach =
        tk_reach_describe(request->measured, centres->tests, request->shows_source);
    g_autoptr(GString) parcel = g_string_new(NULL);
    tk_parcel_add(parcel, "reach", reach);
    if (parcel->len <= room - MIN(atlas->parcels->len, room - room / REACH_SHARE))
        g_string_append(page->parcels, parcel->str);

    json_t *rows = json_array();
    for (guint centre = 0; centre < centres->tests->len; centre++) {
        json_array_append_new(rows, json_pack("[ii]", tk_centres_test(centres, centre),
                                              tk_centres_size(centres, centre)));
    }
    json_t *centre_of = json_array();
    for (guint test = 0; test < tk_suite_size(request->measured); test++)
        json_array_append_new(centre_of, json_integer(centres->centre_of[test]));
    json_object_set_new(page->summary, "atlas",
                        json_pack("{sOsososf}", "measures", atlas->measures, "centreOf", centre_of,
                                  "centres", rows, "radius", centres->radius));
}
