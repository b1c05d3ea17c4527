/* A Go test program that was built with -cover. It writes one profile for all that it ran. */
#include "backends/backend.h"

#include "backends/go/language.h"
#include "formats/coverage/readers.h"
#include "record/empty_recording.h"
#include "record/observation.h"
#include "util/folder.h"

static char *profile_path_in(const TkFolder *folder) {
    return g_build_filename(folder->path, "profile", NULL);
}

/* Returns the folder of the profile. */
static gpointer prepare(G_GNUC_UNUSED gpointer state, TkObservation *observation, GError **error) {
    TkFolder *folder = tk_folder_new(error);
    if (!folder || !observation->attempt.session->options.wants_profiles)
        return folder;
    g_autofree char *path = profile_path_in(folder);
    g_autofree char *flag = g_strconcat("-test.coverprofile=", path, NULL);
    TkLaunch *launch = &observation->launch;
    tk_launch_set_command(launch, tk_command_insert(launch->command, (const char *[]){flag, NULL}));
    return folder;
}

static gboolean collect(gpointer folder, const TkObservation *observation, TkJobResult *result,
                        G_GNUC_UNUSED GError **error) {
    TkSession *session = observation->attempt.session;
    if (!session->options.wants_profiles)
        return TRUE;
    TK_SESSION_LOCK(session);
    TkTest *test = result->tests->pdata[0];
    g_autofree char *path = profile_path_in(folder);
    g_autoptr(TkCoverage) coverage = tk_coverage_new(session->covered_files);
    g_autoptr(GError) cause = NULL;
    if (!tk_go_cover_read(coverage, path, &cause) ||
        !tk_coverage_take(coverage, 0, &test->profile, &cause))
        result->gap = "its program ended without writing a profile";
    return TRUE;
}

static char *explain_empty(const TkEmptyRecording *recording) {
    if (tk_empty_recording_file(recording, TK_SOURCE_EXCLUDED))
        return NULL;
    return g_strdup("they ran no code of the module that is not test code; name more with go's "
                    "-coverpkg, or with --include");
}

const TkBackend tk_go_backend = {
    .name = "go",
    .languages = (const TkLanguage *const[]){&tk_go_language, NULL},
    .prepare = prepare,
    .collect = collect,
    .release = (GDestroyNotify)tk_folder_unref,
    .explain_empty = explain_empty,
};
