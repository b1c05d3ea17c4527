"""In C, C++ and Rust, the patch removes the verified tests with all that registers them."""

import pytest

import patched
from project import TESTKIN
from runners import use_rust

LIBRARY = "int price(int count) {\n    if (count > 9)\n        count--;\n    return count * 2;\n}\n"
STRICT = ["-Wall", "-Werror"]

CMOCKA = """
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>

int price(int);
-static int six(void);
-
-static const int counts[] = {3};
-
-/* The same again. */
-static void test_again(void **state) {
-    assert_int_equal(price(counts[0]), six());
-}
-
-static int six(void) {
-    return 6;
-}

static void test_keep(void **state) {
    assert_int_equal(price(3), 6);
}

static void test_called(void **state) {
    assert_int_equal(price(3), 6);
}

static void test_keep_calling(void **state) {
    test_called(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
-        cmocka_unit_test(test_again),
        cmocka_unit_test(test_keep),
        cmocka_unit_test(test_called),
        cmocka_unit_test(test_keep_calling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
"""
CHECK = """
#include <check.h>

int price(int);

START_TEST(test_keep) {
    ck_assert_int_eq(price(3), 6);
}
END_TEST

-START_TEST(test_again)
-{
-    ck_assert_int_eq(price(3), 6);
-}
-END_TEST
-
int main(void) {
    Suite *suite = suite_create("suite");
    TCase *cases = tcase_create("cases");
    tcase_add_test(cases, test_keep);
-    tcase_add_test(cases, test_again);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner);
}
"""


def recorder(project, compiler, *arguments, options=()):
    def record():
        project.cc(compiler, *STRICT, *arguments, "-o", "p")
        project.testkin("record", *options, "--", "./p")

    return record


def test_cmocka(project):
    record = recorder(project, "gcc", "shop.c", "test.c", "-lcmocka")
    patched.check(project, {"shop.c": LIBRARY, "test.c": CMOCKA}, record, {"called": "named in"})


def test_check(project):
    libraries = project.run("pkg-config", "--libs", "check").stdout.split()
    record = recorder(project, "gcc", "shop.c", "test.c", *libraries)
    patched.check(project, {"shop.c": LIBRARY, "test.c": CHECK}, record)


OWN_TESTS = """
#include <assert.h>
#include "all.h"

int price(int);

-void
-test_again(void)
-{
-    assert(price(3) == 6);
-}
-
void
test_keep(void)
{
    assert(price(3) == 6);
}
"""
OWN_RUNNERS = {
    "calls": "int main(void) {\n-    test_again();\n    test_keep();\n}\n",
    "table": """
static const struct { const char *name; void (*run)(void); } tests[] = {
-    {"test_again", test_again},
    {"test_keep", test_keep},
};
int main(void) {
    for (unsigned index = 0; index < sizeof tests / sizeof *tests; index++)
        tests[index].run();
}
""",
}


@pytest.mark.parametrize("runner", OWN_RUNNERS)
def test_a_runner_and_a_header_in_other_files(project, runner):
    files = {
        "shop.c": LIBRARY,
        "tests/all.h": "-void test_again(void);\nvoid test_keep(void);\n",
        "tests/prices.c": OWN_TESTS,
        "tests/main.c": '#include "all.h"\n' + OWN_RUNNERS[runner],
    }
    sources = [name for name in files if name.endswith(".c")]
    record = recorder(project, "gcc", *sources, options=["--test-function=test_*"])
    patched.check(project, files, record)


GOOGLETEST = """
#include <gtest/gtest.h>

int price(int);

namespace {

-int six() { return 6; }
-
-// The same again.
-TEST(Price, Again) {
-  EXPECT_EQ(price(3), six());
-}
-
TEST(Price, Keep) { EXPECT_EQ(price(3), 6); }

struct Counts : testing::TestWithParam<int> {};

TEST_P(Counts, AreDoubled) { EXPECT_EQ(price(GetParam()), 2 * GetParam()); }

-INSTANTIATE_TEST_SUITE_P(Some, Counts, testing::Values(-1, 3));
+INSTANTIATE_TEST_SUITE_P(Some, Counts, testing::Values(-1));

}  // namespace
"""
BY_TITLE = """
{}

int price(int);

-TEST_CASE("again") {{
-  CHECK(price(3) == 6);
-}}
-
TEST_CASE("keep") {{
  CHECK(price(3) == 6);
}}
"""
BOOST = """
#define BOOST_TEST_MODULE all
#define BOOST_TEST_DYN_LINK
#include <boost/test/unit_test.hpp>

int price(int);

BOOST_AUTO_TEST_SUITE(prices)

-BOOST_AUTO_TEST_CASE(again, *boost::unit_test::label("slow"))
-{
-  BOOST_TEST(price(3) == 6);
-}
-
BOOST_AUTO_TEST_CASE(keep)
{
  BOOST_TEST(price(3) == 6);
}

BOOST_AUTO_TEST_SUITE_END()
"""
DOCTEST = "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>"
FRAMEWORKS = {
    "gtest": (GOOGLETEST, "-lgtest_main", "-lgtest"),
    "doctest": (BY_TITLE.format(DOCTEST),),
    "boost": (BOOST, "-lboost_unit_test_framework"),
}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_framework_of_cplusplus(project, framework):
    source, *libraries = FRAMEWORKS[framework]
    record = recorder(project, "g++", "shop.cpp", "test.cpp", *libraries)
    patched.check(project, {"shop.cpp": LIBRARY, "test.cpp": source}, record)


EXPECT = """#include <stdlib.h>
int price(int);
int main(int count, char **words) { return price(count > 1 ? atoi(words[1]) : 3) != 6; }
"""
CMAKE = """
cmake_minimum_required(VERSION 3.22)
project(shop C)
enable_testing()
add_executable(test_price test_price.c shop.c)

function(expect name count)
  add_test(NAME price.${name} COMMAND test_price ${count})
endfunction()

expect(keep 3)
-expect(again "3") # :)

-# The same by hand.
-add_test(NAME plain
-         COMMAND test_price 3)
-set_tests_properties(plain PROPERTIES LABELS slow)
-
foreach(name keeper looped)
  expect(${name} 3)
endforeach()
add_test(NAME program COMMAND test_price)
"""
MESON = """
project('shop', 'c')
program = executable('test_price', 'test_price.c', 'shop.c')
test('keep', program, args: ['3'])
-test('again', program,
-     args: ['3'])
foreach name : ['looped']
  test(name, program, args: ['3'])
endforeach
"""
LISTS = {
    "CMakeLists.txt": (CMAKE, "cmake -B build && cmake --build build", ["--ctest", "build"]),
    "meson.build": (MESON, "rm -rf build && meson setup build", ["--meson", "build"]),
    "list": (
        "keep\t./p 3\n-again\t./p 3\n",
        "$CC test_price.c shop.c -o p",
        ["--each", "list"],
    ),
}
LEFT = {
    "CMakeLists.txt": {"looped": "registers it alone", "program": "whole program"},
    "meson.build": {"looped": "registers it alone"},
}


@pytest.mark.parametrize("name", LISTS)
def test_a_command_goes_from_the_file_that_lists_it(project, name):
    text, build, options = LISTS[name]
    project.environment["CC"] = f"{TESTKIN} cc gcc"

    def record():
        project.run("sh", "-c", build)
        project.testkin("record", *options)

    files = {"shop.c": LIBRARY, "test_price.c": EXPECT, name: text}
    patched.check(project, files, record, LEFT.get(name))


RUST = """
pub fn price(count: u32) -> u32 {
    if count > 9 { count * 2 - 1 } else { count * 2 }
}

#[cfg(test)]
mod tests {
    use super::price;
-    use std::cmp::{max, min};
+    use std::cmp::{max};

-    fn six() -> u32 {
-        min(6, 7)
-    }
-
-    /// The same again.
-    #[test]
-    #[allow(clippy::all)]
-    fn again() {
-        assert_eq!(price(3), six());
-    }
-
    #[test]
    fn keep() {
        assert_eq!(price(3), max(6, 0));
    }

    macro_rules! check {
        ($name:ident, $count:expr, $total:expr) => {
            #[test]
            fn $name() {
                assert_eq!(price($count), $total);
            }
        };
    }

-    check!(few, 3, 6);
    check!(many, 20, 39);
}
"""


def test_rust(project):
    use_rust(project)
    manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": manifest + "[lib]\ndoctest = false\n",
        "src/lib.rs": "#![deny(warnings)]" + RUST,
    }
    patched.check(project, files, lambda: project.testkin("record", "--", "cargo", "test"))
