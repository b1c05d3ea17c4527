#include "source/scope.h"
#include "support/check.h"

#define GLOBS(...) ((const char *[]){__VA_ARGS__, NULL})

static void expect_kind(TkScope scope, TkSourceKind kind, const char *const *paths) {
    for (; *paths; paths++) {
        if (tk_scope_classify(&scope, *paths) != kind)
            fail_msg("%s is not of kind %d", *paths, kind);
    }
}

TEST(test_code_is_known_by_its_file_or_folder) {
    TkScope scope = {"/p", NULL, NULL};
    expect_kind(scope, TK_SOURCE_TEST_CODE,
                GLOBS("/p/tests/helper.c", "/p/src/test_io.c", "/p/io_test.cc", "/p/IoTest.cpp",
                      "/p/vendor/unity.c", "/p/b/_deps/googletest-src/x/gtest.h"));
    expect_kind(scope, TK_SOURCE_RECORDED,
                GLOBS("/p/src/latest.c", "/p/contest/x.c", "/p/testament.c", "/elsewhere/x.c"));
    expect_kind(scope, TK_SOURCE_SYSTEM, GLOBS("/usr/include/c++/12/vector", "/usr/lib/gcc/x/y.h"));
}

TEST(folders_above_the_project_do_not_count) {
    expect_kind((TkScope){"/home/tests/p", NULL, NULL}, TK_SOURCE_RECORDED,
                GLOBS("/home/tests/p/a.c"));
    expect_kind((TkScope){"/home/tests/p/build", NULL, GLOBS("home", "tests")}, TK_SOURCE_RECORDED,
                GLOBS("/home/tests/p/src/a.c"));
}

TEST(include_replaces_the_defaults_and_exclude_beats_it) {
    TkScope scope = {"/p", GLOBS("./src/", "tests/model.c", "/opt/*.h"),
                     GLOBS("*_gen.c", "src/old")};
    expect_kind(scope, TK_SOURCE_RECORDED, GLOBS("/p/src/a/b.c", "/p/tests/model.c", "/opt/x/y.h"));
    expect_kind(scope, TK_SOURCE_EXCLUDED,
                GLOBS("/p/main.c", "/p/src/a_gen.c", "/p/src/old/a.c", "/p/srcs/a.c"));
}

TEST(only_files_below_the_root_get_short_names) {
    assert_string_equal(tk_scope_name(&(TkScope){"/p/q"}, "/p/q/src/a.c"), "src/a.c");
    assert_string_equal(tk_scope_name(&(TkScope){"/p/q"}, "/p/qq/a.c"), "/p/qq/a.c");
    assert_string_equal(tk_scope_name(&(TkScope){"/p/q"}, "/p/a.c"), "/p/a.c");
    assert_string_equal(tk_scope_name(&(TkScope){"/p/q"}, "/p/r/a.c"), "/p/r/a.c");
    assert_string_equal(tk_scope_name(&(TkScope){"/"}, "/p/a.c"), "p/a.c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_code_is_known_by_its_file_or_folder),
        cmocka_unit_test(folders_above_the_project_do_not_count),
        cmocka_unit_test(include_replaces_the_defaults_and_exclude_beats_it),
        cmocka_unit_test(only_files_below_the_root_get_short_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
