PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Pays off where many servers start; a few tests compile what they import sooner.
PRECOMPILE ?= --compile-bytecode
# Only tuning an encoder needs torch. It gets a folder of its own, as spaCy would import it at
# every start, and so that the tests' commands and servers run without it.
TORCH ?= $(VENV)/torch

# One process for each core, so thread pools would only wait for each other.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest \
	--numprocesses auto --dist loadfile --no-loadscope-reorder
FAST := tests/core tests/ui/shell tests/ui/cli/test_cli.py tests/ui/views/test_views.py

.PHONY: run check test lint models pins

run: $(VENV)/ready
	$(BIN)/corefscope app $(ARGS)

check: lint
	$(PYTEST) -q -m "not slow" $(FAST) $(ARGS)

test: $(VENV)/ready $(TORCH)
	$(PYTEST) -o pythonpath=". $(TORCH)" $(ARGS)

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint --quiet

DATA ?= ../shared/data
# The small models come first, as the neural ones read the speakers that they give.
models: $(TORCH)
	$(BIN)/python -m coref_core.training.small_models $(DATA) coref_core/models
	$(BIN)/corefscope train $(DATA)/ontogum/train -o coref_core/models/general.model --kind neural
	$(BIN)/corefscope train $(DATA)/litbank/train -o coref_core/models/fiction.model --kind neural
	$(BIN)/corefscope train $(DATA)/ontogum/train -o coref_core/models/general-light.model --kind boosted
	$(BIN)/corefscope train $(DATA)/litbank/train -o coref_core/models/fiction-light.model --kind boosted
	$(BIN)/corefscope train $(DATA)/ontogum/train -o coref_core/models/general-rules.model --kind relaxcor
	$(BIN)/corefscope train $(DATA)/litbank/train -o coref_core/models/fiction-rules.model --kind relaxcor
	PYTHONPATH=$(TORCH) $(BIN)/python -m coref_core.training.english.shipped $(DATA) training_texts coref_core/models $(VENV)/tuning
	PYTHONPATH=$(TORCH) $(BIN)/python -m coref_core.training.multilingual.shipped $(DATA) coref_core/models $(VENV)/tuning

pins: $(VENV)/ready
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate pyproject.toml -o constraints.txt

$(VENV)/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Corefscope needs Python 3.11 to 3.13. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet $(PRECOMPILE) --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	touch $@

$(VENV)/torch: $(VENV)/ready
	rm -rf $@ $@.part
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --target $@.part torch==2.13.0
	mv $@.part $@
