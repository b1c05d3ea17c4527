/* Reads the profile table (docs/formats.md). */
#include "formats/escape.h"
#include "formats/formats.h"
#include "formats/lines.h"
#include "formats/rows.h"
#include "formats/seconds.h"
#include "util/error.h"

#include <math.h>
#include <string.h>

/* How much of a bad field a message quotes. */
#define QUOTED "\"%.80s\""

static gboolean read_kind(const char *name, TkKind *kind) {
    return tk_kind_from_name(name, kind) && tk_kind_is_in_tables(*kind);
}

static const char *const other_kinds[] = {"slice", "seconds", "outcome", "tag", NULL};

typedef struct {
    TkSuite *suite;
    GPtrArray *warnings;
    GHashTable *has_outcome; /* tests */
    GArray *items;
    TkLines *lines;
    guint64 rows; /* of that file, so far */
} Reader;

static gboolean unescape(const Reader *reader, char *text, GError **error) {
    return tk_unescape(text) ||
           tk_lines_fail(reader->lines, error,
                         "in " QUOTED ", %% must be followed by two hexadecimal digits other than "
                         "00: write %%25 for the sign itself",
                         text);
}

static gboolean read_site(Reader *reader, char *name, guint32 *site, GError **error) {
    if (!*name)
        return tk_lines_fail(reader->lines, error, "an item has no name");
    if (!unescape(reader, name, error))
        return FALSE;
    *site = tk_sites_intern(reader->suite->sites, name);
    return TRUE;
}

/* Cuts "/NUMBER" off a comparison's item, if the number would be written back the same way. */
static guint32 cut_detail(char *name) {
    char *slash = strrchr(name, '/');
    if (!slash || slash == name)
        return 0;
    const char *digits = slash + 1 + (slash[1] == '-');
    gsize length = strspn(digits, "0123456789");
    gboolean is_padded = digits[0] == '0' && (length > 1 || slash[1] == '-');
    if (length == 0 || length >= strlen("1000000") || digits[length] || is_padded)
        return 0;
    *slash = '\0';
    return tk_detail_of((int)strtol(slash + 1, NULL, 10));
}

/* The sign in "from>to"; NULL if the item is not of that form. */
static char *find_arrow(char *name) {
    char *arrow = strchr(name, '>');
    return arrow && arrow > name && arrow[1] && !strchr(arrow + 1, '>') ? arrow : NULL;
}

static gboolean read_feature(Reader *reader, TkKind kind, char *name, TkFeature *feature,
                             GError **error) {
    guint32 site = 0;
    guint32 detail = 0;
    char *target = tk_kind_joins_sites(kind) ? find_arrow(name) : NULL;
    if (kind == TK_KIND_ARC && !target)
        return tk_lines_fail(reader->lines, error, "the arc " QUOTED " is not of the form from>to",
                             name);
    /* A definition and a use that share a name are one name, as "x" is not "x>x". */
    if (kind == TK_KIND_DEF_USE && target && (gsize)(target - name) == strlen(target + 1) &&
        g_str_has_prefix(name, target + 1))
        target = NULL;
    if (target)
        *target++ = '\0';
    if (kind == TK_KIND_NEAR || kind == TK_KIND_VALUE)
        detail = cut_detail(name);
    if (!read_site(reader, name, &site, error) ||
        (target && !read_site(reader, target, &detail, error)))
        return FALSE;
    *feature = tk_feature(site, kind == TK_KIND_DEF_USE && !target ? site : detail);
    return TRUE;
}

static gboolean read_item(Reader *reader, TkKind kind, char *item, GError **error) {
    guint64 count = 1;
    char *equals = strchr(item, '=');
    if (equals) {
        if (!g_ascii_string_to_unsigned(equals + 1, 10, 0, G_MAXUINT64, &count, NULL))
            return tk_lines_fail(reader->lines, error,
                                 "the count in " QUOTED " is not a whole number from 0 to 2^64 - 1",
                                 item);
        *equals = '\0';
    }
    TkFeature feature = 0;
    if (!read_feature(reader, kind, item, &feature, error))
        return FALSE;
    if (count > 0)
        tk_items_add(reader->items, feature, count);
    return TRUE;
}

/* The items of a line, together with those of `earlier`. */
static TkFeatureSet *read_items(Reader *reader, TkKind kind, char *text,
                                const TkFeatureSet *earlier, GError **error) {
    g_array_set_size(reader->items, 0);
    tk_items_add_set(reader->items, earlier);
    for (char *item = NULL; (item = strsep(&text, " "));) {
        if (*item && !read_item(reader, kind, item, error))
            return NULL;
    }
    return tk_feature_set_new(reader->items);
}

static gboolean read_features(Reader *reader, TkTest *test, TkKind kind, char *text,
                              GError **error) {
    TkFeatureSet *set = read_items(reader, kind, text, test->profile.sets[kind], error);
    if (!set)
        return FALSE;
    tk_feature_set_free(test->profile.sets[kind]);
    test->profile.sets[kind] = set;
    return TRUE;
}

static TkRun *own_run(TkTest *test) {
    if (test->runs->len == 0)
        tk_test_add_run(test, TK_OUTCOME_PASSED, NAN, NULL);
    return &g_array_index(test->runs, TkRun, 0);
}

static gboolean read_seconds(Reader *reader, TkTest *test, const char *text, GError **error) {
    double seconds = tk_seconds_read(text, TK_DECIMALS_UNKNOWN);
    if (isnan(seconds))
        return tk_lines_fail(reader->lines, error,
                             "seconds needs one number that is not negative and has one reading, "
                             "such as 0.25, not " QUOTED,
                             text);
    TkRun *run = own_run(test);
    if (!isnan(run->seconds) && run->seconds != seconds)
        return tk_lines_fail(reader->lines, error, "%s already has other seconds", test->name);
    run->seconds = seconds;
    return TRUE;
}

static gboolean read_outcome(Reader *reader, TkTest *test, const char *text, GError **error) {
    TkOutcome outcome = TK_OUTCOME_UNKNOWN;
    if (!tk_outcome_from_name(text, &outcome))
        return tk_lines_fail(reader->lines, error,
                             "unknown outcome " QUOTED ": the outcomes are passed, failed, error, "
                             "crashed, timeout, skipped and unknown",
                             text);
    TkRun *run = own_run(test);
    if (!g_hash_table_add(reader->has_outcome, test) && run->outcome != outcome)
        return tk_lines_fail(reader->lines, error, "%s already has another outcome", test->name);
    run->outcome = outcome;
    return TRUE;
}

static gboolean read_tags(Reader *reader, TkTest *test, char *text, GError **error) {
    for (char *tag = NULL; (tag = strsep(&text, " "));) {
        if (!unescape(reader, tag, error))
            return FALSE;
        if (*tag)
            tk_test_add_tag(test, tag);
    }
    return TRUE;
}

static gboolean read_long_form(Reader *reader, TkTest *test, const char *kind_name, char *text,
                               GError **error) {
    TkKind kind = TK_KIND_BLOCK;
    if (read_kind(kind_name, &kind))
        return read_features(reader, test, kind, text, error);
    if (g_str_equal(kind_name, "seconds"))
        return read_seconds(reader, test, text, error);
    if (g_str_equal(kind_name, "outcome"))
        return read_outcome(reader, test, text, error);
    if (g_str_equal(kind_name, "tag"))
        return read_tags(reader, test, text, error);
    if (!g_str_equal(kind_name, "slice"))
        return tk_lines_fail(reader->lines, error,
                             "unknown kind " QUOTED ": the kinds are block, arc, near, value, "
                             "def-use, slice, seconds, outcome and tag",
                             kind_name);
    TkFeatureSet *slice = read_items(reader, TK_KIND_BLOCK, text, NULL, error);
    if (slice)
        tk_profile_add_slice(&test->profile, slice);
    return slice != NULL;
}

static gboolean is_kind(const char *text) {
    TkKind kind = TK_KIND_BLOCK;
    return read_kind(text, &kind) || g_strv_contains(other_kinds, text);
}

/* No test is lost by a warning, and none is made up in silence. */
static void doubt_first_row(Reader *reader, char *const *fields) {
    if (!*fields[1] || (tk_field_may_be_heading(fields[0]) && !is_kind(fields[1])))
        g_ptr_array_add(reader->warnings,
                        tk_lines_locate(reader->lines, "this line was read as a test: if it is a "
                                                       "title or a header, start it with #"));
}

static gboolean read_line(Reader *reader, char *line, GError **error) {
    char *fields[4] = {NULL};
    guint count = tk_row_split(line, fields, G_N_ELEMENTS(fields));
    tk_row_unquote(fields, count);
    if (tk_row_is_header(fields, count))
        return TRUE;
    if (count < 2)
        return tk_lines_fail(
            reader->lines, error,
            "no tab: a line is TEST<TAB>ITEMS or TEST<TAB>KIND<TAB>ITEMS" TK_HINT_FOR_TITLES);
    if (count > 3 && *fields[3])
        return tk_lines_fail(reader->lines, error, "too many tabs: items are split by spaces");
    if (!*fields[0])
        return tk_lines_fail(reader->lines, error, "the test has no name");
    if (!unescape(reader, fields[0], error))
        return FALSE;

    if (reader->rows++ == 0)
        doubt_first_row(reader, fields);
    TkTest *test = tk_suite_ensure(reader->suite, fields[0]);
    /* A spreadsheet pads short rows with tabs. */
    if (count > 2 && (*fields[2] || is_kind(fields[1])))
        return read_long_form(reader, test, fields[1], fields[2], error);
    if (is_kind(fields[1]) && reader->warnings->len == 0)
        g_ptr_array_add(reader->warnings,
                        tk_lines_locate(reader->lines,
                                        "a lone word that is also a kind was read as "
                                        "a block: end an empty list with a tab"));
    return read_features(reader, test, TK_KIND_BLOCK, fields[1], error);
}

static gboolean read_file(Reader *reader, const char *path, GError **error) {
    g_autoptr(TkLines) lines = tk_lines_open(path, error);
    if (!lines)
        return FALSE;
    reader->lines = lines;
    reader->rows = 0;
    for (char *line = NULL; (line = tk_lines_next(lines, error));) {
        if (!read_line(reader, line, error))
            return FALSE;
    }
    return !*error && (reader->rows > 0 || tk_fail(error, "%s: the file holds no tests", path));
}

gboolean tk_profile_table_read(const char *const *paths, TkSuite *suite, GPtrArray *warnings,
                               GError **error) {
    g_autoptr(GHashTable) has_outcome = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) items = tk_items_new();
    Reader reader = {suite, warnings, has_outcome, items};
    for (; *paths; paths++) {
        if (!read_file(&reader, *paths, error))
            return FALSE;
    }
    return TRUE;
}
