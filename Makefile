PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# DVC starts each stage with the `python` on PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Only the modules that are imported get compiled, which is a small share of them, and Python must keep those.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: voice test lint pytest

voice: $(VENV)/installed
	$(BIN)/dvc repro
	@echo
	@echo 'To listen:  . $(BIN)/activate && edentts say "Hello there." -o hello.wav'
	@echo 'To browse the run and its samples:  edentts ui'

test: lint pytest

# A worker for each core does more than a thread for each.
pytest: $(VENV)/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(VENV)/typed && ../bin/mypy --config-file ../../pyproject.toml \
		-m edentts -p edentts.model -p edentts.stages -p edentts.pipelines -p edentts.benchmarks

# mypy cannot see an editable install's import hook, so it gets a link that is named after the package.
$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[dev]'
	mkdir -p $(VENV)/typed
	ln -sfn ../.. $(VENV)/typed/edentts
	touch $@
