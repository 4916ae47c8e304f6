"""The examples in the README and the manual.

A `pycon` block is a doctest. In a `console` block each `$ nimber` line is run, and its output must
match. A block after `<!-- file: NAME -->` is first saved under that name.
"""

import doctest
import re
from pathlib import Path

import pytest

from nimber.games._catalogue import entries

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run(page, run):
    names = {}
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, None)
            result = doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False)
            assert not result.failed
            names = example.globs
        elif language == "console":
            for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = session.partition("\n")
                assert command.startswith("nimber ")
                result = run(command.removeprefix("nimber "))
                shown = result.out if result.status < 2 else result.out + result.err
                checker = doctest.OutputChecker()
                assert any(
                    checker.check_output(expected, output, FLAGS)
                    for output in (shown, result.err + result.out)
                ), f"{command}\n{result.err}{result.out}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_catalogue_page_lists_every_game():
    page = (ROOT / "docs/catalogue.md").read_text(encoding="utf-8")
    assert [entry.name for entry in entries() if f"`{entry.example}`" not in page] == []
