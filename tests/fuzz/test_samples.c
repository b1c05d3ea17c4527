/* The inputs that have ever broken a parser lie in samples/, beside those that start the fuzzer. */
#include "fuzz/targets.h"
#include "record/folder.h"
#include "support/check.h"

TEST(every_target_withstands_its_samples) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        g_autofree char *folder = g_build_filename(SAMPLES, target->name, NULL);
        g_autoptr(GPtrArray) paths = tk_folder_list(folder, "");
        for (guint index = 0; index < paths->len; index++) {
            g_autofree char *bytes = NULL;
            gsize size = 0;
            assert_true(g_file_get_contents(paths->pdata[index], &bytes, &size, NULL));
            print_message("%s\n", (char *)paths->pdata[index]);
            g_autofree guint8 *exact = g_memdup2(bytes, size);
            fuzz_run(target, exact, size);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_target_withstands_its_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
