PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench setup

run: setup
	$(BIN)/nrl-dashboard

test: setup
	$(BIN)/pytest -n 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/python -m nrl_core.commands.reference > docs/algorithms.md
	$(BIN)/python -m benchmarks.screenshot

bench: setup
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[dev,bench]"
	$(BIN)/python -m benchmarks $(ONLY)

setup: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 14) or sys.exit("This is Python %d.%d, and NRL Explorer needs 3.11 to 3.14. Name one, as in: make run PYTHON=python3.14" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint requirements.txt --editable ".[dev]"
	touch $@
