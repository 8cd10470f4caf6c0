PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo serve test lint docs install constraints

demo: .venv/base
	@$(BIN)/lastro demo

serve: .venv/server
	@$(BIN)/python examples/serve.py --open

test: .venv/test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/lint
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

docs: .venv/server
	$(BIN)/python scripts/references.py
	$(BIN)/python -m scripts.record

install: .venv/all

# Pins whatever is installed now. Run it after upgrading a dependency and passing the tests.
constraints: .venv/all .venv/test .venv/lint
	$(BIN)/pip list --format freeze --exclude lastro --exclude pip | sed 's/+.*//' > constraints.txt

EXTRAS_base :=
EXTRAS_server := [server]
EXTRAS_test := [test,server]
EXTRAS_lint := [lint,llm,postgres,semantic,server]
EXTRAS_all := [llm,postgres,semantic,server,benchmarks]

.venv/base .venv/server .venv/test .venv/lint .venv/all: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$(@F))'
	@$(BIN)/python -m compileall -q src  # as pip does for a plain install, or each command may compile it again
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lastro needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
