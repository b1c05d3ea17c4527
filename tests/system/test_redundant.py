

def test_a_large_share_of_flags_gets_a_warning(project):
    project.load("".join(f"t{n}\tb\nt{n}\tvalue\tb/{n}\n" for n in range(60)))
    assert "start with --threshold 0" in project.testkin("redundant").stderr
    assert "a third" not in project.testkin("redundant", "--threshold", "0").stderr
