"""Rules and guesses from users' Python files."""

import inspect
import linecache
import re
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from nimber._model.decorators import impartial
from nimber._model.errors import InputError, NimberError, RuleError
from nimber._model.game import Game
from nimber._model.states import split
from nimber._model.text import listed
from nimber._parse.files import read_text

# The name is matched at the end, so the colon of a Windows drive stays in the path.
FILE_AND_NAME = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE)


def load_file(path: str) -> dict[str, Any]:
    """Run a Python file, and return the names that it defines."""
    source = read_text(path)
    # Tracebacks and the rule compiler read this text, whatever the file's encoding.
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    module = ModuleType(f"nimber_rules_{Path(path).stem}")
    vars(module).update(__file__=path, split=split)
    sys.modules[module.__name__] = module
    folder = str(Path(path).resolve().parent)
    sys.path.append(folder)  # for the modules beside it, which must not hide installed ones
    try:
        exec(compile(source, path, "exec"), vars(module))
    except SyntaxError as error:
        raise RuleError(
            f"{error.filename}, line {error.lineno}: syntax error: {error.msg}"
        ) from None
    except NimberError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == path]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise RuleError(f"{place}: {type(error).__name__}: {error}") from error
    return vars(module)


def game_in_file(path: str, name: str | None) -> Game:
    """The rule of that name in the file, or else its only rule, or the one named `moves`."""
    names = load_file(path)
    rules = _rules(names)
    chosen = name or (rules[0] if len(rules) == 1 and "moves" not in names else "moves")
    rule = names.get(chosen)
    if not callable(rule):
        offer = f" Choose one with {path}:NAME, from {listed(rules)}." if rules else ""
        problem = f"has no rule named {name}" if name else "has no rule"
        raise InputError(f"{path} {'has several rules' if rules and not name else problem}.{offer}")
    game = rule if isinstance(rule, Game) else impartial(rule)
    return replace(game, name=f"{path}:{chosen}")


def _rules(names: dict[str, Any]) -> list[str]:
    """The likeliest rules: decorated functions, or else generators, or else any function."""

    def is_own(function: Any) -> bool:
        return inspect.isfunction(function) and inspect.unwrap(function).__module__ == module

    module = names["__name__"]
    public = {name: value for name, value in names.items() if not name.startswith("_")}
    games = [name for name, value in public.items() if isinstance(value, Game)]
    functions = [name for name, value in public.items() if is_own(value)]
    return (
        [name for name in games if is_own(names[name].rule.function)]
        or [name for name in functions if inspect.isgeneratorfunction(names[name])]
        or functions
        or games
    )
