#include "formats/coverage/covered_file.h"

#include "formats/input.h"
#include "source/sections.h"
#include "util/hash.h"
#include "util/strings.h"

#define TOP_LEVEL "(top level)"

enum {
    MOST_PLACES = 1000
};

typedef struct {
    const TkFunction *function; /* NULL in a test */
    guint ordinal;
} Line;

typedef struct {
    guint64 key;
    guint32 site;
    guint32 followers[2]; /* the entries that came next, the latest first */
} Entry;

static void free_file(gpointer data) {
    TkCoveredFile *file = data;
    g_free(file->path);
    g_array_unref(file->lines);
    tk_numbering_free(file->numbers);
    g_array_unref(file->entries);
    g_free(file);
}

TkCoveredFiles *tk_covered_files_new(TkSites *sites, const TkScope *scope) {
    TkCoveredFiles files = {sites, scope, tk_finder_new(scope->root), tk_string_table_new(),
                            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file)};
    return g_memdup2(&files, sizeof files);
}

void tk_covered_files_free(TkCoveredFiles *files) {
    tk_finder_free(files->finder);
    g_hash_table_unref(files->by_report_name);
    g_hash_table_unref(files->by_path);
    g_free(files);
}

static const TkFunction *add_function(const TkCoveredFile *file, const char *name,
                                      const char *plain, guint64 hash) {
    const TkLanguage *language = tk_language_of(file->name);
    /* Nothing says how a language with an outline was compiled, nor where its probes were. */
    TkFunction function = {file->name,
                           name,
                           plain,
                           hash,
                           file->source ? file->source->hash : 0,
                           language && language->tokens};
    return tk_sites_intern_function(file->sites, &function);
}

static guint64 hash_line(guint64 hash, const TkTextLine *line) {
    for (guint index = 0; index < line->length; index++)
        hash = tk_hash_join(hash, (guchar)line->text[index]);
    return tk_hash_join(hash, '\n');
}

static void add_section(TkCoveredFile *file, const GArray *text, const TkSection *section) {
    const TkLineSyntax *syntax = tk_language_of(file->name)->lines;
    guint first = syntax && syntax->runs_head_at_definition ? section->body : section->first;
    guint last = MIN(section->last, text->len - 1);
    guint64 hash = 0;
    for (guint number = section->first; number <= last; number++)
        hash = hash_line(hash, tk_text_line(text, number));
    const TkFunction *function =
        section->is_test ? NULL : add_function(file, section->name, section->plain_name, hash);
    for (guint number = first; number <= last; number++)
        g_array_index(file->lines, Line, number) = (Line){function, number - section->first + 1};
}

static void divide(TkCoveredFile *file) {
    g_auto(TkSections) found =
        tk_sections_find(file->source ? file->source->text->str : "", tk_language_of(file->name));
    g_array_set_size(file->lines, found.lines->len);
    for (guint index = 0; index < found.sections->len; index++)
        add_section(file, found.lines, tk_section_at(&found, index));
    guint64 hash = 0;
    for (guint number = 1; number < file->lines->len; number++) {
        if (!g_array_index(file->lines, Line, number).ordinal)
            hash = hash_line(hash, tk_text_line(found.lines, number));
    }
    const char *name = found.sections->len > 0 ? TOP_LEVEL : "(file)";
    file->top_level = add_function(file, name, name, hash);
    for (guint number = 1, ordinal = 0; number < file->lines->len; number++) {
        if (!g_array_index(file->lines, Line, number).ordinal)
            g_array_index(file->lines, Line, number) = (Line){file->top_level, ++ordinal};
    }
}

/* Takes `path`. */
static TkCoveredFile *add_file(TkCoveredFiles *files, char *path) {
    TkCoveredFile *file = g_new(TkCoveredFile, 1);
    *file = (TkCoveredFile){path,
                            tk_scope_name(files->scope, path),
                            tk_scope_classify(files->scope, path),
                            .sites = files->sites,
                            .lines = g_array_new(FALSE, TRUE, sizeof(Line)),
                            .numbers = tk_numbering_new(),
                            .entries = g_array_new(FALSE, FALSE, sizeof(Entry))};
    g_hash_table_insert(files->by_path, path, file);
    if (file->kind != TK_SOURCE_RECORDED)
        return file;
    GString *text = tk_input_read_source(path);
    file->source = text ? tk_sites_add_source(files->sites, file->name, text) : NULL;
    divide(file);
    return file;
}

/* Takes `path`. */
static TkCoveredFile *file_at(TkCoveredFiles *files, char *path) {
    TkCoveredFile *file = g_hash_table_lookup(files->by_path, path);
    if (!file)
        return add_file(files, path);
    g_free(path);
    return file;
}

TkCoveredFile *tk_covered_file(TkCoveredFiles *files, const char *name,
                               const TkModuleNaming *naming) {
    char *namesake = naming || !files->origin.report
                         ? NULL
                         : tk_finder_find_namesake(files->finder, name, &files->origin);
    if (namesake)
        return file_at(files, namesake);
    TkCoveredFile *file = g_hash_table_lookup(files->by_report_name, name);
    if (!file) {
        file = file_at(files, tk_finder_find(files->finder, name, naming));
        g_hash_table_insert(files->by_report_name, g_strdup(name), file);
    }
    return file;
}

static Line line_at(const TkCoveredFile *file, guint number) {
    return number < file->lines->len ? g_array_index(file->lines, Line, number)
                                     : (Line){file->top_level, number};
}

static guint last_place(TkSpot spot) {
    return CLAMP(spot.last_line, spot.line, spot.line + MOST_PLACES);
}

static void note_code(TkCoveredFile *file, TkSpot spot) {
    const TkFunction *function = line_at(file, spot.line).function;
    /* Python gives an empty module one line. */
    file->is_stale |= file->source && spot.line >= MAX(file->lines->len, 2);
    for (guint number = spot.line; function && number <= last_place(spot); number++)
        g_array_append_val(function->code_lines, number);
}

static Entry *entry_at(const TkCoveredFile *file, guint number) {
    return &g_array_index(file->entries, Entry, number);
}

/* Each test's report goes through a file in much the same order, so few keys need hashing. */
static Entry *find_entry(TkCoveredFile *file, TkSpot spot) {
    guint64 key = (guint64)spot.part << 56 | (guint64)spot.line << 32 | spot.detail;
    guint latest = file->latest_entry;
    for (guint index = 0; file->entries->len > 0 && index < 2; index++) {
        file->latest_entry = entry_at(file, latest)->followers[index];
        if (entry_at(file, file->latest_entry)->key == key)
            return entry_at(file, file->latest_entry);
    }
    file->latest_entry = tk_numbering_add(file->numbers, key);
    if (file->latest_entry == file->entries->len) {
        g_array_append_vals(file->entries, &(Entry){key, TK_NO_SITE}, 1);
        note_code(file, spot);
    }
    guint32 *followers = entry_at(file, latest)->followers;
    followers[1] = followers[0];
    followers[0] = file->latest_entry;
    return entry_at(file, file->latest_entry);
}

static guint32 make_site(const TkCoveredFile *file, TkSpot spot) {
    Line line = line_at(file, spot.line);
    if (!line.function)
        return TK_NO_SITE;
    g_autofree char *label = spot.detail ? g_strdup_printf("%u", spot.detail) : g_strdup("");
    guint32 site = tk_sites_add_subpart(file->sites, line.function, spot.part, line.ordinal, label);
    for (guint number = spot.line; number <= last_place(spot); number++)
        tk_sites_add_place(file->sites, site, file->name, number);
    return site;
}

guint32 tk_covered_site(TkCoveredFile *file, TkSpot spot, gboolean has_run) {
    file->has_run |= has_run;
    if (file->kind != TK_SOURCE_RECORDED || spot.line == 0)
        return TK_NO_SITE;
    Entry *entry = find_entry(file, spot);
    if (has_run && entry->site == TK_NO_SITE)
        entry->site = make_site(file, spot);
    return has_run ? entry->site : TK_NO_SITE;
}

guint32 tk_covered_relative_line(const TkCoveredFile *file, guint line, guint other) {
    return line_at(file, line).function == line_at(file, other).function
               ? line_at(file, other).ordinal
               : 0;
}
