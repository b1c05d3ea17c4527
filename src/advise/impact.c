#include "advise/impact.h"

#include "advise/footprints.h"

#include <string.h>

typedef struct {
    const TkSuite *suite;
    TkImpact *impact;
    TkTouch *touches; /* by the change in hand */
    GHashTable *changed_functions;
} Finder;

/* A recorded file, as the diffs so far have left it. */
typedef struct {
    const TkSource *source;
    char *text; /* NULL once a diff did not fit */
} Revision;

static void clear_change(gpointer change) {
    g_free(((TkChange *)change)->file);
}

static void free_revision(gpointer revision) {
    g_free(((Revision *)revision)->text);
    g_free(revision);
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

static void add_edit(Finder *finder, const TkFileFootprints *file, const TkEdit *edit) {
    const char *name = file->source->file;
    TkChange change = {g_strdup(name), edit->lines, edit->reach, edit->cause,
                       .is_unexecuted = edit->is_code};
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
    add_change(finder, change);
}

static void add_revision(Finder *finder, const Revision *revision) {
    const TkSource *source = revision->source;
    if (!revision->text) {
        add_blind_change(finder, source->file, "the diff does not fit the text that was recorded");
        return;
    }
    g_autoptr(TkFileFootprints) file = tk_footprints_new(finder->suite, source);
    g_autoptr(GArray) edits = tk_edits_find(tk_language_of(source->file), source->text->str,
                                            revision->text, file->code_lines);
    if (file->footprints->len == 0)
        add_blind_change(finder, source->file, "no profile holds code of this file");
    else if (!edits)
        add_blind_change(finder, source->file, "its brackets or lines cannot be followed");
    for (guint index = 0; edits && file->footprints->len > 0 && index < edits->len; index++)
        add_edit(finder, file, &g_array_index(edits, TkEdit, index));
}

static gboolean ends_with_path(const char *path, const char *ending) {
    return g_str_has_suffix(path, ending) && strlen(path) > strlen(ending) &&
           path[strlen(path) - strlen(ending) - 1] == '/';
}

/* The diff may have been made in another folder than the recording's root. */
static const TkSource *find_source(const TkSuite *suite, const char *path) {
    path += g_str_has_prefix(path, "./") ? 2 : 0;
    const TkSource *found = g_hash_table_lookup(tk_sites_sources(suite->sites), path);
    g_autoptr(GList) sources =
        found ? NULL : g_hash_table_get_values(tk_sites_sources(suite->sites));
    for (const GList *link = sources; link; link = link->next) {
        const TkSource *source = link->data;
        if (!ends_with_path(path, source->file) && !ends_with_path(source->file, path))
            continue;
        if (found)
            return NULL;
        found = source;
    }
    return found;
}

/* Whether the text shows that a file with a like name is the one meant. */
static gboolean is_borne_out(const TkFileDiff *diff, const TkSource *source) {
    g_autofree char *text = tk_file_diff_apply(diff, source->text->str, &(gboolean){FALSE});
    const GPtrArray *lines =
        diff->hunks->len > 0 ? g_array_index(diff->hunks, TkHunk, 0).lines : NULL;
    for (guint index = 0; text && lines && index < lines->len; index++) {
        if (*(const char *)lines->pdata[index] != '+')
            return TRUE;
    }
    return FALSE;
}

static gboolean is_revision_of(gconstpointer revision, gconstpointer source) {
    return ((const Revision *)revision)->source == source;
}

static void revise(Finder *finder, GPtrArray *revisions, const TkFileDiff *diff) {
    const TkSource *source = find_source(finder->suite, diff->path);
    if (source && !g_str_equal(source->file, diff->path) && !is_borne_out(diff, source))
        source = NULL;
    if (diff->is_opaque || !source) {
        add_blind_change(finder, diff->path,
                         diff->is_opaque ? "the file is new, gone, moved or binary"
                                         : "no profile holds code of this file");
        return;
    }
    guint position = revisions->len;
    if (!g_ptr_array_find_with_equal_func(revisions, source, is_revision_of, &position))
        g_ptr_array_add(revisions, g_memdup2(&(Revision){source, g_strdup(source->text->str)},
                                             sizeof(Revision)));
    Revision *revision = revisions->pdata[position];
    g_autofree char *before = revision->text;
    gboolean has_moved = FALSE;
    revision->text = before ? tk_file_diff_apply(diff, before, &has_moved) : NULL;
    if (has_moved && revision->text)
        g_ptr_array_add(finder->impact->moved_files, (char *)source->file);
}

TkImpact *tk_impact_find(const TkSuite *suite, const GPtrArray *diffs) {
    guint count = tk_suite_size(suite);
    TkImpact *impact = g_new(TkImpact, 1);
    *impact = (TkImpact){g_array_new(FALSE, FALSE, sizeof(TkChange)), g_new0(TkTouch, count),
                         g_new0(guint, count), g_new0(TkNearness, tk_sites_count(suite->sites) + 1),
                         g_ptr_array_new()};
    g_array_set_clear_func(impact->changes, clear_change);
    g_autofree TkTouch *touches = g_new0(TkTouch, count);
    g_autoptr(GHashTable) changed_functions = g_hash_table_new(NULL, NULL);
    Finder finder = {suite, impact, touches, changed_functions};
    g_autoptr(GPtrArray) revisions = g_ptr_array_new_with_free_func(free_revision);
    for (guint index = 0; index < diffs->len; index++)
        revise(&finder, revisions, diffs->pdata[index]);
    for (guint index = 0; index < revisions->len; index++)
        add_revision(&finder, revisions->pdata[index]);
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
    g_ptr_array_unref(impact->moved_files);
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
