"""A kernel gives its answer whatever state the compile cache is in."""

import importlib
import sys

import numba
import pytest

from nimber._model.progress import Listener, reporting_to

SOURCE = "from nimber._kernels.jit import kernel\n@kernel\ndef double(n):\n    return 2 * n\n"


class Notices(Listener, list):
    notice = list.append


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Import and call a fresh kernel, and say whether it had to be compiled."""
    (tmp_path / "small_kernel.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def call():
        sys.modules.pop("small_kernel", None)
        with reporting_to(notices := Notices()):
            assert importlib.import_module("small_kernel").double(21) == 42
        return any("Compiling" in notice for notice in notices)

    return call


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"junk"])
def test_a_damaged_cache_is_rebuilt(compiles, tmp_path, pattern, damage):
    assert [compiles(), compiles()] == [True, False]
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_change_to_a_file_beside_a_kernel_compiles_it_again(compiles, tmp_path):
    compiles()
    (tmp_path / "helpers.py").touch()
    assert [compiles(), compiles()] == [True, False]


def test_with_no_writable_folder_a_kernel_is_compiled_each_time(compiles, tmp_path, monkeypatch):
    # Permissions do not stop root, but nobody can make a folder where a file is.
    (tmp_path / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    assert [compiles(), compiles()] == [True, True]
