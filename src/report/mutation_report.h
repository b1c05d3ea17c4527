/* The stored results on mutants, in Stryker's mutation-testing-report-schema. */
#pragma once

#include "formats/json_file.h"
#include "verify/verifier.h"

/* `is_complete` gets whether every test has been run on all its mutants. */
json_t *tk_mutation_report_make(TkVerifier *verifier, const char *version, gboolean *is_complete);
