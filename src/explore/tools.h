/* The programs that exploring needs. */
#pragma once

#include <glib.h>

typedef struct {
    char *java;
    char *agent;
    char *solver;
} TkExploreTools;

/* The error says what to install. */
gboolean tk_explore_tools_find(TkExploreTools *tools, GError **error);
void tk_explore_tools_clear(TkExploreTools *tools);
