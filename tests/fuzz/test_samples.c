/* The inputs that have ever broken a parser lie in samples/. Those that make_seeds.py has the real
 * tools write lie in seeds/ of the working folder. Both also start the fuzzer. */
#include "fuzz/targets.h"
#include "support/check.h"
#include "util/folder.h"

/* Returns how many there were. */
static guint run_inputs(const FuzzTarget *target, const char *top) {
    g_autofree char *folder = g_build_filename(top, target->name, NULL);
    g_autoptr(GPtrArray) paths = tk_folder_list(folder, "");
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(paths->pdata[index], &bytes, &size, NULL));
        print_message("%s\n", (char *)paths->pdata[index]);
        g_autofree guint8 *exact = g_memdup2(bytes, size);
        fuzz_run(target, exact, size);
    }
    return paths->len;
}

TEST(every_target_has_inputs_and_withstands_them) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        if (run_inputs(target, SAMPLES) + run_inputs(target, "seeds") == 0)
            fail_msg("the target %s has neither samples nor seeds", target->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_has_inputs_and_withstands_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
