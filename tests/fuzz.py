"""Fuzz the parsers at length, guided by coverage.

pip install atheris && python tests/fuzz.py -max_total_time=600
"""

import sys

import atheris

with atheris.instrument_imports(include=["nimber"]):
    from parsers import PARSERS, parse

    from nimber.games._catalogue import entries

    list(entries())

NAMES = list(PARSERS)


def try_one(data):
    if data:
        parse(NAMES[data[0] % len(NAMES)], data[1:])


atheris.Setup(sys.argv, try_one)
atheris.Fuzz()
