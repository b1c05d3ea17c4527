#include "backends/plugin/log.h"

#include "backends/plugin/owners.h"
#include "backends/plugin/recipe.h"
#include "util/hash.h"
#include "util/strings.h"

struct TkPluginLog {
    TkHarvest *harvest;
    TkOwners *owners;
    char *server;        /* see recipe.h */
    char *lasting_doubt; /* of all its tests from here on */
    GHashTable *names;   /* of the tests that have ended */
    TkTest *test;        /* that has started; or NULL */
    TkWork *work;
};

void tk_harvest_start(TkHarvest *harvest, const char *folder) {
    harvest->code = tk_plugin_code_new(folder, harvest->inventory);
    harvest->finished = tk_tests_new();
    harvest->unfinished = tk_tests_new();
}

void tk_harvest_clear(TkHarvest *harvest) {
    tk_plugin_code_free(harvest->code);
    g_ptr_array_unref(harvest->finished);
    g_ptr_array_unref(harvest->unfinished);
    g_free(harvest->failure);
    g_free(harvest->refusal);
}

TkPluginLog *tk_plugin_log_new(TkHarvest *harvest) {
    TkPluginLog log = {harvest, tk_owners_new(harvest->code, harvest->inventory->sites),
                       .names = tk_string_table_new()};
    return g_memdup2(&log, sizeof log);
}

static void leave_test(TkPluginLog *log) {
    if (log->test)
        g_ptr_array_add(log->harvest->unfinished, g_steal_pointer(&log->test));
    g_clear_pointer(&log->work, tk_work_free);
}

void tk_plugin_log_close(TkPluginLog *log) {
    leave_test(log);
    tk_owners_free(log->owners);
    g_hash_table_unref(log->names);
    g_free(log->lasting_doubt);
    g_free(log->server);
    g_free(log);
}

static void doubt(TkPluginLog *log, const char *reason, gboolean is_lasting) {
    if (log->test)
        tk_test_mark_partial(log->test, reason);
    if (is_lasting && !log->lasting_doubt)
        log->lasting_doubt = g_strdup(reason);
}

static void read_command(TkPluginLog *log, const json_t *event) {
    const TkHarvest *harvest = log->harvest;
    g_free(log->server);
    log->server = tk_plugin_server_word(harvest->launch, &harvest->options->scope,
                                        json_object_get(event, "command"));
}

static void read_start(TkPluginLog *log, const json_t *event) {
    const char *name = tk_json_text(event, "start");
    leave_test(log);
    log->test = tk_test_new(*name ? name : "unnamed");
    log->work = tk_work_new();
    tk_owners_start_test(log->owners);
    if (log->lasting_doubt)
        tk_test_mark_partial(log->test, log->lasting_doubt);
}

static TkFeatureSet *borrowed_blocks(TkPluginCode *code, GHashTable *blocks,
                                     const TkProfile *profile) {
    g_autoptr(GArray) items = tk_items_new();
    GHashTableIter iterator;
    gpointer site = NULL;
    g_hash_table_iter_init(&iterator, blocks);
    while (g_hash_table_iter_next(&iterator, &site, NULL)) {
        TkFeature block = tk_feature(GPOINTER_TO_UINT(site), 0);
        if (tk_feature_set_count(profile->sets[TK_KIND_BLOCK], block) > 0)
            continue;
        tk_items_add(items, block, 1);
        tk_plugin_code_list_mutants(code, GPOINTER_TO_UINT(site));
    }
    return items->len > 0 ? tk_feature_set_new(items) : NULL;
}

static void make_profile(TkPluginLog *log, const json_t *end) {
    const TkHarvest *harvest = log->harvest;
    const json_t *listed = json_object_get(end, "uses");
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (gsize index = 0; index < json_array_size(listed); index++)
        g_array_append_vals(uses, &(guint64){json_integer_value(json_array_get(listed, index))}, 1);
    g_autoptr(GHashTable) borrowed = g_hash_table_new(NULL, NULL);
    tk_owners_share(log->owners, uses, log->work, borrowed);
    g_auto(TkDraft) draft = tk_draft_start();
    if (!tk_plugin_code_draft(harvest->code, log->work, &draft))
        tk_test_mark_partial(log->test, "it ran code whose description is lost");
    TkProfile *profile = &log->test->profile;
    tk_plugin_draft_finish(&draft, harvest->inventory, harvest->options->is_light, profile);
    profile->sets[TK_KIND_BORROWED] = borrowed_blocks(harvest->code, borrowed, profile);
}

static void read_definition(TkTest *test, const json_t *end, const TkScope *scope) {
    if (*tk_json_text(end, "file") != '/')
        return;
    test->definition = tk_plugin_definition(end, scope);
    g_auto(GStrv) fixtures = tk_json_strings(end, "fixtures");
    test->definition.fixtures = *fixtures ? g_strjoinv(" ", fixtures) : NULL;
    g_auto(GStrv) assertions = tk_json_strings(end, "assertions");
    test->facts = tk_facts_from_source((const char **)assertions);
}

static void read_end(TkPluginLog *log, const json_t *end) {
    const TkHarvest *harvest = log->harvest;
    TkTest *test = log->test;
    TkOutcome outcome = TK_OUTCOME_UNKNOWN;
    if (!test || !tk_outcome_from_name(tk_json_text(end, "outcome"), &outcome) ||
        outcome == TK_OUTCOME_UNKNOWN) {
        leave_test(log);
        return;
    }
    const char *message = tk_json_text(end, "message");
    tk_test_add_run(test, outcome, MAX(json_number_value(json_object_get(end, "seconds")), 0),
                    *message ? message : NULL);
    g_auto(GStrv) tags = tk_json_strings(end, "tags");
    for (GStrv tag = tags; *tag; tag++)
        tk_test_add_tag(test, *tag);
    make_profile(log, end);
    read_definition(test, end, &harvest->options->scope);
    /* A server could not tell two tests of one name apart. */
    if (g_hash_table_add(log->names, g_strdup(test->name)) && log->server &&
        test->definition.file) {
        test->recipe =
            tk_plugin_recipe_new(harvest->plugin, log->server, end, &test->profile,
                                 harvest->inventory->sites, harvest->options->scope.root);
        test->recipe->fingerprint += tk_owners_outside_hash(log->owners);
    }
    g_ptr_array_add(harvest->finished, g_steal_pointer(&log->test));
    leave_test(log);
}

/* The runner will try the test again. */
static void read_withdrawal(TkPluginLog *log, G_GNUC_UNUSED const json_t *event) {
    g_clear_pointer(&log->test, tk_test_free);
    leave_test(log);
}

static void read_type(TkPluginLog *log, const json_t *event) {
    tk_plugin_code_name_type(log->harvest->code, tk_json_number(event, "type"),
                             tk_json_text(event, "name"));
}

static void read_doubt(TkPluginLog *log, const json_t *event) {
    doubt(log, tk_json_text(event, "doubt"), FALSE);
}

/* It has no probes, so any test may run it. */
static void read_unseen_function(TkPluginLog *log, const json_t *event) {
    g_autoptr(TkWork) work = tk_work_new();
    TkWorkRow entry = {tk_json_number(event, "unseen_function") << TK_PLUGIN_ORDINAL_BITS, 0, 1};
    g_array_append_val(work->rows, entry);
    tk_owners_add(log->owners, TK_PLUGIN_OWNER_OUTSIDE, work);
    tk_inventory_note_gap(log->harvest->inventory,
                          "these are compiled by another tool, and so give no features",
                          tk_json_text(event, "name"));
}

static void read_unseen_file(TkPluginLog *log, const json_t *event) {
    const TkScope *scope = &log->harvest->options->scope;
    const char *path = tk_json_text(event, "unseen_file");
    if (*path != '/' || tk_scope_classify(scope, path) != TK_SOURCE_RECORDED)
        return;
    const char *name = tk_scope_name(scope, path);
    g_autofree char *reason = g_strdup_printf("%s ran without probes", name);
    gboolean is_lasting = json_is_true(json_object_get(event, "is_lasting"));
    doubt(log, reason, is_lasting);
    if (is_lasting)
        tk_inventory_note_gap(log->harvest->inventory,
                              "another tool loads these without probes, so profiles are partial "
                              "unless --exclude names them",
                              name);
}

static void read_test_code(TkPluginLog *log, const json_t *event) {
    if (*tk_json_text(event, "test_code") == '/')
        tk_inventory_keep_test_code(log->harvest->inventory, tk_json_text(event, "test_code"));
}

static void read_failure(TkPluginLog *log, const json_t *event) {
    if (!log->harvest->failure)
        log->harvest->failure = g_strdup(tk_json_text(event, "failure"));
}

static void read_refusal(TkPluginLog *log, const json_t *event) {
    doubt(log, tk_json_text(event, "refusal"), FALSE);
    if (!log->harvest->refusal)
        log->harvest->refusal = g_strdup(tk_json_text(event, "refusal"));
}

/* An event is known by the first of these fields that it has. */
static const struct {
    const char *field;
    void (*read)(TkPluginLog *log, const json_t *event);
} events[] = {
    {"start", read_start},
    {"end", read_end},
    {"type", read_type},
    {"doubt", read_doubt},
    {"command", read_command},
    {"failure", read_failure},
    {"refusal", read_refusal},
    {"withdrawal", read_withdrawal},
    {"test_code", read_test_code},
    {"unseen_file", read_unseen_file},
    {"unseen_function", read_unseen_function},
};

static gboolean read_event(TkPluginLog *log, const char *line) {
    g_autoptr(json_t) event = json_loads(line, 0, NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(events); index++) {
        if (json_object_get(event, events[index].field)) {
            events[index].read(log, event);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_rows(TkPluginLog *log, const char *line) {
    guint64 owner = 0;
    g_autoptr(TkWork) work = tk_work_parse(line, &owner);
    if (work && owner == TK_PLUGIN_OWNER_TEST && log->test)
        tk_work_add(log->work, work);
    else if (work)
        tk_owners_add(log->owners, MAX(owner, TK_PLUGIN_OWNER_OUTSIDE), work);
    return work != NULL;
}

void tk_plugin_log_read(TkPluginLog *log, const char *line) {
    if (!(*line == '{' ? read_event : read_rows)(log, line))
        doubt(log, "a part of its log is damaged", TRUE);
}
