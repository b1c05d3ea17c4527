"""The manual says what the product does: its quick starts run, and its references hold."""

import re
import shutil
from pathlib import Path

import pytest

from java import fetch
from project import ROOT, TESTKIN
from runners import use_python

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
QUICK_STARTS = {
    "c": "cmake",
    "go": "go",
    "java": "mvn",
    "javascript": "npm",
    "python": "pytest",
    "rust": "cargo",
}
# Times differ from run to run, and the numbers of mutants from compiler to compiler.
UNSTEADY = re.compile(r"kills \d+/\d+|in [\d.]+s")
MARK = "-- the next command --"


def is_shown(expected, output):
    """A line of three dots stands for any lines."""
    lines = UNSTEADY.sub("", expected).splitlines()
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in lines)
    return re.fullmatch(pattern, UNSTEADY.sub("", re.sub(r"\x1b\[\d*m", "", output)))


@pytest.mark.parametrize("language", QUICK_STARTS)
def test_a_quick_start_prints_what_its_page_shows(project, language):
    page = (ROOT / "docs" / f"{language}.md").read_text()
    use_python(project)
    tools = [ROOT / "build-tools" / own / "bin" for own in ("go", "rust", "node-new")]
    path = ":".join(map(str, [Path(TESTKIN).parent, project.environment["PATH"], *tools]))
    if not shutil.which(QUICK_STARTS[language], path=path):
        pytest.skip(f"there is no {QUICK_STARTS[language]}")
    project.environment["PATH"] = path
    example = ROOT / re.search(r"`(examples/\w+)`", page)[1]
    shutil.copytree(example, project.folder, dirs_exist_ok=True)
    if language == "java":
        fetch((example / "pom.xml").read_text(), "test")
    project.run("git", "init", "--quiet")
    project.commit()

    shown = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", shown, re.M)
    script = f"\necho '{MARK}'\n".join(f"{{ {command}; }} 2>&1" for command, _ in steps)
    outputs = project.run("bash", "-eo", "pipefail", "-c", script).stdout.split(f"{MARK}\n")
    assert len(steps) == len(outputs) > 1
    for (command, expected), output in zip(steps, outputs, strict=True):
        assert is_shown(expected, output), f"{command}\n{output}"


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def test_every_link_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert {readme, *(target for target, _ in links(readme))} >= set(PAGES)


def test_every_command_line_has_only_real_options(project):
    text = "\n".join(page.read_text() for page in PAGES)
    lines = re.findall(r"(?:^ *|`|\$ )testkin ([a-z]+)( [^`|#;\n]*)", text, re.M)
    used = {
        (command, option)
        for command, rest in lines
        for option in re.findall(r" (--[a-z-]+)", rest.partition(" -- ")[0])
    }
    assert len(used) > 30
    helps = {command: project.testkin(command, "--help").stdout for command, _ in used}
    assert [own for own in used if not re.search(rf"{own[1]}[ =\]]", helps[own[0]])] == []


# What a command needs beyond the words that the page gives. The last two need Java.
OPERANDS = {
    "compare": "charges_something charges_by_weight",
    "novelty": "*something",
    "impact": "--since=HEAD",
    "impact --changes": "--since=HEAD",
    "select": "--adequate",
    "groups --shards": "2",
    "evaluate": "--faults=faults.tsv",
    "evaluate --order": "--faults=faults.tsv",
    "learn": "--faults=faults.tsv --dry-run",
    "distances": "--metric=block",
    "inspect": "/bin/true",
    "explore": None,
    "explore --arcs": None,
}


def test_the_columns_are_those_that_the_commands_print(project):
    use_python(project)
    shutil.copytree(ROOT / "examples" / "shipping", project.folder, dirs_exist_ok=True)
    project.write("faults.tsv", "test_shipping.py::test_charges_by_weight\tfault\n")
    project.run("git", "init", "--quiet")
    project.commit()
    project.testkin("record", "--", "pytest")
    project.load_facts("endpoint('test_shipping.py::test_charges_by_weight', b, 'GET', '/').\n")
    page = (ROOT / "docs" / "columns.md").read_text()
    rows = re.findall(r"^\| (`.*`) \| `([^`]*)`", page, re.M)
    assert len(rows) > 20
    for commands, columns in rows:
        for command in re.findall("`(.*?)`", commands):
            if (operands := OPERANDS.get(command, "")) is not None:
                table = project.testkin(*f"{command} {operands} --format=tsv".split()).stdout
                header = table.partition("\n")[0].removesuffix("\tblock")
                assert header.split("\t") == columns.split(), command
