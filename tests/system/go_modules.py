"""Small Go modules, recorded with the real toolchain."""

import textwrap

from edited import impact_of_edit
from runners import use_go


def source(text, *imports, package="app"):
    heading = "".join(f'; import "{own}"' for own in imports)
    return f"package {package}{heading}\n{textwrap.dedent(text).lstrip()}"


def write(project, application, tests, imports=(), test_imports=(), language="1.20", tool=None):
    """The code of each file starts on line 2."""
    use_go(project, tool)
    project.write("go.mod", f"module example.com/app\n\ngo {language}\n")
    project.write("app.go", source(application, *imports))
    project.write("app_test.go", source(tests, "testing", *test_imports))


def record(project, *arguments, options=(), status=0):
    command = ["go", "test", *arguments, "./..."]
    return project.testkin("record", "-j2", *options, "--", *command, status=status)


def short(name):
    return name.partition(":")[2].removeprefix("Test")


def column(project, name="outcome"):
    return {short(test): value for test, value in project.tests(name).items()}


def touched(project, old, new, file="app.go"):
    return set(map(short, impact_of_edit(project, file, old, new)))


def verdicts(project, *options):
    return {short(row["test"]): row for row in project.rows("verify", *options)}
