PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint test-packaging test-lowest

demo: .venv/.demo
	$(BIN)/nimber solve nim 3 4 5 --explain
	$(BIN)/nimber solve kayles 1e18 + wythoff 3,5
	$(BIN)/nimber pattern 'n -> n-1, n-3, n-4' --emit cpp

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# A wheel, an sdist and a git URL, each installed into a clean environment and run.
test-packaging: .venv/.dev
	$(BIN)/python .ci/installs.py wheel sdist git

# The tests, on the oldest version of each dependency that pyproject.toml allows.
test-lowest: .venv/.dev
	$(BIN)/python .ci/lowest.py

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nimber needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@
