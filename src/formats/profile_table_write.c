/* Writes the profile table (docs/formats.md). Items come in order of name, so that equal suites
 * give equal bytes however their sites were numbered. */
#include "formats/escape.h"
#include "formats/formats.h"
#include "util/strings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *output;
    GString *line;
    guint32 *rank_of_site;
    GPtrArray *names; /* escaped, by rank */
} Writer;

static int compare_site_names(gconstpointer first, gconstpointer second, gpointer sites) {
    return strcmp(tk_sites_get(sites, *(const guint32 *)first)->name,
                  tk_sites_get(sites, *(const guint32 *)second)->name);
}

static void rank_sites(Writer *writer, TkSites *sites) {
    guint32 count = tk_sites_count(sites);
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(guint32), count);
    for (guint32 site = 0; site < count; site++)
        g_array_append_val(order, site);
    g_array_sort_with_data(order, compare_site_names, sites);
    for (guint32 rank = 0; rank < count; rank++) {
        guint32 site = g_array_index(order, guint32, rank);
        GString *name = g_string_new(NULL);
        tk_escape_append(name, tk_sites_get(sites, site)->name, " =>\"");
        g_ptr_array_add(writer->names, g_string_free(name, FALSE));
        writer->rank_of_site[site] = rank;
    }
}

static void start_line(Writer *writer, const TkTest *test, const char *kind) {
    /* The reader drops spaces and quotes around a name, and takes a leading # for a comment. */
    gboolean has_risky_ends =
        strchr("# \"", test->name[0]) != NULL || g_str_has_suffix(test->name, " ");
    g_string_truncate(writer->line, 0);
    tk_escape_append(writer->line, test->name, has_risky_ends ? "# \"" : "");
    g_string_append_printf(writer->line, "\t%s\t", kind);
}

static void end_line(Writer *writer) {
    g_string_append_c(writer->line, '\n');
    fwrite(writer->line->str, 1, writer->line->len, writer->output);
}

static guint32 rank_of(guint32 site, gpointer writer) {
    return ((const Writer *)writer)->rank_of_site[site];
}

static void write_items(Writer *writer, TkKind kind, const TkFeatureSet *set) {
    GString *line = writer->line;
    g_autoptr(TkFeatureSet) ranked = tk_feature_set_renumber(set, kind, rank_of, writer);
    for (gsize index = 0; index < ranked->size; index++) {
        guint32 site = tk_feature_site(ranked->features[index]);
        guint32 detail = tk_feature_detail(ranked->features[index]);
        if (index > 0)
            g_string_append_c(line, ' ');
        g_string_append(line, writer->names->pdata[site]);
        if (kind == TK_KIND_ARC || (kind == TK_KIND_DEF_USE && detail != site)) {
            g_string_append_c(line, '>');
            g_string_append(line, writer->names->pdata[detail]);
        } else if (detail && !tk_kind_joins_sites(kind)) {
            g_string_append_printf(line, "/%d", tk_detail_number(detail));
        }
        if (tk_feature_set_count_at(ranked, index) != 1)
            g_string_append_printf(line, "=%" G_GUINT64_FORMAT,
                                   tk_feature_set_count_at(ranked, index));
    }
    end_line(writer);
}

/* With the fewest digits that read back as the same number. */
static void write_seconds(Writer *writer, double seconds) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", seconds);
    if (g_ascii_strtod(text, NULL) != seconds)
        g_ascii_dtostr(text, sizeof text, seconds);
    g_string_append(writer->line, text);
    end_line(writer);
}

/* The table has no history, so a recent failure becomes a tag. */
static void write_tags(Writer *writer, const TkTest *test) {
    g_autoptr(TkTest) tagged = tk_test_new(test->name);
    for (guint index = 0; index < test->tags->len; index++)
        tk_test_add_tag(tagged, test->tags->pdata[index]);
    if (tk_test_is_flaky(test))
        tk_test_add_tag(tagged, TK_TAG_FLAKY);
    if (tagged->tags->len == 0)
        return;
    start_line(writer, test, "tag");
    for (guint index = 0; index < tagged->tags->len; index++) {
        if (index > 0)
            g_string_append_c(writer->line, ' ');
        tk_escape_append(writer->line, tagged->tags->pdata[index], " \"");
    }
    end_line(writer);
}

static void write_test(Writer *writer, const TkTest *test) {
    const TkProfile *profile = &test->profile;
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
        if (!tk_kind_is_in_tables(kind))
            continue;
        if (!profile->sets[kind])
            continue;
        start_line(writer, test, tk_kind_name(kind));
        write_items(writer, kind, profile->sets[kind]);
    }
    for (guint index = 0; profile->slices && index < profile->slices->len; index++) {
        start_line(writer, test, "slice");
        write_items(writer, TK_KIND_BLOCK, profile->slices->pdata[index]);
    }
    const TkRun *run = tk_test_latest_run(test);
    if (!isnan(run->seconds)) {
        start_line(writer, test, "seconds");
        write_seconds(writer, run->seconds);
    }
    start_line(writer, test, "outcome");
    g_string_append(writer->line, tk_outcome_name(run->outcome));
    end_line(writer);
    write_tags(writer, test);
}

void tk_profile_table_write(const TkSuite *suite, FILE *output) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree guint32 *rank_of_site = g_new(guint32, tk_sites_count(suite->sites));
    g_autoptr(GPtrArray) names = tk_strings_new();
    Writer writer = {output, line, rank_of_site, names};
    rank_sites(&writer, suite->sites);
    for (guint index = 0; index < tk_suite_size(suite) && !ferror(output); index++)
        write_test(&writer, tk_suite_test(suite, index));
}
