"""Install the project each way that users do, outside the checkout, and run it.

python .ci/installs.py wheel sdist git
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def source(way, folder):
    if way == "git":
        return f"git+{PROJECT.as_uri()}"
    run(sys.executable, "-m", "build", f"--{way}", "--outdir", "dist", PROJECT, folder=folder)
    return next((folder / "dist").iterdir()).as_uri()


def check_serve(nimber, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([nimber, "serve", "--port", str(port)], cwd=folder) as server:
        try:
            for _ in range(100):
                try:
                    page = direct.open(f"http://127.0.0.1:{port}/").read()
                except OSError:
                    time.sleep(0.2)
                else:
                    assert b"<title>" in page
                    return
            raise AssertionError("the server did not start")
        finally:
            server.terminate()


def check(way, folder):
    venv.create(folder / "env", with_pip=True)
    pip, nimber = folder / "env/bin/pip", folder / "env/bin/nimber"
    run(pip, "install", "-q", source(way, folder), folder=folder)

    answer = run(nimber, "solve", "nim", "3", "4", "5", "--json", folder=folder)
    assert json.loads(answer)["grundy"] == 2
    table = run(nimber, "table", "grundy", "--to", "2^20", "--json", folder=folder)
    assert json.loads(table)["values"][763_622] == 231

    # The refusal's own command must be the one that works.
    refusal = subprocess.run([nimber, "serve"], cwd=folder, capture_output=True, text=True)
    assert refusal.returncode == 2
    run(pip, "install", "-q", refusal.stderr.split('pip install "')[1].split('"')[0], folder=folder)
    check_serve(nimber, folder)


if __name__ == "__main__":
    for way in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as name:
            check(way, Path(name))
        print(f"{way}: solve, table and serve work")
