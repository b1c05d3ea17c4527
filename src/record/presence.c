#include "record/presence.h"

#include "exec/relisting.h"
#include "formats/input.h"
#include "source/sections.h"
#include "util/hash.h"
#include "util/strings.h"

typedef struct {
    GString *text; /* NULL if it cannot be read */
    guint64 hash;
    TkSections sections; /* once they are needed */
} File;

struct TkPresences {
    GHashTable *files;    /* by path */
    GHashTable *listings; /* by tk_listing_key(): the set of the names in it, or NULL */
    TkDigests *digests;
};

static void free_file(gpointer data) {
    File *file = data;
    tk_sections_clear(&file->sections);
    if (file->text)
        g_string_free(file->text, TRUE);
    g_free(file);
}

static void free_names(gpointer names) {
    if (names)
        g_hash_table_unref(names);
}

TkPresences *tk_presences_new(void) {
    TkPresences presences = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_names),
                             tk_digests_new()};
    return g_memdup2(&presences, sizeof presences);
}

void tk_presences_free(TkPresences *presences) {
    g_hash_table_unref(presences->files);
    g_hash_table_unref(presences->listings);
    tk_digests_free(presences->digests);
    g_free(presences);
}

static File *file_of(TkPresences *presences, const char *root, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, root);
    File *file = g_hash_table_lookup(presences->files, path);
    if (file)
        return file;
    file = g_new0(File, 1);
    file->text = tk_input_read_source(path);
    file->hash = file->text ? tk_hash_source(file->text->str, file->text->len) : 0;
    g_hash_table_insert(presences->files, g_steal_pointer(&path), file);
    return file;
}

static const TkSections *sections_of(File *file, const char *name) {
    if (!file->sections.sections)
        file->sections = tk_sections_find(file->text->str, tk_language_of(name));
    return &file->sections;
}

void tk_definition_complete(TkPresences *presences, const char *root, TkDefinition *definition) {
    File *file = file_of(presences, root, definition->file);
    definition->source_hash = file->hash;
    const TkSections *sections = file->text ? sections_of(file, definition->file) : NULL;
    guint line = definition->last_line ? definition->last_line : definition->first_line;
    for (guint index = 0; sections && !definition->function && index < sections->sections->len;
         index++) {
        const TkSection *section = tk_section_at(sections, index);
        if (line < section->first || line > section->last)
            continue;
        definition->function = g_strdup(section->plain_name);
        line = definition->last_line ? line : section->last;
    }
    definition->last_line = line;
}

TkPresence tk_presence_in_source(TkPresences *presences, const char *root, const TkTest *test) {
    const TkDefinition *definition = &test->definition;
    if (!definition->file || !definition->source_hash)
        return TK_PRESENCE_UNKNOWN;
    File *file = file_of(presences, root, definition->file);
    if (!file->text || file->hash == definition->source_hash)
        return file->text ? TK_PRESENT : TK_GONE;
    if (!definition->function)
        return TK_PRESENCE_UNKNOWN;
    const TkSections *sections = sections_of(file, definition->file);
    for (guint index = 0; index < sections->sections->len; index++) {
        if (g_str_equal(tk_section_at(sections, index)->plain_name, definition->function))
            return TK_PRESENT;
    }
    /* A file that is being edited may have no outline. */
    const char *dot = strrchr(definition->function, '.');
    return sections->sections->len == 0 &&
                   strstr(file->text->str, dot ? dot + 1 : definition->function)
               ? TK_PRESENCE_UNKNOWN
               : TK_GONE;
}

/* A function's description holds its name, and a mark's name is mostly a literal. */
static gboolean holds_string(const char *path, const char *text) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && g_mapped_file_get_length(file) > 0 &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), text,
                  strlen(text) + 1);
}

TkPresence tk_presence_in_programs(TkPresences *presences, const TkTest *test) {
    if (!test->recipe || test->case_name || tk_is_followed_by_source(test->definition.file))
        return TK_PRESENCE_UNKNOWN;
    g_autofree char *name = g_strndup(tk_test_own_name(test), strcspn(tk_test_own_name(test), "["));
    g_autofree char *in_check = g_strconcat(name, "_fn", NULL);
    gboolean has_changed = tk_recipe_has_changed(test->recipe, presences->digests);
    for (GStrv program = test->recipe->programs; has_changed && *program; program++) {
        if (holds_string(tk_program_path(*program), name) ||
            holds_string(tk_program_path(*program), in_check))
            return TK_PRESENT;
    }
    return has_changed ? TK_GONE : TK_PRESENT;
}

static GHashTable *list_names(const TkRunner *runner, const TkTest *test) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) jobs = tk_jobs_listed_for(test, runner, test->listing, FALSE, &cause);
    GHashTable *names = jobs ? tk_string_table_new() : NULL;
    for (guint index = 0; jobs && index < jobs->len; index++) {
        const TkJob *job = jobs->pdata[index];
        g_hash_table_add(names, g_strdup(job->name));
        for (GStrv name = job->case_names; name && *name; name++)
            g_hash_table_add(names, g_strdup(*name));
    }
    return names;
}

TkPresence tk_presence_in_listing(TkPresences *presences, const TkTest *test) {
    const TkRunner *runner = test->job ? tk_runner_listing(test) : NULL;
    g_autofree char *key = runner ? tk_listing_key(test) : NULL;
    if (runner && !g_hash_table_contains(presences->listings, key))
        g_hash_table_insert(presences->listings, g_strdup(key), list_names(runner, test));
    GHashTable *names = runner ? g_hash_table_lookup(presences->listings, key) : NULL;
    if (!names)
        return TK_PRESENCE_UNKNOWN;
    const char *name = runner->is_framework && test->case_name ? test->case_name : test->job;
    return g_hash_table_contains(names, name) ? TK_PRESENT : TK_GONE;
}
