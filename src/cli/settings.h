/* The project's settings file, which docs/settings.md describes. */
#pragma once

#include "advise/method.h"
#include "cli/call_options.h"

#define TK_PRIORITY_OF_OTHERS "*"

typedef struct {
    char *tag;
    GStrv globs;
} TkTagRule;

/* The lists are NULL where the file has none. */
typedef struct {
    char *path; /* where the file is, or would be written */
    GStrv include;
    GStrv exclude;
    GStrv keep;
    GStrv ignore;
    GStrv priority;
    GArray *tags; /* of TkTagRule */
    TkMethod methods[TK_METHOD_COUNT];
    TkCallChoices calls;
} TkSettings;

/* Without a `path` it looks for the project's file, and there may be none. */
gboolean tk_settings_read(const char *path, gboolean may_be_missing, TkSettings *settings,
                          GError **error);
void tk_settings_clear(TkSettings *settings);

/* Gives the tests their tags and priorities. */
void tk_settings_apply(const TkSettings *settings, TkSuite *suite);
/* Replaces one method's weights and threshold in the file, and keeps all else there. */
gboolean tk_settings_save(const TkSettings *settings, const TkMethod *method, GError **error);
