import pytest

from project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def echo(project):
    """A project with ./echo, which hands its arguments to a small library."""
    project.copy("library.c", "test_echo.c")
    project.cc("gcc", "library.c", "test_echo.c", "-o", "echo")
    return project
