/* The coverage formats that `import` knows. docs/importing.md says what each gives. */
#pragma once

#include "formats/coverage/coverage.h"

typedef gboolean TkCoverageReader(TkCoverage *coverage, const char *path, GError **error);

typedef struct {
    const char *name;
    TkCoverageReader *read;
    const char *const *endings; /* of its files in a folder */
    const char *recipe;         /* how to get data for each test */
    gboolean names_all_tests;   /* so a file never stands for one */
} TkCoverageFormat;

/* It ends in a row without a name. */
extern const TkCoverageFormat tk_coverage_formats[];
/* NULL if there is none. */
const TkCoverageFormat *tk_coverage_format_find(const char *name);

TkCoverageReader tk_coveragepy_read;
TkCoverageReader tk_go_cover_read;
TkCoverageReader tk_jacoco_exec_read;
TkCoverageReader tk_jacoco_xml_read;
TkCoverageReader tk_lcov_read;
TkCoverageReader tk_llvm_cov_read;
