"""Many tests in one process: test functions, and the public header."""

import signal

import pytest

from project import COMPILERS, ROOT

DECLARATIONS = "int sign(int), twice(int), thrice(int), opened(void), closed(void);\n"

CMOCKA = """
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
static int setup(void **state) { return !opened(); }
static int teardown(void **state) { return !closed(); }
static void test_sign(void **state) { assert_int_equal(sign(5), 1); }
static void test_fails(void **state) { assert_int_equal(twice(2), 5); thrice(1); }
static void test_copy(void **state) { assert_int_equal(sign(5), 1); }
static void test_skips(void **state) { skip(); }
static void test_fixture(void **state) { thrice(1); }
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sign), cmocka_unit_test(test_fails), cmocka_unit_test(test_copy),
        cmocka_unit_test_setup_teardown(test_fixture, setup, teardown),
        {.name = "its own name", .test_func = test_skips}};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
"""

CHECK = """
#include <check.h>
static void setup(void) { opened(); }
static void teardown(void) { closed(); }
START_TEST(test_sign) { ck_assert_int_eq(sign(5), 1); } END_TEST
START_TEST(test_fails) { ck_assert_int_eq(twice(2), 5); } END_TEST
START_TEST(test_loop) { for (int call = 0; call <= _i; call++) thrice(call); } END_TEST
int main(void) {
    Suite *suite = suite_create("suite");
    TCase *cases = tcase_create("cases");
    tcase_add_checked_fixture(cases, setup, teardown);
    tcase_add_test(cases, test_sign);
    tcase_add_test(cases, test_fails);
    tcase_add_loop_test(cases, test_loop, 0, 2);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner);
}
"""

# Debian has no package of Unity, so this calls and prints as its default runner does.
UNITY_RUNNER = r"""
#include <setjmp.h>
#include <stdio.h>
void setUp(void), tearDown(void);
static jmp_buf frame;
void UnityConcludeTest(const char *name, int line) { printf("test.c:%d:%s:PASS\n", line, name); }
void UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
    if (!setjmp(frame)) { setUp(); test(); }
    if (!setjmp(frame)) tearDown();
    UnityConcludeTest(name, line);
}
"""

UNITY_TESTS = """
#include <stdlib.h>
void UnityDefaultTestRun(void (*)(void), const char *, int);
#define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
void setUp(void) { opened(); }
void tearDown(void) { closed(); }
static void signs(void) { if (sign(5) != 1) exit(1); }
static void signs_again(void) { if (sign(5) != 1) exit(2); }
static void doubles(void) { twice(*"twice"); }
int main(void) { RUN_TEST(signs); RUN_TEST(signs_again); RUN_TEST(doubles); }
"""

OWN_RUNNER = """
#include <stdlib.h>
__attribute__((noinline)) void test_helper(void) { thrice(1); }
void test_first(void) { sign(1); test_helper(); }
void test_second(void) { twice(1); if (getenv("CRASH")) abort(); }
void (*volatile tests[])(void) = {test_first, test_second};
int main(void) {
    for (int index = 0; index < 2; index++) { tests[index](); sign(0); }
    return getenv("FAIL") != NULL;
}
"""

COROUTINE = """
#include <stdlib.h>
#include <ucontext.h>
static ucontext_t home, away;
static void elsewhere(void) { twice(1); }
void test_switches(void) {
    sign(1);
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = malloc(65536), .ss_size = 65536};
    away.uc_link = &home;
    makecontext(&away, elsewhere, 0);
    swapcontext(&home, &away);
    thrice(1);
}
int main(void) { test_switches(); closed(); }
"""

MARKED = """
#include <testkin.h>
int main(void) {
    opened();
    testkin_begin("positive \\t[1]"); sign(1); testkin_end(TESTKIN_PASSED);
    sign(0);
    testkin_begin("same"); twice(1); testkin_end(TESTKIN_FAILED);
    testkin_begin("same"); twice(1); twice(2); testkin_end(TESTKIN_SKIPPED);
    testkin_begin("unended"); thrice(1);
    return 0;
}
"""

OVERLAPPING = """
#include <pthread.h>
#include <testkin.h>
static pthread_barrier_t both;
static void *run(void *name) {
    testkin_begin(name);
    pthread_barrier_wait(&both);
    sign(1);
    pthread_barrier_wait(&both);
    testkin_end(TESTKIN_PASSED);
    return NULL;
}
static void *help(void *unused) { twice(1); return unused; }
int main(void) {
    pthread_t thread;
    pthread_barrier_init(&both, NULL, 2);
    pthread_create(&thread, NULL, run, "left");
    run("right");
    pthread_join(thread, NULL);
    testkin_begin("alone");
    pthread_create(&thread, NULL, help, NULL);
    pthread_join(thread, NULL);
    testkin_end(TESTKIN_PASSED);
}
"""


def build(project, source, *arguments, compiler="gcc"):
    project.copy("library.c")
    project.write("test.c", DECLARATIONS + source)
    project.cc(compiler, "test.c", "library.c", *arguments)


def record_functions(project, *command, status):
    return project.testkin("record", "--test-function", "test_*", "--", *command, status=status)


def symbols(project):
    return {name: profile.symbols() for name, profile in project.profiles().items()}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_cmocka_tests_get_their_own_profiles_and_outcomes(project, compiler, level):
    build(project, CMOCKA, level, "-lcmocka", compiler=compiler)
    record_functions(project, "./a.out", status=1)
    assert symbols(project) == {
        "test_sign": {"sign"},
        "test_fails": {"twice"},
        "test_copy": {"sign"},
        "test_fixture": {"opened", "thrice", "closed"},
        "test_skips": set(),
    }
    outcomes = project.tests()
    assert (outcomes.pop("test_fails"), outcomes.pop("test_skips")) == ("failed", "skipped")
    assert set(outcomes.values()) == {"passed"}
    assert project.tests("note")["test_fails"] == "0x4 != 0x5"
    assert set(*project.redundant().items()) == {"test_sign", "test_copy"}


@pytest.mark.parametrize("fork", ["yes", "no"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_check_tests_get_their_own_profiles_and_outcomes(project, level, fork):
    build(project, CHECK, level, *project.run("pkg-config", "--libs", "check").stdout.split())
    record_functions(project, "env", f"CK_FORK={fork}", "./a.out", status=1)
    assert project.tests() == {
        "test_sign": "passed",
        "test_fails": "failed",
        "test_loop[1]": "passed",
        "test_loop[2]": "passed",
    }
    assert symbols(project)["test_sign"] == {"opened", "sign", "closed"}
    profiles = project.profiles()
    assert [profiles[f"test_loop[{turn}]"].calls("thrice") for turn in (1, 2)] == [1, 2]
    assert set(project.tests("tags").values()) == {""}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("output", ["STDOUT", "TAP"])
def test_cmocka_is_recognised_and_keeps_its_history(project, compiler, level, output):
    source = CMOCKA.replace("setup(void", "before(void").replace(", setup,", ", before,")
    build(project, source, level, "-lcmocka", compiler=compiler)
    project.environment["CMOCKA_MESSAGE_OUTPUT"] = output
    record_functions(project, "./a.out", status=1)
    project.testkin("record", "--", "./a.out", status=1)
    passed = dict.fromkeys(["test_sign", "test_copy", "test_fixture"], "passed")
    assert project.tests() == {**passed, "test_fails": "failed", "its own name": "skipped"}
    assert set(project.tests("runs").values()) == {2}
    assert symbols(project)["test_fixture"] == {"opened", "thrice", "closed"}
    assert (project.tests("file")["test_sign"], project.tests("line")["test_sign"]) == ("test.c", 9)
    assert set(*project.redundant().items()) == {"test_sign", "test_copy"}
    assert "test_fails: failed" in project.testkin("run", status=1).stderr


def test_cmocka_tests_of_one_function_have_their_own_names(project):
    source = (
        CMOCKA[: CMOCKA.index("static")]
        + """
        static int all(void **state) { return !opened(); }
        static int broken(void **state) { return -1; }
        static void row(void **state) { twice(*(int *)*state); }
        int main(void) {
            const struct CMUnitTest tests[] = {{"one", row, NULL, NULL, &(int){1}},
                {"two", row, NULL, NULL, &(int){2}}, {"three", row, broken}};
            return cmocka_run_group_tests(tests, all, NULL);
        }"""
    )
    build(project, source, "-lcmocka")
    project.testkin("record", "--", "./a.out", status=1)
    assert project.tests() == {"one": "passed", "two": "passed", "three": "error"}
    assert project.profiles()["one"].symbols() == {"twice"}


@pytest.mark.parametrize("fork", ["yes", "no"])
def test_check_is_recognised(project, fork):
    source = CHECK.replace("setup", "before").replace("teardown", "after")
    build(project, source, "-O2", *project.run("pkg-config", "--libs", "check").stdout.split())
    project.testkin("record", "--", "env", f"CK_FORK={fork}", "./a.out", status=1)
    passed = dict.fromkeys(["test_sign", "test_loop[1]", "test_loop[2]"], "passed")
    assert project.tests() == {**passed, "test_fails": "failed"}
    assert symbols(project)["test_sign"] == {"opened", "sign", "closed"}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_unity_is_recognised_even_behind_make(project, compiler, level):
    project.write("unity.c", UNITY_RUNNER)
    build(project, UNITY_TESTS, "unity.c", level, compiler=compiler)
    project.write("Makefile", "test:\n\t./a.out\n")
    project.testkin("record", "--", "make", "test")
    assert project.tests() == {"signs": "passed", "signs_again": "passed", "doubles": "passed"}
    assert symbols(project)["doubles"] == {"opened", "twice", "closed"}
    assert set(*project.redundant().items()) == {"signs", "signs_again"}


def test_a_command_that_the_user_has_named_stays_one_test(project):
    build(project, CMOCKA, "-lcmocka")
    project.testkin("record", "--name=one", "--", "./a.out", status=1)
    project.record_each({"other": "./a.out"}, status=1)
    assert project.tests() == {"one": "failed", "other": "failed"}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_helpers_nest_and_code_between_tests_is_charged_to_none(project, compiler, level):
    build(project, OWN_RUNNER, level, compiler=compiler)
    assert "charged to none" in record_functions(project, "./a.out", status=0).stderr
    assert symbols(project) == {"test_first": {"sign", "thrice"}, "test_second": {"twice"}}
    assert project.profiles()["test_first"].calls("sign") == 1


def test_a_failure_that_names_no_test_leaves_every_outcome_unknown(project):
    build(project, OWN_RUNNER)
    done = record_functions(project, "env", "FAIL=1", "./a.out", status=1)
    assert "without saying in which test" in done.stderr
    outcomes = project.tests()
    assert outcomes.pop("env FAIL=1 ./a.out") == "error"
    assert set(outcomes.values()) == {"unknown"}


def test_a_crash_is_charged_to_the_test_in_flight(project):
    build(project, OWN_RUNNER)
    record_functions(project, "env", "CRASH=1", "./a.out", status=1)
    assert project.tests() == {"test_first": "unknown", "test_second": "crashed"}


def test_a_test_goes_on_while_it_runs_on_another_stack(project):
    build(project, COROUTINE)
    record_functions(project, "./a.out", status=0)
    assert symbols(project) == {"test_switches": {"sign", "twice", "thrice"}}


def test_code_under_test_may_be_named_like_a_test(project):
    project.write("bits.c", "int test_bit(int word) { return word & 1; }")
    build(
        project,
        "int test_bit(int); void test_a(void) { test_bit(1); } int main() { test_a(); }",
        "bits.c",
    )
    record_functions(project, "./a.out", status=0)
    assert symbols(project) == {"test_a": {"test_bit"}}


def test_an_interrupt_keeps_the_tests_that_had_finished(project):
    stop = 'if (unlink("once") == 0) { kill(getppid(), SIGINT); pause(); }'
    build(project, "#include <signal.h>\n#include <unistd.h>" + MARKED.replace("return 0;", stop))
    project.write("once", "")
    project.testkin("record", "--", "./a.out", status=-signal.SIGINT)
    assert list(project.tests().values()) == ["passed", "failed", "skipped"]
    project.testkin("record", "--resume", "--", "./a.out", status=1)
    assert "unended" in project.tests()


def test_listed_commands_prefix_their_tests(project):
    build(project, OWN_RUNNER)
    project.record_each({"a": "./a.out", "b": "./a.out"}, "--test-function", "test_?i*", "-j2")
    assert list(project.tests()) == ["a/test_first", "b/test_first"]


def test_a_glob_that_matches_nothing_is_an_error(project):
    build(project, OWN_RUNNER)
    message = project.refuses("record", "--test-function", "check_*", "--", "./a.out")
    assert "no function that matches" in message


def test_cpp_test_functions_match_by_their_plain_names(project):
    project.write(
        "all.cpp",
        "int work(int x) { return x > 1; }\nnamespace t { void test_a() { work(1); } }\n"
        "int main() { t::test_a(); }",
    )
    project.cc("g++", "all.cpp")
    project.testkin("record", "--test-function", "t::test_*", "--", "./a.out")
    assert symbols(project) == {"t::test_a": {"_Z4worki"}}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_header_marks_tests_and_outcomes(project, compiler):
    build(project, MARKED, "-O2", compiler=compiler)
    project.run("./a.out")
    project.testkin("record", "--", "./a.out", status=1)
    assert project.tests() == {
        "positive \t[1]": "passed",
        "same[1]": "failed",
        "same[2]": "skipped",
        "unended": "unknown",
    }
    profiles = project.profiles()
    assert profiles["positive \t[1]"].calls("sign") == 1
    assert [profiles[f"same[{turn}]"].calls("twice") for turn in (1, 2)] == [1, 2]


@pytest.mark.parametrize("language", ["-xc -std=c89", "-xc++"])
def test_the_header_needs_nothing_without_testkin(project, language):
    project.write("t", '#include <testkin.h>\nint main(void) { testkin_begin("a"); return 0; }\n')
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include"]
    project.run("gcc", *language.split(), *flags, "t")
    assert project.run("./a.out").stdout == ""


def test_overlapping_tests_are_partial_but_helper_threads_are_not(project):
    build(project, OVERLAPPING)
    project.testkin("record", "--", "./a.out")
    assert project.tests("tags") == {"left": "partial", "right": "partial", "alone": ""}
    assert set(project.tests().values()) == {"passed"}
    assert symbols(project)["alone"] == {"twice"}


def test_a_failure_outside_the_matching_tests_is_stored_and_shown(project):
    project.write("f.c", "void f(void) {}")
    lines = "t.c:1:test_a:PASS\\nt.c:2:other:FAIL: \\033[31mExpected 1\\033[0m" + "\\nmore" * 9
    main = f'int main(void) {{ test_a(); puts("{lines}"); return 1; }}'
    project.write("t_test.c", f"#include <stdio.h>\nvoid f(); void test_a() {{ f(); }} {main}")
    project.cc("gcc", "f.c", "t_test.c", "-o", "p")
    told = project.record_each({"all": "./p"}, "--test-function=test_*", status=1).stderr
    assert "    t.c:2:other:FAIL: Expected 1\n" in told
    assert project.tests() == {"all": "error", "all/test_a": "passed"}
    assert "other:FAIL: Expected 1" in project.testkin("failures").stdout


def test_a_command_that_failed_outside_its_tests_runs_them_again_by_their_names(project):
    project.write("f.c", "void f(void) {}")
    main = 'testkin_begin("a"); f(); testkin_end(TESTKIN_PASSED); return 1;'
    project.write("t_test.c", f"#include <testkin.h>\nvoid f(); int main(void) {{ {main} }}")
    project.cc("gcc", "f.c", "t_test.c", "-o", "p")
    project.testkin("record", "--", "./p", status=1)
    project.testkin("run", "--save", status=1)
    assert project.tests("runs") == {"./p": 2, "a": 2}
