"""Running the command inside the test process."""

import contextlib
import io
import json
import shlex
from dataclasses import dataclass

from nimber._cli import main


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_command(line):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(shlex.split(line) if isinstance(line, str) else line)
    return Result(status, out.getvalue(), err.getvalue())
