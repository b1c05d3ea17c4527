#include "runners/frameworks/places.h"

#include "util/paths.h"
#include "util/strings.h"

struct TkPlaces {
    TkSession *session;
    const char *folder;
    GHashTable *names; /* as the store has them, by the framework's; NULL where in doubt */
};

TkPlaces *tk_places_new(TkSession *session, const TkCaseProgram *program) {
    TkPlaces places = {session, program->job->launch.folder, tk_string_table_new()};
    return g_memdup2(&places, sizeof places);
}

void tk_places_free(TkPlaces *places) {
    g_hash_table_unref(places->names);
    g_free(places);
}

static const char *find_name(const TkPlaces *places, const char *file) {
    g_autofree char *from_here = g_canonicalize_filename(file, places->folder);
    g_autofree char *ending = g_canonicalize_filename(file, "/");
    const char *name = NULL;
    guint count = 0;
    TK_SESSION_LOCK(places->session);
    GHashTableIter iterator;
    const TkSourceFile *known = NULL;
    g_hash_table_iter_init(&iterator, places->session->inventory->files);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&known)) {
        if (g_str_equal(known->path, from_here))
            return known->name;
        if (tk_path_ends_with(known->path, ending + 1) && g_strcmp0(name, known->name) != 0) {
            name = known->name;
            count++;
        }
    }
    return count == 1 ? name : NULL;
}

void tk_places_give(TkPlaces *places, const TkCase *listed, TkTest *test) {
    if (!*listed->file || !places->session->options.wants_profiles)
        return;
    if (!g_hash_table_contains(places->names, listed->file))
        g_hash_table_insert(places->names, g_strdup(listed->file),
                            (gpointer)find_name(places, listed->file));
    test->definition.file = g_strdup(g_hash_table_lookup(places->names, listed->file));
    test->definition.first_line = test->definition.file ? listed->line : 0;
}
