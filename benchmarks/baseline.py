"""The C baseline, sparse_space.c, whose time is the unit of every benchmark."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).with_name("sparse_space.c")


@cache
def program() -> Path:
    """The baseline, built for this machine in a folder that is removed at exit."""
    compiler = os.environ.get("CC", "cc")
    if not shutil.which(compiler):
        sys.exit(f"The baseline needs a C compiler, and {compiler} is not on the PATH.")
    folder = tempfile.mkdtemp(prefix="nimber-baseline-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    built = Path(folder, "sparse_space")
    subprocess.run([compiler, "-O3", "-march=native", "-o", built, SOURCE], check=True)
    return built


def seconds(game: str, to: int, *output: Path) -> float:
    """The baseline's own timing of heaps 0 to `to` of an octal code, or of "grundy"."""
    command = [program(), game, str(to), *output]
    return float(subprocess.run(command, check=True, capture_output=True).stdout.split()[0])


def seconds_and_values(game: str, to: int) -> tuple[float, np.ndarray]:
    """The same timing, with the values that the baseline found."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "values.u16")
        return seconds(game, to, output), np.fromfile(output, np.uint16)


def unit() -> float:
    """The seconds of `sparse_space 0.6 1048576`."""
    return seconds("0.6", 2**20)


if __name__ == "__main__":
    print(f"One unit is {unit():.3f} s on this machine.")
