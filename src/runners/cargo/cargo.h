/* Cargo and nextest build programs of tests, and say how they would run them. Each test then runs
 * in a process of its own. A test is named "PROGRAM path::to::test", with nextest's name for the
 * program: "shop" for a library's own tests, "shop::prices" for tests/prices.rs. */
#pragma once

#include "exec/job.h"
#include "exec/selection.h"
#include "formats/json_file.h"

#define TK_CARGO "cargo"
#define TK_NEXTEST "nextest"
#define TK_DOCTESTS " doctests" /* after the package */
#define TK_CARGO_RUNNER_KEY "target.x86_64-unknown-linux-gnu.runner"

/* The position of the word "test", or of "nextest" if "run" follows; else 0. */
guint tk_cargo_verb(const char *const *command, gboolean is_nextest);
/* A copy with more options for Cargo, which may be its first. */
GStrv tk_cargo_with(const char *const *command, const char *const *options);

/* What a command would have started. */
typedef struct {
    char *output;
    GPtrArray *launches; /* of TkLaunch. That of doctests has only rustdoc's arguments */
} TkCargoNotes;

/* Builds with probes, apart from the user's own build. */
gboolean tk_cargo_take_notes(const char *const *command, const char *folder, TkCargoNotes *notes,
                             GError **error);
void tk_cargo_notes_clear(TkCargoNotes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkCargoNotes, tk_cargo_notes_clear)
/* NULL if the launch does not set it. */
const char *tk_cargo_variable(const TkLaunch *launch, const char *name);

GPtrArray *tk_cargo_list(const TkListingRequest *request, GError **error);
GPtrArray *tk_nextest_list(const TkListingRequest *request, GError **error);
gboolean tk_cargo_write_selection(TkSelection *selection, GError **error);
