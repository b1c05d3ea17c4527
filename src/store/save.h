/* Writes tests into the store. */
#pragma once

#include "store/database.h"

/* Within a write transaction. Returns the test's id. */
gint64 tk_save_test(TkStore *store, const TkSites *sites, const char *name, const TkTest *test);
/* See tk_store_import(). */
void tk_save_suite(TkStore *store, const TkSuite *suite);
/* The sites that have run outside tests since the last call. */
void tk_save_outside(TkStore *store, const TkSites *sites, gint64 recording);
void tk_save_outside_site(TkStore *store, const TkSites *sites, gint64 recording, guint32 site);
/* Likewise. Each has a site. */
void tk_save_new_mutants(TkStore *store, const TkSites *sites, const TkMutants *mutants);
void tk_save_definition(TkStore *store, gint64 test_id, TkDefinition definition);
void tk_save_profile(TkStore *store, gint64 test_id, const TkSites *sites,
                     const TkProfile *profile);
void tk_save_launch(TkStore *store, gint64 test_id, const TkLaunch *launch);
/* The id of the suite's latest recording. If it has none, a finished one is made. */
gint64 tk_save_latest_recording(TkStore *store, const TkRecording *recording);
/* Puts a test into a recording of its suite that is older than any. */
void tk_save_unconfirmed(TkStore *store, const char *name);
