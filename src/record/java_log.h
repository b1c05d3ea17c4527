/* Turns what the agent wrote for one JVM (wire/java_log.h) into tests. */
#pragma once

#include "record/draft.h"
#include "record/inventory.h"
#include "suite/test.h"

typedef struct {
    TkInventory *inventory;
    gboolean is_light;
    GPtrArray *tests; /* of TkTest, each with one run. Their names may repeat */
    TkDraft *rest;    /* what ran outside any test */
} TkJavaHarvest;

/* A test that the JVM did not live to finish has crashed, and has no profile. */
void tk_java_log_read(const TkJavaHarvest *harvest, const guint8 *bytes, gsize size);
void tk_java_harvest_fill(const TkJavaHarvest *harvest, TkDraft *draft, TkProfile *profile);
