PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint

demo: .venv/product
	$(BIN)/gridfolio demo

test: .venv/development
	$(BIN)/pytest -n auto

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable .
	touch $@

.venv/development: .venv/product
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
