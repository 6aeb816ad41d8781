PYTHON ?= python3
BIN := .venv/bin
WORK ?= build

.PHONY: demo test lint bench train firmware prove-appliance prove-arm

demo: .venv/run
	$(BIN)/turncrier demo

test: .venv/dev
	$(BIN)/pytest -q

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# BASELINE names an ONNX network to time beside the reader: see docs/benchmarks.md.
bench: .venv/dev
	$(BIN)/python -m tests.benchmarks.reader $(BASELINE)
	$(BIN)/python -m tests.benchmarks.service
	$(BIN)/python -m tests.benchmarks.scale
	$(BIN)/python -m tests.benchmarks.evening
	$(BIN)/python -m tests.benchmarks.corruptions
	$(BIN)/python -m tests.benchmarks.live_table

train: .venv/train
	$(BIN)/python -m vision.training $(WORK)/training
	cp $(WORK)/training/models/*.onnx vision/models/

firmware:
	$(MAKE) -C hardware/firmware OUT=$(abspath $(WORK))/firmware

# These two need root, and the packages named in docs/benchmarks.md.
prove-appliance: .venv/dev
	$(BIN)/python -m tests.appliance.guest $(WORK)/guest

prove-arm: .venv/dev
	$(BIN)/python -m tests.appliance.arm $(WORK)/arm

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -c requirements.txt -e .
	touch $@

.venv/dev .venv/train: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -c requirements.txt -e '.[$(@F)]'
	touch $@
