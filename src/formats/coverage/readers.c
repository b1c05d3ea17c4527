#include "formats/coverage/readers.h"

#include "util/patterns.h"

#include <string.h>

static gboolean read_jacoco(TkCoverage *coverage, const char *path, GError **error) {
    gboolean is_binary = tk_matches("\\.(exec|ec)(\\.\\w+)?$", path, G_REGEX_RAW);
    return (is_binary ? tk_jacoco_exec_read : tk_jacoco_xml_read)(coverage, path, error);
}

const TkCoverageFormat tk_coverage_formats[] = {
    {"coveragepy", tk_coveragepy_read, (const char *[]){".coverage", ".coverage.*", NULL},
     "run \"testkin record -- pytest\", or pytest with --cov --cov-branch --cov-context=test and "
     "COVERAGE_CORE=ctrace",
     TRUE},
    {"lcov", tk_lcov_read, (const char *[]){".info", ".lcov", ".dat", NULL},
     "after each test run \"lcov --capture --test-name NAME\" and \"lcov --zerocounters\", or "
     "write one file for each test"},
    {"jacoco", read_jacoco, (const char *[]){".xml", ".exec", ".ec", NULL},
     "write one file, or one session with the agent's sessionid, for each test; \"testkin record "
     "-- mvn test\" needs neither"},
    {"llvm-cov", tk_llvm_cov_read, (const char *[]){".json", NULL},
     "run each test with an LLVM_PROFILE_FILE of its own, and \"llvm-cov export\" for each"},
    {"go", tk_go_cover_read, (const char *[]){".out", ".cov", ".coverprofile", ".txt", NULL},
     "run \"testkin record -- go test ./...\", or \"go test -run '^NAME$' -coverprofile "
     "NAME.out\" for each test"},
    {NULL},
};

const TkCoverageFormat *tk_coverage_format_find(const char *name) {
    for (const TkCoverageFormat *format = tk_coverage_formats; format->name; format++) {
        if (g_str_equal(name, format->name))
            return format;
    }
    return NULL;
}
