#include "store/schema.h"

#include <stddef.h>

static const char format_1[] = "CREATE TABLE function (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  file TEXT NOT NULL,\n"
                               "  symbol TEXT NOT NULL,\n"
                               "  code_hash INTEGER NOT NULL,\n"
                               "  name TEXT NOT NULL,\n"
                               "  source_hash INTEGER NOT NULL, -- 0 if unknown\n"
                               "  optimised INTEGER NOT NULL,\n"
                               "  UNIQUE (file, symbol, code_hash));\n"

                               "CREATE TABLE code_line (\n"
                               "  function INTEGER NOT NULL REFERENCES function,\n"
                               "  line INTEGER NOT NULL,\n"
                               "  PRIMARY KEY (function, line)) WITHOUT ROWID;\n"

                               "CREATE TABLE source (\n"
                               "  file TEXT PRIMARY KEY NOT NULL,\n"
                               "  text BLOB NOT NULL);\n"

                               "CREATE TABLE site (\n"
                               "  id INTEGER PRIMARY KEY, -- 0, 1, 2, ... without gaps\n"
                               "  name TEXT NOT NULL UNIQUE,\n"
                               "  function INTEGER REFERENCES function);\n"

                               "CREATE TABLE place (\n"
                               "  site INTEGER NOT NULL REFERENCES site,\n"
                               "  position INTEGER NOT NULL,\n"
                               "  file TEXT NOT NULL,\n"
                               "  line INTEGER NOT NULL,\n"
                               "  PRIMARY KEY (site, position)) WITHOUT ROWID;\n"

                               "CREATE TABLE recording (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  suite TEXT NOT NULL,\n"
                               "  root TEXT NOT NULL,\n"
                               "  listing TEXT,\n"
                               "  finished INTEGER NOT NULL DEFAULT 0);\n"
                               "CREATE INDEX recording_by_suite ON recording (suite);\n"

                               "CREATE TABLE outside (\n"
                               "  recording INTEGER NOT NULL REFERENCES recording,\n"
                               "  site INTEGER NOT NULL REFERENCES site,\n"
                               "  PRIMARY KEY (recording, site)) WITHOUT ROWID;\n"

                               "CREATE TABLE test (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  name TEXT NOT NULL UNIQUE,\n"
                               "  recording INTEGER REFERENCES recording, -- the latest to see it\n"
                               "  job TEXT, -- NULL if that was interrupted\n"
                               "  runner TEXT,\n"
                               "  selector TEXT,\n"
                               "  command BLOB, -- strings, each ending in NUL\n"
                               "  folder TEXT,\n"
                               "  environment BLOB, -- likewise\n"
                               "  partial_reason TEXT,\n"
                               "  retired INTEGER NOT NULL DEFAULT 0);\n"

                               "CREATE TABLE tag (\n"
                               "  test INTEGER NOT NULL REFERENCES test,\n"
                               "  name TEXT NOT NULL,\n"
                               "  PRIMARY KEY (test, name)) WITHOUT ROWID;\n"

                               "CREATE TABLE run (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  test INTEGER NOT NULL REFERENCES test,\n"
                               "  stored_at INTEGER NOT NULL, -- microseconds since 1970\n"
                               "  outcome TEXT NOT NULL,\n"
                               "  seconds REAL,\n"
                               "  message TEXT,\n"
                               "  profiled INTEGER NOT NULL);\n"
                               "CREATE INDEX run_by_test ON run (test);\n"

                               "CREATE TABLE profile (\n"
                               "  test INTEGER NOT NULL REFERENCES test,\n"
                               "  kind TEXT NOT NULL,\n"
                               "  data BLOB NOT NULL,\n"
                               "  PRIMARY KEY (test, kind));\n"

                               "CREATE TABLE facts (\n"
                               "  test INTEGER NOT NULL REFERENCES test,\n"
                               "  kind TEXT NOT NULL,\n"
                               "  data BLOB NOT NULL,\n"
                               "  PRIMARY KEY (test, kind));\n";

static const char format_2[] = "CREATE TABLE recipe (\n"
                               "  test INTEGER PRIMARY KEY REFERENCES test,\n"
                               "  backend TEXT NOT NULL,\n"
                               "  fingerprint INTEGER NOT NULL,\n"
                               "  origin INTEGER NOT NULL,\n"
                               "  regression TEXT,\n"
                               "  programs BLOB, -- strings, each ending in NUL\n"
                               "  words BLOB); -- likewise\n"

                               "CREATE TABLE definition (\n"
                               "  test INTEGER PRIMARY KEY REFERENCES test,\n"
                               "  file TEXT NOT NULL,\n"
                               "  first_line INTEGER NOT NULL,\n"
                               "  last_line INTEGER NOT NULL,\n"
                               "  text_hash INTEGER NOT NULL);\n"

                               "CREATE TABLE mutant (\n"
                               "  id INTEGER PRIMARY KEY, -- 0, 1, 2, ... without gaps\n"
                               "  name TEXT NOT NULL UNIQUE,\n"
                               "  site INTEGER NOT NULL REFERENCES site,\n"
                               "  file TEXT NOT NULL,\n"
                               "  line INTEGER NOT NULL,\n"
                               "  change TEXT NOT NULL);\n"

                               "CREATE TABLE result (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  test INTEGER NOT NULL REFERENCES test,\n"
                               "  data BLOB NOT NULL,\n"
                               "  problem TEXT,\n"
                               "  whole INTEGER NOT NULL);\n"
                               "CREATE INDEX result_by_test ON result (test);\n";

static const char format_3[] =
    "ALTER TABLE test ADD COLUMN scope TEXT;\n"
    "ALTER TABLE test ADD COLUMN snapshot INTEGER;\n"
    "ALTER TABLE source ADD COLUMN test_code INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE definition ADD COLUMN function TEXT;\n"
    "ALTER TABLE definition ADD COLUMN source_hash INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE definition ADD COLUMN fixtures TEXT;\n"

    "CREATE TABLE snapshot (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  revision TEXT NOT NULL,\n"
    "  files BLOB); -- strings, each ending in NUL\n";

static const char format_4[] =
    "ALTER TABLE test ADD COLUMN listed_by BLOB;\n"
    "ALTER TABLE test ADD COLUMN case_name TEXT;\n"
    "ALTER TABLE test ADD COLUMN start_seconds REAL NOT NULL DEFAULT 0;\n";

static const char format_5[] =
    "ALTER TABLE definition ADD COLUMN case_count INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE definition ADD COLUMN case_number INTEGER NOT NULL DEFAULT 0;\n";

const char *const tk_store_migrations[] = {format_1, format_2, format_3, format_4, format_5, NULL};
