# `make run` and `make test` do all the set-up on a fresh machine.

PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
# uv is many times quicker than pip, but only pip reads a pip.conf that names a mirror.
install = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python $(1) || $(BIN)/python -m pip install --quiet $(1)

.PHONY: run test lint

run: .venv/installed
	@scripts/system-packages run
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/tars; else $(BIN)/tars demo; fi

# Many tests wait for sound in real time, so there are more workers than a small machine has cores.
test: lint
	@scripts/system-packages test
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "TARS needs Python 3.11 or later: install it, or run make PYTHON=/path/to/python." >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/system-packages venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing TARS into .venv…" >&2
	@$(call install,--constraint constraints.txt --editable .)
	@$(BIN)/python -m compileall -q tars
	@touch $@

.venv/installed-dev: .venv/installed
	@$(call install,--constraint constraints.txt --editable '.[dev]')
	@touch $@
