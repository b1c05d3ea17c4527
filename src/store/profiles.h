/* Turns rows of the table `profile` into their tests' feature sets, on all threads. */
#pragma once

#include "store/database.h"

typedef struct TkProfileReader TkProfileReader;

/* Damage is a failure of the store, as is a suite of `test_count` that will not fit in memory. */
TkProfileReader *tk_profile_reader_new(TkStore *store, const TkSites *sites, TkLoadFlags flags,
                                       guint test_count);
/* The row has the test, the kind and the data. */
void tk_profile_reader_add(TkProfileReader *reader, sqlite3_stmt *row, TkTest *test);
/* Only then do the tests have all their sets. Frees the reader. */
void tk_profile_reader_finish(TkProfileReader *reader);
