#include "record/flow/execution.h"

#include "record/flow/reaching.h"

enum {
    LAST_SLICE = 63
};

typedef struct {
    const TkFunction *function;
    TkFlow flow;
    GPtrArray *files;
    /* 1 + the site of each, made when it is first in a pair; else 0. */
    guint32 *definition_sites;
    guint32 *use_sites;
    /* What the test at hand did; NULL if it did not run the function. */
    guint64 *slices;
    GArray *arcs;
} Plan;

typedef struct {
    Plan *plan; /* NULL if the site is no block of a known function */
    guint32 block;
} Home;

struct TkExecutor {
    TkSites *sites;
    GPtrArray *plans;
    GArray *homes; /* by site */
};

static void free_plan(gpointer data) {
    Plan *plan = data;
    tk_flow_clear(&plan->flow);
    g_ptr_array_unref(plan->files);
    g_free(plan->definition_sites);
    g_free(plan->use_sites);
    g_free(plan);
}

TkExecutor *tk_executor_new(TkSites *sites) {
    TkExecutor *executor = g_new(TkExecutor, 1);
    *executor = (TkExecutor){sites, g_ptr_array_new_with_free_func(free_plan),
                             g_array_new(FALSE, TRUE, sizeof(Home))};
    return executor;
}

void tk_executor_free(TkExecutor *executor) {
    g_ptr_array_unref(executor->plans);
    g_array_unref(executor->homes);
    g_free(executor);
}

void tk_executor_add(TkExecutor *executor, const TkFunction *function, const TkFlow *flow,
                     const guint32 *block_sites, GPtrArray *files) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){function, tk_flow_share(flow), g_ptr_array_ref(files),
                   g_new0(guint32, flow->definitions->len), g_new0(guint32, flow->uses->len)};
    g_ptr_array_add(executor->plans, plan);
    g_array_set_size(executor->homes, tk_sites_count(executor->sites));
    for (guint32 block = 0; block < flow->block_count; block++)
        g_array_index(executor->homes, Home, block_sites[block]) = (Home){plan, block};
}

static Home home_of(const TkExecutor *executor, guint32 site) {
    return site < executor->homes->len ? g_array_index(executor->homes, Home, site) : (Home){0};
}

/* Adds the plans that it meets for the first time to `ran`. */
static void mark_blocks(TkExecutor *executor, const TkFeatureSet *blocks, guint slice,
                        GPtrArray *ran) {
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        Home home = home_of(executor, tk_feature_site(blocks->features[index]));
        if (!home.plan)
            continue;
        if (!home.plan->slices) {
            home.plan->slices = g_new0(guint64, home.plan->flow.block_count);
            home.plan->arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
            g_ptr_array_add(ran, home.plan);
        }
        home.plan->slices[home.block] |= G_GUINT64_CONSTANT(1) << MIN(slice, LAST_SLICE);
    }
}

static void mark_arcs(TkExecutor *executor, const TkFeatureSet *arcs) {
    for (gsize index = 0; index < tk_feature_set_size(arcs); index++) {
        Home from = home_of(executor, tk_feature_site(arcs->features[index]));
        Home to = home_of(executor, tk_feature_detail(arcs->features[index]));
        TkFlowArc arc = {from.block, to.block};
        if (from.plan && from.plan == to.plan && from.plan->arcs)
            g_array_append_val(from.plan->arcs, arc);
    }
}

static guint32 site_of(TkExecutor *executor, Plan *plan, TkSitePart part, guint32 position) {
    gboolean is_use = part == TK_PART_USE;
    guint32 *known = is_use ? &plan->use_sites[position] : &plan->definition_sites[position];
    if (*known)
        return *known - 1;
    guint32 site = tk_sites_add_part(executor->sites, plan->function, part, position);
    TkFlowPlace place =
        tk_access_at(is_use ? plan->flow.uses : plan->flow.definitions, position)->place;
    if (place.line)
        tk_sites_add_place(executor->sites, site, plan->files->pdata[place.file], place.line);
    *known = site + 1;
    return site;
}

/* Returns FALSE if there are too many. */
static gboolean add_pairs(TkExecutor *executor, Plan *plan, GArray *items) {
    g_autofree guint64 *slices = g_steal_pointer(&plan->slices);
    g_autoptr(GArray) arcs = g_steal_pointer(&plan->arcs);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(TkPair));
    if (tk_reaching_pairs(&plan->flow, arcs, slices, pairs) > TK_PAIR_LIMIT)
        return FALSE;
    for (guint index = 0; index < pairs->len; index++) {
        TkPair pair = g_array_index(pairs, TkPair, index);
        guint32 definition = site_of(executor, plan, TK_PART_DEFINITION, pair.definition);
        guint32 use = site_of(executor, plan, TK_PART_USE, pair.use);
        tk_items_add(items, tk_feature(definition, use), 1);
    }
    return TRUE;
}

void tk_executor_run(TkExecutor *executor, TkProfile *profile, GPtrArray *too_large) {
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    if (!profile->slices)
        mark_blocks(executor, profile->sets[TK_KIND_BLOCK], 0, ran);
    for (guint slice = 0; profile->slices && slice < profile->slices->len; slice++)
        mark_blocks(executor, profile->slices->pdata[slice], slice, ran);
    if (ran->len == 0)
        return;
    mark_arcs(executor, profile->sets[TK_KIND_ARC]);

    g_autoptr(GArray) items = tk_items_new();
    for (guint index = 0; index < ran->len; index++) {
        Plan *plan = ran->pdata[index];
        if (!add_pairs(executor, plan, items))
            g_ptr_array_add(too_large, (gpointer)plan->function);
    }
    profile->sets[TK_KIND_DEF_USE] = tk_feature_set_new(items);
}
