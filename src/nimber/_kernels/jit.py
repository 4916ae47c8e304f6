"""How every kernel is compiled: without the GIL, and cached on disk wherever that works."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache

from nimber._model.progress import listener

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged or unwritable cache costs a compilation, and never the answer."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba notices changes only to a kernel's own file, and not to the helpers beside it.
        folder = Path(self._py_func.__code__.co_filename).parent
        changed = max((file.stat().st_mtime for file in folder.glob("*.py")), default=0)
        return super()._index_key(signature, codegen), changed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            compiled = super().load_overload(signature, context)
        except Exception:  # noqa: BLE001 (unpickling damaged bytes can raise anything)
            compiled = None
            with contextlib.suppress(OSError):
                self.flush()
        if compiled is None:
            listener().compiling("Compiling for this machine, which is done only once.")
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


class _NoCache(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        listener().compiling(
            "Compiling. To keep the result, set NUMBA_CACHE_DIR to a writable folder."
        )


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a function on its first call. Division by zero is not checked.

    It must not return a named tuple: Numba calls Python to build one, and crashes if a signal is
    waiting.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled._cache = _ForgivingCache(function)
    except RuntimeError:  # no folder is writable
        compiled._cache = _NoCache()
    return cast(Callable[_P, _R], compiled)


def inline(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a helper into each kernel that calls it."""
    return cast(Callable[_P, _R], numba.njit(inline="always", error_model="numpy")(function))
