"""Times misère, loopy, scoring and partizan play through the command, start-up included.

    python benchmarks/conventions.py [--large] [WORD]

WORD picks the cases whose name holds it. `--large` runs the cases at the edge of the default
limits instead. The exit status is 1 if an answer is wrong or a case is over its time.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

NIMBER = [sys.executable, "-c", "import sys; from nimber._cli import main; sys.exit(main())"]

ENDS_RULE = """
from nimber import scoring

ROW = [(n * n * 7919) % 1000 for n in range(3000)]

@scoring
def moves(start, stop):
    if start < stop:
        yield ROW[start], (start + 1, stop)
        yield ROW[stop - 1], (start, stop - 1)
"""


class Case(NamedTuple):
    name: str
    # (a scratch folder) -> the command's arguments, and the answers that it must give
    prepare: Callable[[Path], tuple[list[str], dict[str, object]]]
    seconds: float | None = None


def command(line: str, seconds: float | None = None, **answers: object) -> Case:
    return Case(line, lambda folder: (line.split(), answers), seconds)


def lead_from_ends(row: list[int], *, scores_the_rest: bool = False) -> int:
    """The usual table over slices of the row, as a check on the search."""
    leads, totals = [0] * (len(row) + 1), [0] * (len(row) + 1)
    for length in range(1, len(row) + 1):
        for start in range(len(row) - length + 1):
            first, last = row[start], row[start + length - 1]
            totals[start] += last
            if scores_the_rest:
                first, last = totals[start] - first, totals[start] - last
            leads[start] = max(first - leads[start + 1], last - leads[start])
    return leads[0]


def row_game(game: str, length: int, least: int, most: int) -> Case:
    def prepare(folder: Path) -> tuple[list[str], dict[str, object]]:
        row = random.Random(length).choices(range(least, most + 1), k=length)
        (folder / "row.txt").write_text(json.dumps(row))
        answers = {}
        if game not in ("stone-game-2", "stone-game-3"):
            answers["score"] = lead_from_ends(row, scores_the_rest=game == "stone-game-7")
        return ["solve", game, "--file", "row.txt"], answers

    return Case(f"{game}, {length:,} numbers", prepare, 3)


def random_graph(vertices: int, edges: int, seconds: float | None) -> Case:
    def prepare(folder: Path) -> tuple[list[str], dict[str, object]]:
        pick = random.Random(edges).randrange
        with (folder / "edges.csv").open("w") as file:
            # A tenth of the vertices have no move, so that wins, losses and draws all occur.
            file.writelines(f"{pick(vertices * 9 // 10)},{pick(vertices)}\n" for _ in range(edges))
        return ["solve", "graph:edges.csv", "1"], {}

    return Case(f"graph with cycles, {edges:,} edges", prepare, seconds)


def ends_rule(folder: Path) -> tuple[list[str], dict[str, object]]:
    (folder / "rule.py").write_text(ENDS_RULE)
    score = lead_from_ends([(n * n * 7919) % 1000 for n in range(3000)])
    return ["solve", "rule.py", "0", "3000"], {"score": score}


CASES = [
    command("solve kayles 20 17 12 --misere", 5),
    # The genera are those in CGSuite's tests, and the outcomes are Nathan Bullock's.
    command("genus 0.3F 20", genus="11^(6,10,8)"),
    command("genus kayles 20", genus="1^031"),
    command("solve domineering 5x6", outcome_class="R"),
    command("solve domineering 2x15", outcome_class="N"),
    # Each at the limit of its LeetCode problem.
    row_game("predict-the-winner", 20, 0, 10**7),
    row_game("stone-game", 500, 1, 500),
    row_game("stone-game-2", 100, 1, 10**4),
    row_game("stone-game-3", 50_000, -1000, 1000),
    row_game("stone-game-7", 1000, 1, 1000),
    command("solve stone-game-4 100000", 3),
    random_graph(200_000, 1_000_000, 10),
]
LARGE_CASES = [
    Case("a scoring rule with 4.5 million states", ends_rule),
    random_graph(2_000_000, 10_000_000, None),
    command("solve domineering 6x7", outcome_class="L"),
    command("solve kayles 70 --misere"),
]


def run(case: Case) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        arguments, answers = case.prepare(Path(folder))
        start = time.perf_counter()
        done = subprocess.run([*NIMBER, *arguments, "--json"], cwd=folder, capture_output=True)
        seconds = time.perf_counter() - start
    if done.returncode:
        fault = done.stderr.decode().strip()
    elif not answers.items() <= json.loads(done.stdout).items():
        fault = f"wrong: expected {answers}"
    else:
        fault = f"over {case.seconds} s" if case.seconds and seconds > case.seconds else ""
    print(f"{case.name:<45}{seconds:7.2f} s  {fault}".rstrip(), flush=True)
    return not fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--large", action="store_true")
    options = parser.parse_args()
    cases = [
        case for case in (LARGE_CASES if options.large else CASES) if options.word in case.name
    ]
    passed = [run(case) for case in cases]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
