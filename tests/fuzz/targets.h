/* A target hands any bytes to one of our parsers, and its result to the code that relies on it. It
 * aborts if a promise of that parser is broken; sanitizers watch for all else. */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *bytes;
    gsize size;
    const char *text; /* the same bytes, with a NUL after them */
    const char *path; /* of a file that holds them */
} FuzzInput;

typedef void FuzzFunction(const FuzzInput *input);

typedef struct {
    const char *name; /* and that of its folder in samples/ */
    FuzzFunction *run;
} FuzzTarget;

/* It ends in a row without a name. */
extern const FuzzTarget fuzz_targets[];
void fuzz_run(const FuzzTarget *target, const guint8 *bytes, gsize size);

/* Aborts unless exactly one of the two says that the call failed. Returns `is_done`. */
static inline gboolean fuzz_check(gboolean is_done, GError **error) {
    g_assert_true(!is_done == (*error != NULL));
    g_clear_error(error);
    return is_done;
}

FuzzFunction fuzz_assembly;
FuzzFunction fuzz_rust_assembly;
FuzzFunction fuzz_automake_note;
FuzzFunction fuzz_callgrind;
FuzzFunction fuzz_case_report;
FuzzFunction fuzz_class_file;
FuzzFunction fuzz_coveragepy;
FuzzFunction fuzz_diff;
FuzzFunction fuzz_elf;
FuzzFunction fuzz_facts;
FuzzFunction fuzz_faults;
FuzzFunction fuzz_go_cover;
FuzzFunction fuzz_go_recording;
FuzzFunction fuzz_jacoco_exec;
FuzzFunction fuzz_jacoco_xml;
FuzzFunction fuzz_java_log;
FuzzFunction fuzz_junit_xml;
FuzzFunction fuzz_lcov;
FuzzFunction fuzz_llvm_cov;
FuzzFunction fuzz_native_log;
FuzzFunction fuzz_patch;
FuzzFunction fuzz_plugin_log;
FuzzFunction fuzz_profile_table;
FuzzFunction fuzz_runner_output;
FuzzFunction fuzz_source;
FuzzFunction fuzz_store_blob;
FuzzFunction fuzz_tap;
FuzzFunction fuzz_uri_patterns;
