/* The jobs of a suite, as a runner lists them or as they were typed. */
#pragma once

#include "exec/job.h"
#include "record/session.h"

/* What the user gave: a runner's file or folder, or else a command. */
typedef struct {
    const TkRunner *runner;
    const char *path;
    const char *const *command;
    const char *name; /* that makes the command one test; or NULL */
    FILE *echo;       /* see TkJob */
} TkSuiteSource;

typedef struct {
    GPtrArray *jobs;
    char *suite; /* its default name */
    char *path;  /* absolute, from which it can be listed again; or NULL */
} TkListing;

gboolean tk_listing_make(const TkSuiteSource *source, const TkSessionOptions *options,
                         TkListing *listing, GError **error);
void tk_listing_clear(TkListing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkListing, tk_listing_clear)

/* The jobs of a runner that lists a file or folder. */
GPtrArray *tk_listing_jobs(const TkRunner *runner, const TkListingRequest *request, GError **error);

/* The options that give a suite, as "--each FILE, ... and -- COMMAND". The caller frees it. */
char *tk_listing_choices(const char *last_separator);
gboolean tk_program_check(const char *program, GError **error);

/* For the runners: the output of a command that lists tests, which the caller frees. */
char *tk_listing_ask(const TkLaunch *launch, GError **error);
/* The same for a step on the way there. Its error starts with `failure`. */
char *tk_listing_ask_or_say(const TkLaunch *launch, const char *failure, GError **error);
/* What one that failed has said, in one line. */
char *tk_listing_complaint(const TkProcessResult *result);
