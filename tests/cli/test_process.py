"""What only a real process shows: imports, signals, pipes and terminals."""

import os
import signal
import subprocess
import sys

import pytest

NIMBER = [sys.executable, "-m", "nimber"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def finish(*words, env=None, **more):
    environment = os.environ | (env or {})
    return subprocess.run([*NIMBER, *words], env=environment, timeout=100, **PIPES, **more)


@pytest.mark.parametrize("position", ["nim 3 4 5", "kayles 1e18", "knight 0,0", "n->n-1 1000"])
def test_a_small_job_imports_nothing_heavy(position):
    result = finish("solve", *position.split(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition(b"|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and b"click" in imported
    assert not imported & {b"numpy", b"numba", b"rich"}


def test_standard_input():
    result = finish("solve", "nim", "--file", "-", input="1 2\r\n".encode("utf-16"))
    assert result.stdout.startswith(b"nim 1 2: win")


@posix
def test_ctrl_c(tmp_path):
    rule = tmp_path / "endless.py"
    rule.write_text("def moves(n):\n    if n == 9: print('running', flush=True)\n    yield n + 1")
    with subprocess.Popen([*NIMBER, "solve", rule, "0"], **PIPES) as process:
        assert process.stderr.readline() == b"running\n"
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert b"Traceback" not in process.stderr.read()


@posix
def test_a_closed_pipe_is_silent():
    with subprocess.Popen([*NIMBER, "table", "nim", "--to", "1e5"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run([*NIMBER, "solve", "nim", "3"], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr == b"nimber: cannot write the results: No space left on device\n"


def test_a_terminal_without_unicode(tmp_path):
    (tmp_path / "edges").write_text("東京 b\n", encoding="utf-8")
    result = finish("solve", "graph:edges", "東京", env={"PYTHONIOENCODING": "ascii"}, cwd=tmp_path)
    assert result.returncode == 0 and rb"\u6771" in result.stdout


@posix
def test_long_work_shows_progress_on_a_terminal():
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PYTHONIOENCODING": "ascii"}
    command = [*NIMBER, "solve", "n -> n+1", "0", "--max-states", "1e9"]
    with subprocess.Popen(command, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        try:
            while b" states" not in shown:
                shown += os.read(ours, 1000)
        finally:
            process.kill()
            os.close(ours)
    assert shown.isascii() and b"nimber:" not in shown


@pytest.mark.parametrize(
    ("line", "offered"), [("nimber sol", "solve"), ("nimber solve kay", "kayles")]
)
def test_shell_completion(line, offered):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    result = finish(env={"_NIMBER_COMPLETE": "bash_complete", **words})
    assert result.stdout.decode().split() == [f"plain,{offered}"]
