/* The targets for src/coverage. Source files are looked for in ./covered, which is kept small. */
#include "formats/coverage/import.h"
#include "fuzz/targets.h"

static void import_with(TkCoverageReader *read, const FuzzInput *input) {
    GError *error = NULL;
    g_autofree char *root = g_canonicalize_filename("covered", NULL);
    TkScope scope = {root};
    TkCoverageFormat format = {"any", read, (const char *[]){NULL}, ""};
    const char *name = input->size % 2 ? "one" : NULL;
    g_auto(TkImport) import = {0};
    gboolean is_read =
        tk_import_read(&import, &format, (const char *[]){input->path, NULL}, &scope, name, &error);
    if (!fuzz_check(is_read, &error))
        return;
    for (guint test = 0; test < tk_suite_size(import.suite); test++)
        fuzz_check(tk_import_take(&import, test, &error), &error);
}

void fuzz_coveragepy(const FuzzInput *input) {
    import_with(tk_coveragepy_read, input);
}

void fuzz_go_cover(const FuzzInput *input) {
    import_with(tk_go_cover_read, input);
}

void fuzz_jacoco_exec(const FuzzInput *input) {
    import_with(tk_jacoco_exec_read, input);
}

void fuzz_jacoco_xml(const FuzzInput *input) {
    import_with(tk_jacoco_xml_read, input);
}

void fuzz_lcov(const FuzzInput *input) {
    import_with(tk_lcov_read, input);
}

void fuzz_llvm_cov(const FuzzInput *input) {
    import_with(tk_llvm_cov_read, input);
}
