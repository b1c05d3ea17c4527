#include "fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

const FuzzTarget fuzz_targets[] = {
    {"assembly", fuzz_assembly},
    {"rust_assembly", fuzz_rust_assembly},
    {"automake_note", fuzz_automake_note},
    {"callgrind", fuzz_callgrind},
    {"case_report", fuzz_case_report},
    {"class_file", fuzz_class_file},
    {"coveragepy", fuzz_coveragepy},
    {"diff", fuzz_diff},
    {"elf", fuzz_elf},
    {"facts", fuzz_facts},
    {"faults", fuzz_faults},
    {"go_cover", fuzz_go_cover},
    {"go_recording", fuzz_go_recording},
    {"jacoco_exec", fuzz_jacoco_exec},
    {"jacoco_xml", fuzz_jacoco_xml},
    {"java_log", fuzz_java_log},
    {"junit_xml", fuzz_junit_xml},
    {"lcov", fuzz_lcov},
    {"llvm_cov", fuzz_llvm_cov},
    {"native_log", fuzz_native_log},
    {"patch", fuzz_patch},
    {"plugin_log", fuzz_plugin_log},
    {"profile_table", fuzz_profile_table},
    {"runner_output", fuzz_runner_output},
    {"source", fuzz_source},
    {"store_blob", fuzz_store_blob},
    {"tap", fuzz_tap},
    {"uri_patterns", fuzz_uri_patterns},
    {NULL},
};

void fuzz_run(const FuzzTarget *target, const guint8 *bytes, gsize size) {
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    int file = memfd_create("input", 0);
    gssize written = write(file, bytes, size);
    g_assert_cmpint(written, ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autofree char *text = g_malloc0(size + 1);
    if (size > 0)
        memcpy(text, bytes, size);
    target->run(&(FuzzInput){bytes, size, text, path});
    close(file);
}
