"""Crates are recorded through Cargo and nextest, verified, and selected from."""

import re
import shutil

import pytest

from edited import impact_of_edit
from project import ROOT
from runners import run_for, take_log, use_rust

LIBRARY = """//! ```
//! assert_eq!(shop::price(1), 3);
//! ```
pub const UNIT: u32 = unit();

pub const fn unit() -> u32 {
    3
}

pub fn price(count: u32) -> u32 {
    if count > 9 {
        return count * UNIT - 1;
    }
    count * UNIT
}

pub fn label(name: &str) -> String {
    assert!(!name.is_empty(), "no name");
    format!("<{name}>")
}

pub fn largest<T: PartialOrd + Copy>(items: &[T]) -> Option<T> {
    items.iter().copied().reduce(|best, own| if own > best { own } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;
    include!("../tests/common/note.rs");

    fn helper() -> u32 {
        price(4)
    }

    #[test]
    fn exact() {
        note("exact");
        assert_eq!(helper(), 12);
    }

    #[test]
    fn many() {
        note("many");
        assert_eq!(price(10), 29);
    }

    #[test]
    #[should_panic(expected = "no name")]
    fn refuses() {
        note("refuses");
        label("");
    }

    #[test]
    #[ignore]
    fn slow() {
        note("slow");
    }
}
"""
NOTE = """#[allow(dead_code)]
fn note(text: &str) {
    use std::io::Write;
    if let Ok(path) = std::env::var("RAN") {
        let file = std::fs::OpenOptions::new().append(true).create(true).open(path);
        file.unwrap().write_all(format!("{text}\\n").as_bytes()).unwrap();
    }
}
"""
OUTSIDE = """include!("common/note.rs");
#[test]
fn loose() {
    note("loose");
    assert!(shop::price(4) > 0);
}
#[test]
fn größe() {
    note("größe");
    assert_eq!(shop::largest(&[1, 2]), Some(2));
}
mod tests {
    #[test]
    fn exact() {
        super::note("namesake");
        assert_eq!(shop::label("a"), "<a>");
    }
    #[test]
    fn exact_and_more() {
        super::note("r#longer");
        std::fs::read("Cargo.toml").unwrap();
        std::env::var("CARGO_PKG_NAME").unwrap();
        shop::label("b");
    }
}
"""
TOOL_TESTS = """#[test]
fn prints() {
    let done = std::process::Command::new(env!("CARGO_BIN_EXE_till")).output().unwrap();
    assert_eq!(done.stdout, b"6\\n");
}
#[test]
fn fails() {
    assert_eq!(shop::price(2), 7);
}
"""
OUTCOMES = {
    "shop tests::exact": "passed",
    "shop tests::many": "passed",
    "shop tests::refuses": "passed",
    "shop tests::slow": "skipped",
    "shop::outside loose": "passed",
    "shop::outside größe": "passed",
    "shop::outside tests::exact": "passed",
    "shop::outside tests::exact_and_more": "passed",
}
COMMANDS = {"cargo": ["cargo", "test"], "nextest": ["cargo", "nextest", "run"]}


def manifest(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


@pytest.fixture
def shop(project):
    use_rust(project)
    project.write("Cargo.toml", manifest("shop"))
    project.write("src/lib.rs", LIBRARY)
    project.write("tests/common/note.rs", NOTE)
    project.write("tests/outside.rs", OUTSIDE)
    return project


def record(project, runner, *arguments, status=0):
    if runner == "nextest" and not shutil.which("cargo-nextest", path=project.environment["PATH"]):
        pytest.skip("scripts/install-test-tools has not installed nextest")
    return project.testkin("record", "-j2", "--", *COMMANDS[runner], *arguments, status=status)


@pytest.mark.parametrize("runner", COMMANDS)
def test_round_trip_has_the_runners_tests_and_runs_exactly_the_chosen(shop, runner):
    record(shop, runner)
    doctests = {"shop doctests": "passed"} if runner == "cargo" else {}
    assert shop.tests() == {**OUTCOMES, **doctests}
    shop.environment["RAN"] = str(shop.folder / "ran")
    shop.run(*COMMANDS[runner])
    assert len(take_log(shop)) == list(OUTCOMES.values()).count("passed")

    impact_of_edit(shop, "src/lib.rs", "<{name}>", "[{name}]")
    selection = shop.testkin("impact", "--diff=change", "--for", runner)
    wanted = ["namesake", "r#longer", "refuses"]
    shop.testkin("run", "--diff=change")
    assert take_log(shop) == wanted
    new = '#[test]\nfn loose_too() { note("new"); }\n'
    shop.write("tests/outside.rs", OUTSIDE + new)
    shop.write(
        "tests/new.rs", 'include!("common/note.rs");\n#[test]\nfn loose() { note("file"); }\n'
    )
    shop.write("FILE", selection.stdout)
    done = shop.run("sh", "-c", re.search(r"run: (.*)\n\Z", selection.stderr)[1])
    assert take_log(shop) == sorted([*wanted, "new", "file"])
    assert ("Doc-tests shop" in done.stderr) == (runner == "cargo")


@pytest.mark.parametrize("runner", COMMANDS)
def test_filters_hold_for_the_recording_and_the_selection(shop, runner):
    record(shop, runner, "--tests", "exact", "--", "--skip", "more")
    assert set(shop.tests()) - {"shop tests::slow"} == {
        "shop tests::exact",
        "shop::outside tests::exact",
    }
    shop.environment["RAN"] = str(shop.folder / "ran")
    impact_of_edit(shop, "src/lib.rs", "<{name}>", "[{name}]")
    run_for(shop, runner, "impact", "--diff=change")
    assert take_log(shop) == ["namesake"]


def test_users_own_build_stays_fresh(shop):
    shop.run("cargo", "test", "--no-run")
    record(shop, "cargo", "--tests")
    assert "Compiling" not in shop.run("cargo", "test", "--no-run").stderr


def test_unit_and_integration_tests_share_features_and_test_code_gives_none(shop):
    record(shop, "cargo", "--tests")
    profiles = shop.profiles()
    assert (
        profiles["shop tests::exact"].kinds["block"]
        == profiles["shop::outside loose"].kinds["block"]
    )
    assert profiles["shop tests::exact"].kinds["value"]
    row = next(own for own in shop.rows("tests") if own["test"] == "shop tests::many")
    assert (row["file"], row["line"], row["last_line"]) == ("src/lib.rs", 42, 45)
    assert shop.redundant()["shop::outside loose"] == "shop tests::exact"
    assert "shop tests::exact" not in shop.redundant()
    statuses = shop.statuses()
    assert statuses[12, "a subtraction becomes an addition"] == "killed by a check"
    assert not [words for _, words in statuses if re.search("panic|drop_in_place|pointer", words)]
    assert max(line for line, _ in statuses) < 26


def test_only_a_test_with_the_same_code_is_a_copy(shop):
    texts = {"bug_1": "a", "bug_2": "a", "bug_3": "b"}
    test = '#[test]\nfn NAME() {\n assert_eq!(shop::price("TEXT".len() as u32), 3);\n}\n'
    tests = [test.replace("NAME", name).replace("TEXT", own) for name, own in texts.items()]
    shop.write("tests/outside.rs", "".join(tests))
    record(shop, "cargo", "--test=outside")
    assert shop.redundant() == {"shop::outside bug_2": "shop::outside bug_1"}


def test_edit_reaches_the_tests_of_its_function_and_a_constant_all(shop):
    record(shop, "cargo")
    always = {"shop doctests", "shop tests::slow"}
    prices = {"shop tests::exact", "shop tests::many", "shop::outside loose"}
    units = {own for own in OUTCOMES if own.startswith("shop tests")}
    for file, old, new, tests in [
        ("src/lib.rs", "count > 9", "count > 8", prices),
        ("src/lib.rs", "own > best", "own < best", {"shop::outside größe"}),
        ("src/lib.rs", "    3\n", "    4\n", set(OUTCOMES)),
        ("src/lib.rs", "price(4)", "price(5)", units),
        ("tests/outside.rs", "price(4) > 0", "price(4) > 1", {"shop::outside loose"}),
    ]:
        found = set(impact_of_edit(shop, file, old, new))
        assert always | tests <= found, old
        assert found == always | tests or file.startswith("tests"), old


@pytest.mark.parametrize("profile", [[], ["--release"]])
def test_workspace_with_a_program_a_build_script_and_its_own_harness(shop, profile):
    members = '[workspace]\nmembers = ["till"]\n[profile.release]\nlto = true\n'
    shop.write("Cargo.toml", manifest("shop", members))
    more = '[dependencies]\nshop = { path = ".." }\n[[test]]\nname = "plain"\nharness = false\n'
    shop.write("till/Cargo.toml", manifest("till", more))
    shop.write("till/build.rs", 'fn main() { println!("cargo:rustc-env=COUNT=2"); }')
    main = 'fn main() { println!("{}", shop::price(env!("COUNT").parse().unwrap())); }'
    shop.write("till/src/main.rs", main)
    shop.write("till/tests/tool.rs", TOOL_TESTS)
    shop.write(
        "till/tests/plain.rs",
        'fn main() { shop::label("c"); assert_eq!(std::env::args().len(), 1); }',
    )
    record(shop, "cargo", "--workspace", "--tests", *profile, status=1)
    more = {"till::tool prints": "passed", "till::tool fails": "failed", "till::plain": "passed"}
    assert shop.tests() == {**OUTCOMES, **more}
    assert "till::tool prints" in impact_of_edit(shop, "src/lib.rs", "count > 9", "count > 1")


def test_crate_that_does_not_compile_is_refused_with_the_compilers_words(shop):
    shop.write("src/lib.rs", "pub fn broken() -> u32 { missing }")
    assert "missing" in shop.refuses("record", "--", "cargo", "test")


def test_example_has_a_test_that_checks_less_than_another(shop):
    shutil.rmtree(shop.folder / "tests")
    shutil.copytree(ROOT / "examples" / "versions", shop.folder, dirs_exist_ok=True)
    record(shop, "cargo")
    assert (
        shop.redundant()["versions::parsing accepts_a_version"]
        == "versions tests::parses_three_parts"
    )
    assert "versions tests::takes_the_same_version" not in shop.redundant()
