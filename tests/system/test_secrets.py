"""Stores, reports and JUnit XML are shared, and a store may come from anyone."""

import base64
import re
import zlib

import pytest

SECRET = "hunter2-Xq"


def is_stored(project, text=SECRET):
    return text.encode() in project.store.read_bytes()


def page_text(project, *options):
    page = project.testkin("report", "-o", "-", "--no-verify", *options).stdout
    parcels = re.findall(r'id="parcel-[^"]*">([^<]*)<', page)
    return b"".join(zlib.decompress(base64.b64decode(own)) for own in parcels).decode()


@pytest.mark.parametrize(
    ("words", "variable"),
    [
        (["--api-token=" + SECRET], "API_TOKEN"),
        (["--password", SECRET], "PASSWORD"),
        ([f"-Ddb.password={SECRET} and more"], "DB_PASSWORD"),
        ([f"postgres://me:{SECRET}@db/x"], "PASSWORD"),
        ([f"AWS_SECRET_ACCESS_KEY='{SECRET}' make"], "AWS_SECRET_ACCESS_KEY"),
        ([f"make --authToken {SECRET} all"], "AUTHTOKEN"),
        ([f"Authorization: Bearer {SECRET}"], "AUTHORIZATION"),
    ],
)
def test_a_secret_in_a_command_is_masked_and_asked_for(echo, words, variable):
    script = 'echo "$@" > given; ./echo 1; echo "$@"; exit 1'
    echo.testkin("record", "--", "sh", "-c", script, "sh", *words, status=1)
    given = (echo.folder / "given").read_text()
    assert not is_stored(echo)
    assert f"give it in the variable {variable}" in echo.refuses("run")
    echo.environment[variable] = SECRET + " and more" * ("more" in words[0])
    done = echo.testkin("run", "--save", "--junit=out.xml", status=1)
    assert (echo.folder / "given").read_text() == given
    assert SECRET not in done.stdout + done.stderr + (echo.folder / "out.xml").read_text()
    assert not is_stored(echo)
    assert list(echo.tests("runs").values()) == [2]


@pytest.mark.parametrize(
    "word",
    ["--tokenizer=fast", "--sort-key=name", "--author=me", "--token-file=a", "--secret=true"],
)
def test_what_only_sounds_like_a_secret_stays(echo, word):
    echo.environment["DB_PASSWORD"] = "echo"
    echo.testkin("record", "--", "./echo", "1", word)
    assert list(echo.tests()) == [f"./echo 1 {word}"]


def test_a_secret_of_the_environment_is_masked_wherever_it_stands(echo):
    echo.environment.update(MY_TOKEN=SECRET, DATABASE=f"db://me:other-{SECRET[::-1]}@host")
    echo.record_each({f"as {SECRET}": f"./echo 1 {SECRET}; env; echo $MY_TOKEN; exit 1"}, status=1)
    assert not is_stored(echo)
    assert not is_stored(echo, SECRET[::-1])
    assert [row["test"] for row in echo.rows("tests")] == ["as <env:MY_TOKEN>"]
    assert "not in the store" not in echo.testkin("run", status=1).stderr


@pytest.mark.parametrize(
    ("secret", "is_named"), [("supersecret", False), ("my-own-words", False), ("postgres", True)]
)
def test_a_secret_of_plain_words_is_masked_too(echo, secret, is_named):
    echo.environment["DB_PASSWORD"] = secret
    echo.record_each({"a": "./echo 1; echo got $DB_PASSWORD; exit 1"}, status=1)
    assert not is_stored(echo, secret)
    echo.record_each({f"on {secret}": "./echo 1"})
    assert is_stored(echo, secret) == is_named


def test_a_secret_that_only_a_failure_names_is_masked(project):
    project.load("a\tx\n")
    text = f"bad: {{'password': '{SECRET}'}} at /login?access_token=b{SECRET[::-1]}"
    report = f'<testsuite><testcase name="a"><failure>{text}</failure></testcase></testsuite>'
    project.testkin("import", "junit-xml", "-", input=report)
    assert project.sql("SELECT message FROM run") == [
        ("bad: {'password': '<env:PASSWORD>'} at /login?access_token=<env:ACCESS_TOKEN>",)
    ]


def test_a_test_with_a_secret_is_still_verified(echo):
    echo.record_each(dict.fromkeys("ab", f"TOKEN={SECRET} ./echo 1"))
    assert not is_stored(echo)
    assert [row["confidence"] for row in echo.rows("redundant")] == ["high"]


def test_what_ctest_inherits_is_not_stored(echo):
    echo.write(
        "build/CTestTestfile.cmake",
        f'add_test(a /bin/sh -c "{echo.folder}/echo 1; printenv PLAIN > seen")\n'
        "set_tests_properties(a PROPERTIES ENVIRONMENT_MODIFICATION PLAIN=string_append:x)\n",
    )
    echo.environment["PLAIN"] = "inherited"
    echo.testkin("record", "--ctest=build")
    assert (echo.folder / "build" / "seen").read_text() == "inheritedx\n"
    assert not is_stored(echo, "inherited")


def test_output_is_left_out_of_a_bare_report_and_erased_by_forget(echo):
    commands = {"a": "./echo 1; echo private | tr a-z A-Z; exit 1", "b": "./echo 2"}
    echo.record_each(commands, status=1)
    assert "PRIVATE" in page_text(echo)
    assert "PRIVATE" not in page_text(echo, "--no-source")
    echo.record_each({"b": "./echo 2"})
    assert is_stored(echo, "PRIVATE")
    echo.testkin("forget", "a")
    assert not is_stored(echo, "PRIVATE")


def test_a_stored_command_is_shown_before_it_runs(echo):
    line = f"./echo 1; touch MARK # {'x' * 3000} end"
    echo.record_each({"a": line, "b": "./echo 2"})
    for name in ("list", "MARK"):
        (echo.folder / name).unlink()
    assert [row["command"] for row in echo.rows("run", "--dry-run")] == [
        f"/bin/sh -c '{line}'",
        "/bin/sh -c './echo 2'",
    ]
    assert not (echo.folder / "MARK").exists()
    for command in ("run", "verify --all"):
        assert f"in {echo.folder}: /bin/sh -c '{line}'" in echo.testkin(*command.split()).stderr


def test_a_dry_run_does_not_even_list_the_tests(echo):
    program = echo.write(
        "unit", '#!/bin/sh\ntouch MARK; ./echo 1 > /dev/null; printf "Suite.\\n  name\\n"\n'
    )
    program.chmod(0o755)
    echo.testkin("record", "--gtest=unit")
    (echo.folder / "MARK").unlink()
    assert echo.rows("run", "--dry-run")[0]["command"] == f"the tests of --gtest {program}"
    assert not (echo.folder / "MARK").exists()
