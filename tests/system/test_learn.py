"""Fitting weights to faults, on suites where the right answer is planted."""

import json
import random

import pytest

FAMILIES = 40
MEMBERS = 4


def plant(project, profile_of, faults_of):
    """Families of tests, which share an arc that no other family has."""
    profiles, faults = [], []
    for family in range(FAMILIES):
        for member in range(MEMBERS):
            name = f"t{family}.{member}"
            profiles.append(f"{name}\tarc\tin>f{family}\n{name}\tin f{family}\n")
            profiles += [f"{name}\t{line}\n" for line in profile_of(family, member)]
            faults += [f"{name}\t{fault}\n" for fault in faults_of(family, member)]
    project.load("".join(profiles))
    project.write("faults", "".join(faults))


def noisy_values(family, member):
    """So many that no two tests are within the default threshold, or any that is tried."""
    return ["value\t" + " ".join(f"c{family}.{member}/{value}" for value in range(200))]


def own_family(family, _):
    return [f"fault{family}"]


def learn(project, *options):
    done = project.testkin("learn", "--faults", "faults", "--format=json", *options)
    return {row["settings"]: row for row in json.loads(done.stdout)}, done.stderr


def settings_of(project):
    return json.loads((project.folder / "testkin.json").read_text())


def test_it_learns_to_ignore_noise_and_every_command_follows(project):
    plant(project, noisy_values, own_family)
    project.write("testkin.json", '{"tags": {"größe": ["t1.*"]}, "cluster": {"threshold": 0.3}}')
    assert project.redundant() == {}
    rows, notices = learn(project)
    assert "are saved in testkin.json" in notices
    repeats = FAMILIES * (MEMBERS - 1)
    assert [rows[name]["flagged"] for name in rows] == [0, repeats, repeats]

    saved = settings_of(project)
    assert saved["containment"]["weights"]["values"] == 0
    assert (saved["tags"], saved["cluster"]) == ({"größe": ["t1.*"]}, {"threshold": 0.3})
    assert len(project.redundant()) == repeats
    assert learn(project)[0] == rows
    assert settings_of(project) == saved


def test_it_learns_to_be_stricter(project):
    """Two members of each family differ from the others by one value, and reveal another fault."""
    plant(
        project,
        lambda family, member: [f"value\tc{family}/{member % 2}"],
        lambda family, member: [f"fault{family}.{member % 2}"],
    )
    rows, _ = learn(project)
    assert rows["defaults"]["faults_lost"] == FAMILIES
    assert (rows["fitted"]["faults_lost"], rows["fitted"]["flagged"]) == (0, 2 * FAMILIES)
    assert settings_of(project)["containment"]["threshold"] == 0


def test_it_learns_the_weights_of_the_metrics(project):
    """Only the pairs tell the families apart, and the blocks are noise."""
    generator = random.Random(3)
    names = [(family, f"t{family}.{each}") for family in range(FAMILIES) for each in range(MEMBERS)]
    project.load(
        "".join(
            f"{name}\t{' '.join(map(str, generator.sample(range(9), 4)))}\n"
            f"{name}\tdef-use\ta b c d e f g own{family}\n"
            for family, name in names
        )
    )
    project.write("faults", "".join(f"{name}\tfault{family}\n" for family, name in names))
    rows, _ = learn(project, "--method", "cluster")
    weights = settings_of(project)["cluster"]["weights"]
    assert (weights["block"], weights["data"], weights["def-use"]) == (0, 0, 1)
    scored = project.rows("evaluate", "--faults", "faults", "--method", "cluster")[0]
    assert (scored["method"], scored["false_positives"]) == ("cluster", 0)
    assert scored["flagged"] == rows["fitted"]["flagged"] == FAMILIES * (MEMBERS - 1)


@pytest.mark.parametrize("seed", range(4))
def test_a_fit_to_chance_is_not_saved(project, seed):
    """A third of the tests have a fault that nothing in their profiles betrays."""
    generator = random.Random(seed)

    def some(kind):
        return f"{kind}\t" + " ".join(f"c/{number}" for number in generator.sample(range(30), 12))

    def faults(family, member):
        return [f"fault{family}", *[f"odd{member}"] * (generator.random() < 0.4)]

    plant(project, lambda *_: [some("near"), some("value"), some("def-use")], faults)
    rows, notices = learn(project)
    assert rows["fitted"]["gain"] > max(rows["defaults"]["gain"], rows["cross-validated"]["gain"])
    assert "keeping the defaults" in notices
    assert not (project.folder / "testkin.json").exists()


def test_defaults_that_are_right_stay_and_the_file_is_untouched(project):
    plant(project, lambda *_: ["value\tc/1"], own_family)
    path = project.write("testkin.json", '{ "containment" : {"threshold": 2} }')
    notices = learn(project)[1]
    assert "does no better" in notices
    assert "its own settings" in notices
    assert path.read_text() == '{ "containment" : {"threshold": 2} }'


def test_a_few_faults_teach_nothing(project):
    plant(project, noisy_values, lambda family, _: [f"fault{family}"] * (family < 3))
    rows, notices = learn(project)
    assert rows["fitted"]["flagged"] == 0
    assert "too few" in notices
    assert not (project.folder / "testkin.json").exists()


def test_where_it_saves(project):
    plant(project, noisy_values, own_family)
    assert "would be saved" in learn(project, "--dry-run")[1]
    assert not (project.folder / "testkin.json").exists()
    learn(project, "--settings", "new.json")
    (project.folder / "testkin.json").symlink_to("new.json")
    project.write("new.json", "")
    learn(project)
    assert (project.folder / "testkin.json").is_symlink()
    assert "containment" in settings_of(project)
    failed = project.testkin("learn", "--faults", "faults", "--settings", "no/such.json", status=2)
    assert "no/such.json" in failed.stderr
