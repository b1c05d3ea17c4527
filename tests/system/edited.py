"""A recorded program whose source is then edited."""

import difflib

from runners import chosen


def diff_of(name, before, after, context=3):
    sides = (text.splitlines(keepends=True) for text in (before, after))
    return "".join(difflib.unified_diff(*sides, f"a/{name}", f"b/{name}", n=context))


def impact_of_edit(project, file, old, new):
    """The tests that `impact` lists for it. The file stays as it is."""
    before = (project.folder / file).read_text()
    assert old in before
    project.write("change", diff_of(file, before, before.replace(old, new)))
    return chosen(project, "impact", "--diff=change")


class Edited:
    """Each test is a C expression that must hold. `files` give features; test_main does not."""

    def __init__(self, project, files, declarations, tests, *compiler):
        self.project = project
        self.files = files
        self.tests = list(tests)
        self.compiler = compiler or ("gcc",)
        ending = "cpp" if "++" in self.compiler[0] else "c"
        cases = "".join(f"case {n}: return !({each});\n" for n, each in enumerate(tests.values()))
        main = f"int main(int n, char **w) {{ switch (w[n - 1][0] - 'a') {{\n{cases}}} }}\n"
        for name, text in {**files, f"test_main.{ending}": f"{declarations}\n{main}"}.items():
            project.write(name, text)
        self.sources = [name for name in (*files, f"test_main.{ending}") if name.endswith(ending)]
        project.cc(*self.compiler, "-w", *self.sources, "-o", "p")
        project.record_each({name: f"./p {chr(97 + n)}" for n, name in enumerate(tests)})

    def write_diff(self, name, old, new):
        assert self.files[name].count(old) == 1
        after = self.files[name].replace(old, new)
        self.project.write("change.diff", diff_of(name, self.files[name], after))
        return after

    def failures(self, name, text):
        self.project.write(name, text)
        self.project.run(*self.compiler, "-w", *self.sources, "-o", "edited")
        self.project.write(name, self.files[name])
        script = "".join(
            f"timeout 5 ./edited {chr(97 + n)} || echo {name}\n"
            for n, name in enumerate(self.tests)
        )
        return set(self.project.run("sh", "-c", script).stdout.split())

    def impact(self, name, old, new, breaks=True):
        """The tests that are listed, among which must be all that really fail."""
        failing = self.failures(name, self.write_diff(name, old, new))
        listed = {row["test"] for row in self.project.rows("impact", "--diff=change.diff")}
        assert bool(failing) == breaks
        assert failing <= listed
        return listed
