"""Published results that take a long run, through the command, and a run that is killed.

    python benchmarks/published_periods.py [periods] [grundy] [counts] [killed] [longest]

With no argument it runs them all. The figures are from Tomek Czajka's octal-games (0.376, 0.354),
Achim Flammenkamp's "Sprague-Grundy Values of Octal-Games" (0.454), SEN LLC's grundys-game, and
Marek Rogalski's octal (the counts).
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

NIMBER = [sys.executable, "-m", "nimber"]

# How many of the heaps 1 to 2^24 have the value 0, 1, 2, ...
COUNTS = {
    "0.014": """
        12 18 100304 100589 51485 50187 28 28 128599 128664 23 19 53 58 117497 116658 101879 99984
        17 16 60 56 107985 106803 28 38 148874 147803 144695 143882 31 32 113634 113929 24 16 37 35
        122102 121628 50 42 107008 106963 108874 108431 12 10 28 36 106205 106531 102229 102535 22
        12 96737 96536 17 26 22 23 90011 89933 335965 335192 14 13 31 29 314115 314086 13 21 222249
        223405 207051 206689 16 21 22 15 312603 312698 290266 290897 16 17 205995 205125 9 7 11 11
        190421 190077 28 25 193671 193178 181597 182284 18 15 130966 130865 10 8 16 15 122560 123021
        157837 157304 14 17 34 35 145481 143982 15 15 105779 105397 99938 99886 15 9 307394 307672 7
        8 13 19 278396 278545 13 16 191205 190818 170835 171542 7 4 19 20 254340 254524 230999
        232269 11 6 154553 155021 11 10 19 21 138707 139195 25 18 118705 118424 104102 105336 9 6
        80237 79981 5 4 14 9 72034 72242 101161 101276 14 11 25 15 87395 86862 11 5 66452 66840
        59770 59567 2 2 10 10 32740 32638 29824 29593 3 6 27931 27715 3 3 3 5 25744 25531 29470
        29481 3 4 10 11 25842 25923 6 2 24778 24922 22626 22392 1 3 22155 22372 2 2 4 4 20968 20928
        3 3 20636 20589 18540 19063 3 3 5 9 19651 19585 18200 18596 4 2 17964 18140 3 2 3 1 17089
        17333 401176 364327 0 0 8 11 138409 135114 1 1 71188 69089 18150 17880 0 0 3 6 20130 19643
        4017 3882 1 4 1630 1603 0 0 0 0 625 662 0 2 923 903 208 202 0 0 51 43 0 0 0 0 43 30 38 37 0
        0 0 0 19 22 0 0 6 7 3 1 0 0 0 0 5 2
    """,
    "0.034": """
        9 48101 48894 20 65976 19 15 67590 69110 18 13 70045 7 83593 85552 7 559405 15 18 566245 11
        618615 623352 9 13 513524 510011 8 532097 4 6 535924 148325 60 61 155170 34 162962 171482 25
        41 231543 240079 33 248736 32 28 259330 12 216218 210418 16 199331 7 9 194472 183102 20 11
        178894 9 179980 177639 3 455637 21 32 447223 12 404235 397946 7 12 275199 271366 13 253884 5
        7 249458 13 115797 113977 9 114285 3 3 112193 113443 5 5 111813 3 108029 106307 1 38 161897
        161142 34 151076 17 18 151438 107252 22 13 107241 16 103057 102854 8 50613 13 9 50298 11
        51450 50671 11 6 48063 47315 9 48713 7 3 48278 728646 20 17 660011 0 528094 452164 7 9
        274766 218875 7 221945 2 3 153338 3 33170 31007 2 27922 0 0 24999 18493 0 1 16568 0 21075
        17421 0 9 3609 3393 8 4857 3 1 4480 4654 2 0 5053 0 5140 5161 0 8402 1 0 7676 1 7584 6614 2
        0 3601 3681 0 4015 1 0 3532 0 2793 2838 0 2073 0 0 2063 1256 0 0 1201 0 1347 1171 0 839 0 0
        693 0 567 434 0 0 313 207 0 186 0 0 127 23 0 0 19 0 23 18 0 0 27 17 0 25 0 0 19 0 10 8 0 11
        0 0 4 5 0 0 3 0 3 1 0 3
    """,
    "0.161": """
        13 25 485433 491488 492034 492893 24 2 523418 524866 3 3 12 10 527681 526247 582146 583790 7
        5 13 7 539943 540077 1 4 543913 545248 502169 501553 3 0 114389 113800 27 29 17 20 122491
        122547 27 20 108687 108685 115769 114859 17 18 23 14 117651 116768 114683 114740 13 19
        105060 106173 21 25 14 13 103158 103800 716288 714862 4 3 7 2 550222 550988 5 1 579871
        578864 401686 400577 0 0 0 2 282714 279488 197118 196193 0 0 177724 173366 0 0 0 0 112741
        111602 2 2 5934 6046 6626 6714 1 2 5175 5236 2 0 1 0 5769 5818 8012 8256 0 2 0 1 7911 7976 0
        0 6910 6961 7135 7116 0 1 290286 80329 1 0 0 0 30415 28897 0 0 7706 839 133 59 0 0 0 0 4 2
    """,
    "0.167": """
        1 1217829 10 1218198 711994 8 709596 5 2000004 5 1998932 2 6 1378915 3 1375155 1185068 1
        1164159 0 8 688768 10 691411 0 351814 0 350329 218605 0 219978 0 727337 0 401697 0 0 72345 0
        62406 0 17012 0 9933 2158 0 2033 0 0 918 0 456 30 0 24 0 51 0 2
    """,
    "0.172": """
        9 255011 31 261776 205447 28 209670 12 294623 11 294235 25 16 242846 24 242996 93 249318 80
        248055 219471 20 218519 40 172191 32 170727 25 17 156550 10 157216 219 204468 227 204506
        175430 94 175382 94 128371 60 128131 64 55 120114 56 120177 61 146934 42 147518 130618 22
        130251 34 119389 26 119119 37 26 110882 24 111792 417493 3 419743 15 22 307166 11 308139 27
        251945 8 251627 202639 7 203417 10 170492 14 170047 27 8 148455 11 148605 8 135200 8 134919
        116335 5 116371 8 206535 16 207287 29 12 170092 9 170634 14 128524 11 127675 112162 3 112598
        18 124712 9 124745 26 26 103650 16 102689 11 83391 7 82903 72278 3 72786 5 234161 4 233776 4
        8 162355 5 163438 0 132244 0 132536 107762 0 108050 0 96047 7 95778 7 3 83968 1 84170 1
        67761 2 67788 60211 0 60221 1 117652 41 118150 44 31 84907 32 84822 17 71148 10 70359 57334
        8 57409 10 49882 16 49773 8 13 40034 12 40150 3 38850 7 38939 32183 1 31983 2 1 181608 1
        182584 107725 0 108391 0 80121 0 79992 0 0 58959 0 59112 2 58265 3 57622 46994 0 46965 0
        38557 0 38135 0 0 32431 0 32506 0 63831 1 63403 42771 1 42756 1 32454 0 32509 0 0 25709 0
        25523 3 32178 1 32010 25343 0 25643 1 19688 3 19956 1 0 16258 0 16437 374450 4 294801 1 4
        49060 2 37056 0 12180 0 11127 4916 0 2836 0 1275 0 1284 0 0 1185 0 898 0 792 1 653 810 0 658
        0 278 0 248 0 0 396 0 308 0 455 1 427 216 0 222 0 263 0 242 0 0 112 0 103 0 52 0 27 31 0 26
        0 0 92 0 60 22 0 16 0 7 0 5 0 0 4 0 4 0 1 0 0 0 0 1 0 0 0 1 0 0 1
    """,
}


def output(arguments):
    finished = subprocess.run([*NIMBER, *arguments], capture_output=True, text=True)
    if finished.returncode not in (0, 1):
        sys.exit(f"nimber {' '.join(arguments)} failed: {finished.stderr}")
    return finished.stdout


def verdict(what, agrees, started):
    print(
        f"{'ok   ' if agrees else 'WRONG'} {time.monotonic() - started:7.1f} s  {what}", flush=True
    )
    return agrees


def expect(arguments, **published):
    started = time.monotonic()
    result = json.loads(output(["period", *arguments.split(), "--json"]))
    found = {key: result[key] for key in published}
    return verdict(f"period {arguments}: {found}", found == published, started)


def periods():
    yield expect("0.376 --to 3e7", preperiod=2_268_248, period=4)
    yield expect("0.354 --to 3e7", preperiod=10_061_916, period=1180)


def longest():
    yield expect("0.454 --to 5e8", preperiod=160_949_019, period=60_620_715)


def grundy():
    yield expect(
        "grundy --to 2^26",
        period=None,
        largest=280,
        largest_at=50_666_285,
        rare_count=1287,
        last_rare_heap=48_399_022,
    )


def counts():
    for code, published in COUNTS.items():
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "values.npy")
            output(["table", code, "--to", "2^24", "--out", str(path)])
            found = np.bincount(np.load(path)[1:]).tolist()
        agrees = found == [int(count) for count in published.split()]
        yield verdict(f"table {code} --to 2^24: the counts of {len(found)} values", agrees, started)


def killed():
    arguments = ["period", "0.161", "--to", "2^27", "--json"]
    started = time.monotonic()
    unbroken = output(arguments)
    # Short enough that ten runs do not finish it, and long enough that most of them save.
    longest_life = max((time.monotonic() - started) / 8, 3.0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.ckpt")
        arguments += ["--checkpoint", str(path)]
        sizes = []
        for _ in range(10):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen([*NIMBER, *arguments], **quiet) as process:
                time.sleep(random.uniform(0.1, longest_life))
                was_running = process.poll() is None
                process.kill()
            if was_running:
                sizes.append(path.stat().st_size >> 20 if path.exists() else 0)
        what = f"period 0.161 --to 2^27, killed {len(sizes)} times, with {sizes} MiB saved"
        yield verdict(what, output(arguments) == unbroken, started)


CHECKS = {check.__name__: check for check in (periods, grundy, counts, killed, longest)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(CHECKS):
        sys.exit(__doc__)
    verdicts = [agrees for name in sys.argv[1:] or CHECKS for agrees in CHECKS[name]()]
    sys.exit(not all(verdicts))
