#include "advise/impact.h"

#include "advise/footprints.h"
#include "advise/outdated.h"
#include "advise/revisions.h"
#include "advise/test_code.h"
#include "runners/runner.h"
#include "source/pieces.h"
#include "source/scope.h"
#include "util/patterns.h"
#include "util/stage.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const TkSuite *suite;
    TkImpact *impact;
    TkTouch *touches; /* by the change in hand */
    GHashTable *changed_functions;
    TkTestCodeMap *test_code; /* once it is needed */
} Finder;

static void clear_change(gpointer change) {
    g_free(((TkChange *)change)->file);
}

/* Ends the change in hand, which it takes. */
static void add_change(Finder *finder, TkChange change) {
    TkImpact *impact = finder->impact;
    for (guint test = 0; test < tk_suite_size(finder->suite); test++) {
        TkTouch touch = MAX(finder->touches[test],
                            change.reach == TK_REACH_ALL ? TK_TOUCH_POSSIBLE : TK_TOUCH_NONE);
        finder->touches[test] = TK_TOUCH_NONE;
        change.runners += touch == TK_TOUCH_DIRECT;
        change.touched += touch != TK_TOUCH_NONE;
        if (touch > impact->touches[test]) {
            impact->touches[test] = touch;
            impact->first_changes[test] = impact->changes->len;
        }
    }
    g_array_append_val(impact->changes, change);
}

static void add_blind_change(Finder *finder, const char *file, const char *cause) {
    add_change(finder, (TkChange){g_strdup(file), .reach = TK_REACH_ALL, .cause = cause});
}

static void widen(TkChange *change, TkReach reach, const char *cause) {
    if (reach > change->reach) {
        change->reach = reach;
        change->cause = cause;
    }
}

static void touch_runners(Finder *finder, const TkFootprint *footprint, TkTouch touch,
                          TkChange *change) {
    if (footprint->block->runs_outside_tests)
        widen(change, TK_REACH_ALL,
              "it bears on code that runs outside the tests, as in an initialiser or a shared "
              "set-up");
    for (guint index = 0; index < footprint->tests->len; index++) {
        guint test = g_array_index(footprint->tests, guint, index);
        finder->touches[test] = MAX(finder->touches[test], touch);
        if (tk_test_has_tag(tk_suite_test(finder->suite, test), TK_TAG_FIXTURE))
            widen(change, TK_REACH_ALL, "it bears on a fixture, which other tests depend on");
    }
}

/* A test in a recorded file gives no features, and so looks like a function that never ran. */
static gboolean may_be_test(const TkSuite *suite, const char *function) {
    g_autofree char *capitals = g_ascii_strup(function, -1);
    if (g_str_equal(capitals, function))
        return TRUE;
    g_autofree char *pattern = g_regex_escape_string(function, -1);
    g_autofree char *ending = g_strdup_printf("(^|/|::)%s(\\[\\d+\\])?$", pattern);
    g_autoptr(GRegex) regex = g_regex_new(ending, G_REGEX_RAW, 0, NULL);
    for (guint test = 0; regex && test < tk_suite_size(suite); test++) {
        const TkTest *own = tk_suite_test(suite, test);
        if (g_strcmp0(own->name, own->job) != 0 && g_regex_match(regex, own->name, 0, NULL))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_source_is_test_code(const TkSource *source) {
    const TkLanguage *language = tk_language_of(source->file);
    return source->is_test_code && language && language->tests;
}

static TkTestCodeMap *test_code_of(Finder *finder) {
    if (!finder->test_code)
        finder->test_code = tk_test_code_map_new(finder->suite);
    return finder->test_code;
}

/* `pattern` may be NULL. */
static void add_matching_lines(GArray *ranges, const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
    for (guint line = 1; regex && *text; line++) {
        gsize length = strcspn(text, "\n");
        if (g_regex_match_full(regex, text, (gssize)length, 0, 0, NULL, NULL))
            g_array_append_vals(ranges, &(TkLineRange){line, line}, 1);
        text += length + (text[length] != '\0');
    }
}

static void touch_reflection_in(Finder *finder, const TkSource *source, const TkTestSyntax *syntax,
                                gboolean names_file, TkChange *change) {
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(TkLineRange));
    add_matching_lines(ranges, names_file ? syntax->reflection : NULL, source->text->str);
    add_matching_lines(ranges, syntax->scanning, source->text->str);
    g_autoptr(TkFileFootprints) file =
        ranges->len > 0 ? tk_footprints_new(finder->suite, source) : NULL;
    for (guint index = 0; file && index < file->footprints->len; index++) {
        const TkFootprint *footprint = &g_array_index(file->footprints, TkFootprint, index);
        if (tk_footprint_is_within(file, footprint, ranges))
            touch_runners(finder, footprint, TK_TOUCH_POSSIBLE, change);
    }
}

/* A test may see that a member is there without running any code of its file. */
static void touch_reflection(Finder *finder, const TkEdit *edit, TkChange *change) {
    const TkLanguage *language = tk_language_of(change->file);
    const TkTestSyntax *syntax = language->tests;
    g_autofree char *stem = tk_file_stem(change->file);
    g_autoptr(GList) sources = g_hash_table_get_values(tk_sites_sources(finder->suite->sites));
    for (const GList *link = sources; link; link = link->next) {
        const TkSource *source = link->data;
        if (tk_language_of(source->file) != language)
            continue;
        g_autoptr(GHashTable) words = tk_string_table_new();
        tk_words_add(words, source->text->str, source->text->len);
        if (syntax->wildcard && edit->new_function &&
            g_hash_table_contains(words, edit->new_function) &&
            tk_matches(syntax->wildcard, source->text->str, G_REGEX_RAW))
            widen(change, TK_REACH_ALL, "a new function, which may hide a name in another file");
        if (!source->is_test_code)
            touch_reflection_in(finder, source, syntax,
                                g_hash_table_contains(words, stem) ||
                                    g_str_equal(source->file, change->file),
                                change);
    }
    if (tk_test_code_map_follow_reflection(test_code_of(finder), change->file, finder->touches) ==
        TK_REACH_ALL)
        widen(change, TK_REACH_ALL, "a member, which shared test code may find by reflection");
}

static gboolean is_native_test_code(const TkFileFootprints *file) {
    for (guint index = 0; index < file->footprints->len; index++) {
        if (tk_site_is_whole(g_array_index(file->footprints, TkFootprint, index).block))
            return TRUE;
    }
    return FALSE;
}

/* Else a command may come to run the new tests too. */
static gboolean runs_tests_one_by_one(const Finder *finder, const TkFileFootprints *file) {
    for (guint index = 0; index < file->footprints->len; index++) {
        const GArray *tests = g_array_index(file->footprints, TkFootprint, index).tests;
        for (guint own = 0; own < tests->len; own++) {
            if (!tk_launch_runs_one_test(
                    &tk_suite_test(finder->suite, g_array_index(tests, guint, own))->launch))
                return FALSE;
        }
    }
    return TRUE;
}

static void touch_unknown_test_code(const Finder *finder) {
    for (guint number = 0; number < tk_suite_size(finder->suite); number++) {
        const TkTest *test = tk_suite_test(finder->suite, number);
        if (!test->profile.sets[TK_KIND_TEST_CODE] &&
            !tk_is_followed_by_source(test->definition.file))
            finder->touches[number] = MAX(finder->touches[number], TK_TOUCH_POSSIBLE);
    }
}

/* A test whose scope leaves a file out may run it all the same. */
static void touch_narrow_tests(const Finder *finder, const char *file) {
    g_autoptr(GHashTable) answers = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < tk_suite_size(finder->suite); number++) {
        const TkTest *test = tk_suite_test(finder->suite, number);
        gpointer leaves_out = NULL;
        if (test->scope && !g_hash_table_lookup_extended(answers, test->scope, NULL, &leaves_out)) {
            leaves_out = GINT_TO_POINTER(tk_scope_leaves_out(test->scope, test->root, file));
            g_hash_table_insert(answers, (char *)test->scope, leaves_out);
        }
        if (leaves_out)
            finder->touches[number] = MAX(finder->touches[number], TK_TOUCH_POSSIBLE);
    }
}

static void add_edit(Finder *finder, const TkFileFootprints *file, const TkEdit *edit) {
    const char *name = file->source->file;
    TkChange change = {g_strdup(name), edit->lines, edit->reach, edit->cause,
                       .is_unexecuted = edit->is_code};
    gboolean is_test_code = is_native_test_code(file);
    if (is_test_code)
        touch_unknown_test_code(finder);
    else
        touch_narrow_tests(finder, name);
    if (is_test_code && edit->adds_only_tests && runs_tests_one_by_one(finder, file)) {
        add_change(finder, (TkChange){change.file, edit->lines});
        return;
    }
    if (edit->unseen_function && may_be_test(finder->suite, edit->unseen_function))
        widen(&change, TK_REACH_ALL, "it may be test code, which no profile holds");
    const TkLanguage *language = tk_language_of(name);
    if (file->is_optimised || file->is_inlined)
        widen(&change,
              file->is_inlined || (language && language->is_included) ? TK_REACH_ALL
                                                                      : TK_REACH_FILE,
              "the code was optimised, inlined or imported, so lines may have left no trace");
    change.is_unexecuted &= change.reach == edit->reach;
    TkReach reach = change.reach; /* the edit's own, which a test with an older text goes beyond */
    for (guint index = 0; index < file->footprints->len; index++) {
        const TkFootprint *footprint = &g_array_index(file->footprints, TkFootprint, index);
        if (tk_footprint_is_within(file, footprint, edit->ranges)) {
            change.is_unexecuted = FALSE;
            finder->impact->nearness[footprint->site] = TK_NEARNESS_CHANGED;
            g_hash_table_add(finder->changed_functions, (gpointer)footprint->block->function);
            touch_runners(finder, footprint, TK_TOUCH_DIRECT, &change);
        } else if (!footprint->is_current) {
            widen(&change, TK_REACH_FILE, "some tests were recorded with another text of the file");
            touch_runners(finder, footprint, TK_TOUCH_POSSIBLE, &change);
        } else if (reach == TK_REACH_FILE ||
                   (reach == TK_REACH_FUNCTION &&
                    tk_footprint_is_between(file, footprint, edit->function))) {
            touch_runners(finder, footprint, TK_TOUCH_POSSIBLE, &change);
        }
    }
    if (edit->changes_shape && change.reach < TK_REACH_ALL && language && language->tests &&
        language->tests->reflection)
        touch_reflection(finder, edit, &change);
    change.is_unexecuted &= !is_test_code;
    add_change(finder, change);
}

static void add_revision(Finder *finder, const TkRevision *revision) {
    const TkSource *source = revision->source;
    g_autoptr(TkFileFootprints) file = tk_footprints_new(finder->suite, source);
    g_autoptr(GArray) edits = tk_edits_find(tk_language_of(source->file), source->text->str,
                                            revision->text, file->code_lines);
    /* The store keeps the text of files that no test runs any more. */
    if (file->footprints->len == 0 && !revision->is_drift)
        add_blind_change(finder, source->file, "no profile holds code of this file");
    else if (file->footprints->len > 0 && !edits)
        add_blind_change(finder, source->file, "its brackets or lines cannot be followed");
    for (guint index = 0; edits && file->footprints->len > 0 && index < edits->len; index++)
        add_edit(finder, file, &g_array_index(edits, TkEdit, index));
}

static void add_piece_changes(Finder *finder) {
    const GArray *changes = tk_test_code_map_changes(finder->test_code);
    finder->impact->test_code_changes = changes->len;
    for (guint index = 0; index < changes->len; index++) {
        const TkPieceChange *own = &g_array_index(changes, TkPieceChange, index);
        TkReach reach = tk_test_code_map_follow(finder->test_code, own, finder->touches);
        finder->impact->adds_tests |= own->adds_test;
        add_change(finder, (TkChange){g_strdup(own->file), own->lines, reach,
                                      "test code that runs although no test names it"});
    }
}

static void add_revisions(Finder *finder, const GPtrArray *diffs) {
    g_autoptr(GArray) revisions = tk_revisions_find(finder->suite, diffs);
    for (guint index = 0; index < revisions->len; index++) {
        const TkRevision *revision = &g_array_index(revisions, TkRevision, index);
        if (!revision->text)
            add_blind_change(finder, revision->file, revision->cause);
        else if (revision->hides_changes)
            add_blind_change(finder, revision->file,
                             "the diff does not start from the recorded text");
        else if (!revision->source || tk_source_is_test_code(revision->source))
            tk_test_code_map_revise(test_code_of(finder), revision->file, revision->text);
        else
            add_revision(finder, revision);
    }
    if (finder->test_code)
        add_piece_changes(finder);
    g_clear_pointer(&finder->test_code, tk_test_code_map_free);
}

static void add_outdated_files(Finder *finder) {
    g_autoptr(GArray) files = tk_outdated_find(finder->suite);
    for (guint index = 0; index < files->len; index++) {
        const TkOutdated *own = &g_array_index(files, TkOutdated, index);
        for (guint test = 0; test < own->tests->len; test++)
            finder->touches[g_array_index(own->tests, guint, test)] = TK_TOUCH_POSSIBLE;
        add_change(finder,
                   (TkChange){g_strdup(own->file),
                              .reach = own->runs_outside_tests ? TK_REACH_ALL : TK_REACH_FILE,
                              "some tests were recorded with an older text of it"});
    }
}

TkImpact *tk_impact_find(const TkSuite *suite, const GPtrArray *diffs) {
    TK_STAGE("following the change");
    guint count = tk_suite_size(suite);
    TkImpact *impact = g_new(TkImpact, 1);
    *impact =
        (TkImpact){g_array_new(FALSE, FALSE, sizeof(TkChange)), g_new0(TkTouch, count),
                   g_new0(guint, count), g_new0(TkNearness, tk_sites_count(suite->sites) + 1)};
    g_array_set_clear_func(impact->changes, clear_change);
    g_autofree TkTouch *touches = g_new0(TkTouch, count);
    g_autoptr(GHashTable) changed_functions = g_hash_table_new(NULL, NULL);
    Finder finder = {suite, impact, touches, changed_functions};
    add_revisions(&finder, diffs);
    add_outdated_files(&finder);
    for (guint32 site = 0; site < tk_sites_count(suite->sites); site++) {
        if (g_hash_table_contains(changed_functions, tk_sites_get(suite->sites, site)->function))
            impact->nearness[site] = MAX(impact->nearness[site], TK_NEARNESS_FUNCTION);
    }
    return impact;
}

void tk_impact_free(TkImpact *impact) {
    g_array_unref(impact->changes);
    g_free(impact->touches);
    g_free(impact->first_changes);
    g_free(impact->nearness);
    g_free(impact);
}

char *tk_change_place(const TkChange *change) {
    TkLineRange lines = change->lines;
    if (lines.first == 0)
        return g_strdup(change->file);
    return lines.first == lines.last
               ? g_strdup_printf("%s:%u", change->file, lines.first)
               : g_strdup_printf("%s:%u-%u", change->file, lines.first, lines.last);
}
