"""An explored path can write only in its scratch folder, and can reach no socket."""

import contextlib
import socket

import pytest

from java import JUNIT_6, Build, configuration, explore, words
from project import TESTKIN

HEAD = """package shop;
import java.io.IOException; import java.net.*; import java.nio.channels.*; import java.nio.file.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class HarmTest {
    static final Path HERE = Path.of("").toAbsolutePath();
"""


def attempts(project, deeds):
    """Each deed lies on a path that only exploring takes."""
    tests = "".join(
        f"""@ParameterizedTest @ValueSource(ints = 0) void {name}(int x) throws Exception {{
            if (x != 42) Way.at("own");
            else try {{ {deed}; Way.at("done"); }}
            catch (IOException e) {{ Way.at("refused"); }}
        }}"""
        for name, deed in deeds.items()
    )
    build = Build(project, JUNIT_6).compile("main", "paths")
    return build.compile("test", {"HarmTest.java": HEAD + tests + "}"})


def results(project):
    found = words(project)
    assert all("own" in paths for paths in found.values())
    return {name.removesuffix("[1]"): (set(paths) - {"own"}).pop() for name, paths in found.items()}


def test_writes_stay_in_the_scratch_folder(project):
    outside = {
        "creates": 'Files.createFile(Path.of("created"))',
        "appends": 'Files.writeString(Path.of("kept"), "more", StandardOpenOption.APPEND)',
        "deletes": 'Files.delete(Path.of("victim"))',
        "touches": 'Files.setLastModifiedTime(Path.of("kept"), Files.getLastModifiedTime(HERE))',
        "links": """Path link = Files.createTempDirectory("").resolve("link");
            Files.writeString(Files.createSymbolicLink(link, HERE.resolve("linked")), "x")""",
        "spawns": """Process child = new ProcessBuilder("touch", "spawned").start();
            if (child.waitFor() != 0) throw new IOException()""",
    }
    build = attempts(
        project, {**outside, "inside": 'Files.writeString(Files.createTempFile("", ""), "x")'}
    )
    kept = project.write("kept", "text")
    project.write("victim", "")
    configuration(build)
    before = (set(project.folder.iterdir()), kept.stat().st_mtime_ns)

    explore(build)
    assert results(project) == {**dict.fromkeys(outside, "refused"), "inside": "done"}
    assert (set(project.folder.iterdir()) - {project.store}, kept.stat().st_mtime_ns) == before
    assert kept.read_text() == "text"

    explore(build, "--no-sandbox")
    assert set(results(project).values()) == {"done"}


def test_no_listener_is_reached(project):
    with contextlib.ExitStack() as stack:
        stream = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        local = stack.enter_context(socket.socket(socket.AF_UNIX))
        with contextlib.chdir(project.folder):
            local.bind("local")
        local.listen()
        address = "InetAddress.getLoopbackAddress()"
        deeds = {
            "loopback": f"new Socket({address}, {stream.getsockname()[1]}).close()",
            "file": 'SocketChannel.open(UnixDomainSocketAddress.of("local")).close()',
            "own": f"new Socket({address}, new ServerSocket(0, 1, {address}).getLocalPort())",
        }
        build = attempts(project, deeds)

        explore(build)
        assert results(project) == dict.fromkeys(deeds, "refused")
        for listener in (stream, local):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()

        explore(build, "--no-sandbox")
        assert results(project) == dict.fromkeys(deeds, "done")


def test_without_namespaces_it_refuses(project):
    name = configuration(attempts(project, {"creates": 'Files.createFile(Path.of("created"))'}))
    # This limit holds only within the namespace that is made for the command.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    limited = ["unshare", "--map-root-user", "sh", "-c", script, "sh", TESTKIN, "explore", name]
    told = project.run(*limited, status=2).stderr
    assert "user and network namespaces: pass --no-sandbox" in told
    assert not (project.folder / "created").exists()
