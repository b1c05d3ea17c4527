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

const char *const tk_store_migrations[] = {format_1, NULL};
