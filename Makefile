# Counting Claude's tokens needs Python 3.12, so a newer Python is taken where python3 is older.
NEWER = import ensurepip, sys; sys.exit(sys.version_info < (3, 12))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12; do \
	$$name -c '$(NEWER)' 2>/dev/null && echo $$name && exit; done; echo python3)
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: run test lint bench

run: $(VENV)/run.ready
	$(BIN)/tokcore serve $(ARGS)

test: $(VENV)/test.ready
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(VENV)/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/test.ready
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks.run $(ARGS)

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv

$(VENV)/run.ready: requirements.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

# The tests read only mistral-common's data files, and its requirements would pin numpy.
$(VENV)/test.ready: $(VENV)/run.ready
	$(INSTALL) --editable '.[dev,dask]'
	$(INSTALL) --no-deps mistral-common
	touch $@
