#include "cli/caveats.h"
#include "cli/method_options.h"
#include "cli/picture_options.h"
#include "cli/verification.h"
#include "report/page.h"
#include "util/strings.h"

#define NEEDS (TK_LOAD_FOR_METRICS | TK_LOAD_PLACES | TK_LOAD_SOURCES)

/* The folder that the store lies in is usually the project's. */
static char *title_of(const char *store_path) {
    g_autofree char *path = g_canonicalize_filename(store_path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    return g_path_get_basename(g_str_has_suffix(path, "/testkin.db") ? folder : path);
}

static gboolean has_own_paths(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_facts_own_path(tk_suite_test(suite, test)->facts))
            return TRUE;
    }
    return FALSE;
}

static void repeat_option(GStrvBuilder *words, const char *option, GStrv values) {
    for (; values && *values; values++)
        g_strv_builder_add_many(words, option, *values, NULL);
}

static GStrv repeat_options(const TkOptions *options) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (!g_str_equal(options->store_path, "testkin.db"))
        g_strv_builder_add_many(words, "--db", options->store_path, NULL);
    if (options->names_settings)
        g_strv_builder_add_many(words, "--settings", options->settings.path, NULL);
    repeat_option(words, "--uri-regex", options->calls.pattern_paths);
    repeat_option(words, "--leave-out", options->calls.left_out);
    repeat_option(words, "--leave-out-caller", options->calls.left_out_callers);
    repeat_option(words, "--leave-out-callee", options->calls.left_out_callees);
    if (options->calls.has_stubbed_requests)
        g_strv_builder_add(words, "--stubbed-requests");
    return g_strv_builder_end(words);
}

/* NULL, without an error, if no test can be judged. */
static GArray *verify(TkVerifier *verifier, const TkPageRequest *request, GError **error) {
    if (!verifier || !tk_verifier_can_judge_any(verifier))
        return NULL;
    const TkMethod *method = &request->methods[TK_METHOD_CONTAINMENT];
    g_autoptr(TkElements) elements = tk_containment_elements(request->judged, method->weights);
    g_autoptr(GArray) findings = tk_findings_verify(
        verifier, elements, request->keep, tk_method_threshold(method, request->judged), error);
    return tk_verification_end(findings != NULL) && tk_verifier_can_judge_any(verifier)
               ? g_steal_pointer(&findings)
               : NULL;
}

static char *make_page(const TkOptions *options, TkPageRequest request,
                       TkVerification *verification, GError **error) {
    TkOptions judging = *options;
    judging.calls.is_own_path_only = TRUE;
    if (!tk_verification_load(verification, &judging, NEEDS, error))
        return NULL;
    request.judged = verification->suite;
    g_autoptr(TkSuite) measured =
        has_own_paths(request.judged) ? tk_options_load(options, NEEDS, error) : NULL;
    request.measured = measured ? measured : request.judged;
    g_auto(GStrv) keep = tk_strings_join(options->settings.keep, (GStrv)request.keep);
    tk_caveats_tell_idle_globs(request.judged, options->settings.keep, (GStrv)request.keep);
    request.keep = (const char **)keep;
    TkVerifier *verifier = verification->choices.may_run ? verification->verifier : NULL;
    g_autoptr(GArray) findings = *error ? NULL : verify(verifier, &request, error);
    if (*error)
        return NULL;
    request.root = verification->root;
    request.verifier = verifier;
    request.findings = findings;
    g_auto(GStrv) repeated = repeat_options(options);
    request.options = (const char **)repeated;
    return tk_page_make(&request);
}

TkExit tk_command_report(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPictureFlags) flags = {0};
    g_autofree char *title = NULL;
    g_autofree char *threshold = NULL;
    g_auto(GStrv) keep = NULL;
    gboolean shows_source = TRUE;
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    const GOptionEntry entries[] = {
        tk_output_option(&flags),
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &title, "The page's title", "TEXT"},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "Where the slider starts (default: as for redundant)", "X"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep, "Never flag these tests (repeatable)",
         "GLOB"},
        {"no-source", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &shows_source,
         "Leave source lines and what tests printed out of the page", NULL},
        tk_rows_option(&flags),
        TK_VERIFICATION_OPTIONS(&verification),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    TkPageRequest request = {.methods = options.settings.methods};
    if (!tk_options_parse(command, &(TkSyntax){entries, 0, 0, .reads_calls = TRUE}, arguments,
                          &options, error) ||
        !tk_picture_flags_read(&flags, &options, &request.rows, error))
        return TK_EXIT_BAD_INPUT;
    for (TkMethodKind kind = 0; kind < TK_METHOD_COUNT; kind++)
        tk_method_flags_tell(&(TkMethodFlags){0}, &options, kind);
    if (threshold && !tk_method_read_threshold(
                         TK_METHOD_CONTAINMENT, threshold,
                         &options.settings.methods[TK_METHOD_CONTAINMENT].threshold, error))
        return TK_EXIT_BAD_INPUT;
    request.title = title = title ? title : title_of(options.store_path);
    request.keep = (const char **)keep;
    request.shows_source = shows_source;
    g_autofree char *page = make_page(&options, request, &verification, error);
    return page && tk_picture_write(&flags, page, error) ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
