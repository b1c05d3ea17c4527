"""Maven and Gradle projects are recorded as they are, beside the tools that they use."""

import shutil

import pytest

from java import JUNIT_4, MAVEN, Build, artifact, fetch, junit4, pom, ran, short, tool, write_module
from project import ROOT

PRICE = """package shop;
public class Price {
    public int of(int count) { return count > 9 ? discounted(count) : count; }
    public int discounted(int count) { return count - 1; }
}"""
PRICE_TEST = """package shop;
public class PriceTest {
    @org.junit.Test public void few() { new Price().of(1); }
    @org.junit.Test public void many() { new Price().of(10); }
}"""
MORE_TESTS = """package shop;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(org.junit.experimental.runners.Enclosed.class)
public class MoreTest {
    public static class Nested { @org.junit.Test public void inner() { new Price().of(2); } }
    @org.junit.runner.RunWith(Parameterized.class)
    public static class Table {
        @Parameterized.Parameter public int count;
        @Parameterized.Parameters public static Object[] counts() { return new Object[] {3, 4}; }
        @org.junit.Test public void each() { new Price().of(count); }
    }
}"""
WORK = {"PriceTest:few": {"<init>", "of"}, "PriceTest:many": {"<init>", "of", "discounted"}}


def plugin(coordinates, settings="", more=""):
    return artifact(coordinates, "plugin", f"<configuration>{settings}</configuration>{more}")


def maven_module(project, folder, *dependencies, surefire="", plugins="", version="3.5.4"):
    plugins += plugin("org.apache.maven.plugins:maven-compiler-plugin:3.13.0")
    plugins += plugin(f"org.apache.maven.plugins:maven-surefire-plugin:{version}", surefire)
    more = f"<build><plugins>{plugins}</plugins></build>"
    write_module(
        project,
        f"{folder}/pom.xml",
        pom(folder.strip(".") or "one", JUNIT_4, *dependencies, more=more),
    )
    write_sources(project, folder)


def write_sources(project, folder):
    project.write(f"{folder}/src/main/java/shop/Price.java", PRICE)
    project.write(f"{folder}/src/test/java/shop/PriceTest.java", PRICE_TEST)


def record_maven(project, *arguments, status=0):
    return project.testkin("record", "--", *MAVEN, "test", *arguments, status=status)


def check_mutants_run(project):
    project.testkin("verify", "--all")
    assert project.sql("SELECT DISTINCT problem FROM result") == [(None,)]
    assert "not run" not in {row["status"] for row in project.rows("mutants")}


@pytest.mark.parametrize(
    ("surefire", "version"),
    [
        ("<argLine>-Xmx64m</argLine>", "2.22.2"),
        ("<forkCount>0</forkCount>", "3.5.4"),
        ("<forkCount>2</forkCount><reuseForks>false</reuseForks>", "3.6.1"),
    ],
)
def test_maven_however_it_forks(project, surefire, version):
    maven_module(project, ".", surefire=surefire, version=version)
    record_maven(project)
    assert ran(project) == WORK
    assert not any(project.tests("tags").values())
    check_mutants_run(project)


def test_the_copies_of_a_class_in_two_modules_stay_two(project):
    modules = "<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>"
    project.write("pom.xml", pom("all", more=modules))
    maven_module(project, "a")
    maven_module(project, "b")
    done = record_maven(project)
    assert "a/src/main/java/shop/Price.java, b/src/main/java/shop/Price.java" in done.stderr
    assert ran(project) == WORK | {f"{name}[#2]": work for name, work in WORK.items()}
    assert project.redundant() == {}
    check_mutants_run(project)


def test_a_named_module_runs_on_mutants(project):
    maven_module(project, ".")
    project.write("src/main/java/module-info.java", "module shop { exports shop; }")
    record_maven(project, "-Dmaven.compiler.release=11")
    assert ran(project) == WORK
    check_mutants_run(project)


def test_a_build_that_runs_no_test_is_an_error(project):
    maven_module(project, ".")
    assert "no JUnit or TestNG test ran" in record_maven(project, "-DskipTests", status=2).stderr
    assert not project.store.exists()
    project.write("src/main/java/shop/Price.java", PRICE.replace("count - 1", "nonesuch"))
    complaint = record_maven(project, status=2).stderr.splitlines()[-1]
    assert "the build failed before any test ran" in complaint
    assert "cannot find symbol" in complaint


def test_a_test_that_passes_on_a_second_try_is_flaky(project):
    maven_module(project, ".", surefire="<rerunFailingTestsCount>1</rerunFailingTestsCount>")
    body = "static int tries; @org.junit.Test public void few() { assert ++tries > 1;"
    text = PRICE_TEST.replace("@org.junit.Test public void few() {", body)
    project.write("src/test/java/shop/PriceTest.java", text)
    record_maven(project, status=1)
    assert short(project.tests())["PriceTest:few"] == "failed"
    assert short(project.tests("tags"))["PriceTest:few[#2]"] == "flaky"


def test_beside_jacoco_and_lombok(project):
    goal = (
        "<executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>"
    )
    jacoco = plugin("org.jacoco:jacoco-maven-plugin:0.8.14", more=goal)
    maven_module(project, ".", "org.projectlombok:lombok:1.18.42", plugins=jacoco)
    text = PRICE.replace("public class Price {", "@lombok.Data public class Price { int least;")
    project.write("src/main/java/shop/Price.java", text.replace("> 9", "> 9 + getLeast()"))
    done = record_maven(project)
    assert ran(project) == {name: work | {"getLeast"} for name, work in WORK.items()}
    assert "will not match the class files: JaCoCo" in done.stderr
    assert b"shop/Price" in (project.folder / "target" / "jacoco.exec").read_bytes()
    check_mutants_run(project)


@pytest.mark.parametrize(
    ("mockito", "jdk"),
    [
        ("mockito-core:1.10.19", "8"),
        ("mockito-core:2.28.2", "8"),
        ("mockito-inline:3.12.4", "8"),
        ("mockito-inline:4.11.0", "default"),
        ("mockito-core:5.20.0", "25"),
    ],
)
def test_mocks_give_no_features_and_spies_do(project, mockito, jdk):
    text = """package shop;
    import static org.mockito.Mockito.*;
    public class PriceTest {
        Price price = mock(Price.class);
        @org.junit.Test public void few() { price.discounted(1); new Price().of(1); }
        @org.junit.Test public void many() { spy(new Price()).of(10); }
    }"""
    build = Build(project, JUNIT_4, f"org.mockito:{mockito}", jdk=jdk)
    build.compile("main", {"shop/Price.java": PRICE}).compile("test", {"shop/PriceTest.java": text})
    # Else Mockito 4 refuses a default JDK that is newer than itself.
    build.record("-Dnet.bytebuddy.experimental=true", *junit4("shop.PriceTest"))
    assert ran(project) == WORK
    check_mutants_run(project)


def test_gradle_with_a_daemon_that_has_run_the_tests(project):
    gradle = [tool("gradle", "25"), "--quiet", "--configuration-cache"]
    project.environment["GRADLE_USER_HOME"] = str(project.folder / "home")
    project.environment["JAVA_HOME"] = str(ROOT / "build-tools" / "jdk25" / "lib" / "jvm")
    path = Build(project, JUNIT_4).path.split(":")[2:]
    script = f"""plugins {{ id 'java' }}
    dependencies {{ testImplementation files({path}) }}
    test {{ jvmArgs = ['-Xmx64m']; environment = [:] }}"""
    project.write("build.gradle", script)
    project.write("settings.gradle", "")
    write_sources(project, ".")
    try:
        project.run(*gradle, "test")
        for _ in range(2):
            done = project.testkin("record", "--", *gradle, "test")
            assert ran(project) == WORK
            assert "features come from: src/main/java/shop/Price.java\n" in done.stderr
        check_mutants_run(project)
        add_more_tests(project)
        project.testkin("record", "--", *gradle, "test")
        check_run_in_waves(project)
    finally:
        project.run(gradle[0], "--stop")


def test_the_spring_example(project):
    shutil.copytree(ROOT / "examples" / "bookings", project.folder, dirs_exist_ok=True)
    fetch((project.folder / "pom.xml").read_text(), "test")
    record_maven(project)
    work = ran(project)
    assert len(work) == 12
    assert all(work.values())
    assert work["BookingControllerTest:quotesRoom"] == {"quote"}
    assert work["BookingControllerTest:missesUnbookedRoom"] == {"find"}
    assert "Booking.<init" in project.export()
    assert "BookingController.<init" not in project.export()
    flagged = short(project.redundant())
    assert "candidate" not in {row["verdict"] for row in project.rows("redundant")}
    check_mutants_run(project)
    assert len([name for name in flagged if name.startswith("BookingControllerTest:quotes")]) == 1
    assert "BookingServiceTest:quotes[3]" not in flagged


def check_run_in_waves(project):
    """`many` is best and fails, so its copy is skipped while `few` and a new test still run."""
    fresh = "package shop; public class NewTest { @org.junit.Test public void fresh() {} }"
    project.write("src/test/java/shop/NewTest.java", fresh)
    project.write(
        "src/main/java/shop/Price.java", PRICE.replace("count - 1", "count / (count - 10)")
    )
    done = project.testkin("run", "--on-failure=skip", "--keep=*:many", "--format=tsv", status=1)
    rows = [line.split("\t") for line in done.stdout.splitlines()[1:]]
    assert {name.split(":")[1]: outcome for name, outcome, *_ in rows} == {
        "many": "error",
        "copy": "skipped",
        "few": "passed",
        "fresh": "passed",
        "inner": "passed",
        **{f"each[{number}]": "passed" for number in range(2)},
    }


def add_more_tests(project):
    copy = "@org.junit.Test public void copy() { new Price().of(10); }"
    project.write("src/test/java/shop/PriceTest.java", PRICE_TEST[:-1] + copy + "}")
    project.write("src/test/java/shop/MoreTest.java", MORE_TESTS)


def test_run_drives_maven_in_waves(project):
    maven_module(project, ".")
    add_more_tests(project)
    record_maven(project)
    check_run_in_waves(project)
    assert "skipped" not in project.testkin("run", "--whole", "--on-failure=skip", status=1).stdout
    project.write("src/main/java/shop/Price.java", "broken")
    assert "the build failed" in project.testkin("run", status=1).stdout
