#include "advise/concurrent.h"
#include "advise/distinctive.h"
#include "advise/shards.h"
#include "cli/filter_options.h"
#include "cli/messages.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_SET_SIZE = 4,
    MOST_SHARDS = 10000,
    NOT_GIVEN = G_MININT,
};

static GPtrArray *find_sets(const TkPlanning *planning, guint size) {
    g_autoptr(GArray) picks = tk_order(planning->orderer, (TkOrderRule){.room = INFINITY});
    return tk_concurrent_groups(planning->suite, picks, size);
}

static void print_concurrent(const TkPlanning *planning, guint size, TkTableFormat format) {
    const TkSuite *suite = planning->suite;
    g_autoptr(GPtrArray) groups = find_sets(planning, size);
    g_autofree guint32 *posting_counts =
        tk_elements_count_postings(planning->orderer->elements, NULL);
    g_autoptr(TkTable) table = tk_table_new(format, "test group seconds shared_code");
    guint alone = tk_suite_size(suite);
    for (guint number = 0; number < groups->len; number++) {
        const GArray *group = groups->pdata[number];
        g_autoptr(GArray) clues =
            tk_clues_find(suite, planning->orderer->elements, group,
                          (TkClueRule){posting_counts, .counts_members = TRUE,
                                       .fewest_members = group->len, .most = 1});
        g_autofree char *code =
            clues->len > 0
                ? tk_site_describe(tk_sites_get(suite->sites, g_array_index(clues, TkClue, 0).site))
                : NULL;
        for (guint index = 0; index < group->len; index++, alone--) {
            const TkTest *test = tk_suite_test(suite, g_array_index(group, guint, index));
            tk_table_add_text(table, test->name);
            tk_table_add_integer(table, number + 1);
            tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
            tk_table_add_text(table, code);
        }
    }
    tk_table_print(table);
    if (alone > 0)
        tk_notice("tests in no set, as they share too little with those left, are fixtures, do not "
                  "pass steadily or have no whole profile: %u",
                  alone);
}

/* Returns its line of the summary. */
static char *add_shard(TkTable *table, const TkPlanning *planning, const guint *shards,
                       guint shard) {
    g_autoptr(GArray) picks = tk_shard_order(planning->orderer, shards, shard);
    guint arcs = 0;
    for (guint index = 0; index < picks->len; index++) {
        const TkPick *pick = tk_pick_at(picks, index);
        const TkTest *test = tk_suite_test(planning->suite, pick->test);
        g_autofree char *reason = tk_planning_reason(planning, pick);
        tk_table_add_text(table, test->name);
        tk_table_add_integer(table, shard + 1);
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        tk_table_add_integer(table, pick->new_arcs);
        tk_table_add_text(table, reason);
        arcs += pick->new_arcs;
    }
    g_autofree char *share = tk_planning_describe_share(planning, picks);
    return g_strdup_printf("Shard %u: %s, with %u arcs.", shard + 1, share, arcs);
}

static gboolean check_shards(const TkPlanning *planning, guint count, GError **error) {
    guint fixtures = 0;
    for (guint test = 0; test < tk_suite_size(planning->suite); test++)
        fixtures += tk_test_has_tag(tk_suite_test(planning->suite, test), TK_TAG_FIXTURE);
    guint most = tk_shards_most(planning->suite);
    if (count > most)
        return tk_fail(error,
                       "--shards %u: the suite has only %u to share out, and a runner may take an "
                       "empty shard for all tests",
                       count, most);
    if (!planning->orderer->seconds)
        tk_notice("the store has no run times, so the shards have equal numbers of tests");
    tk_planning_tell_untimed(planning);
    if (fixtures > 0)
        tk_notice("fixtures, which are in every shard: %u", fixtures);
    return TRUE;
}

static void print_shards(const TkPlanning *planning, guint count, TkTableFormat format) {
    g_autofree guint *shards = tk_shards_assign(planning->orderer, count);
    g_autoptr(TkTable) table = tk_table_new(format, "test group seconds new_arcs reason");
    g_autoptr(GPtrArray) summary = tk_strings_new();
    for (guint shard = 0; shard < count; shard++)
        g_ptr_array_add(summary, add_shard(table, planning, shards, shard));
    tk_table_print(table);
    for (guint shard = 0; tk_format_is_for_people(format) && shard < count; shard++)
        printf("%s%s\n", shard == 0 ? "\n" : "", (const char *)summary->pdata[shard]);
}

/* `number` counts from 1. */
static GArray *pick_set(const TkPlanning *planning, guint size, guint number, GError **error) {
    g_autoptr(GPtrArray) sets = find_sets(planning, size);
    if (number > sets->len) {
        tk_fail(error, "--group %u: there are %u sets", number, sets->len);
        return NULL;
    }
    const GArray *set = sets->pdata[number - 1];
    g_autofree gboolean *is_member = g_new0(gboolean, tk_suite_size(planning->suite));
    for (guint index = 0; index < set->len; index++)
        is_member[g_array_index(set, guint, index)] = TRUE;
    return tk_order(planning->orderer, (TkOrderRule){is_member, .room = INFINITY});
}

static GArray *pick_shard(const TkPlanning *planning, guint count, guint number) {
    g_autofree guint *shards = tk_shards_assign(planning->orderer, count);
    return tk_shard_order(planning->orderer, shards, number - 1);
}

TkExit tk_command_groups(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPlanningFlags) flags = {0};
    g_auto(TkFilterFlags) filter = {0};
    gboolean is_concurrent = FALSE;
    int size = NOT_GIVEN;
    int shards = NOT_GIVEN;
    int group = NOT_GIVEN;
    const GOptionEntry entries[] = {
        {"concurrent", 0, 0, G_OPTION_ARG_NONE, &is_concurrent,
         "Sets of tests that go through the same code, to run at once", NULL},
        {"size", 0, 0, G_OPTION_ARG_INT, &size, "The most tests in such a set (default 4)", "N"},
        {"shards", 0, 0, G_OPTION_ARG_INT, &shards, "Split the suite into shards of equal time",
         "N"},
        {"group", 0, 0, G_OPTION_ARG_INT, &group, "The shard or set that --for writes, from 1",
         "N"},
        tk_pin_option(&flags),
        TK_FILTER_OPTIONS(&filter),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_auto(TkPlanning) planning = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_filter_flags_check(&filter, &options, error))
        return TK_EXIT_BAD_INPUT;
    if (is_concurrent == (shards != NOT_GIVEN))
        tk_fail(error, "groups needs either --concurrent or --shards N");
    else if (size != NOT_GIVEN && (!is_concurrent || size < 2))
        tk_fail(error, "--size goes with --concurrent, and takes a number from 2 up");
    else if (!is_concurrent && (shards < 1 || shards > MOST_SHARDS))
        tk_fail(error, "--shards takes a number from 1 to %d, not %d", MOST_SHARDS, shards);
    else if ((filter.runner != NULL) != (group != NOT_GIVEN))
        tk_fail(error, "--for and --group go together");
    else if (filter.runner && (group < 1 || (!is_concurrent && group > shards)))
        tk_fail(error, "--group takes a number from 1 to that of the %s, not %d",
                is_concurrent ? "sets" : "shards", group);
    if (*error || !tk_planning_load(&planning, &flags, &options, TK_LOAD_PLACES, error) ||
        (!is_concurrent && !check_shards(&planning, shards, error)))
        return TK_EXIT_BAD_INPUT;
    size = size == NOT_GIVEN ? USUAL_SET_SIZE : size;
    if (filter.runner) {
        g_autoptr(GArray) picks = is_concurrent ? pick_set(&planning, size, group, error)
                                                : pick_shard(&planning, shards, group);
        return picks ? tk_filter_print(&filter, &options, &planning, picks, error)
                     : TK_EXIT_BAD_INPUT;
    }
    if (is_concurrent)
        print_concurrent(&planning, size, options.format);
    else
        print_shards(&planning, shards, options.format);
    return TK_EXIT_DONE;
}
