PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PUBLISHED := scores.csv significance.csv table.csv table.tex references.bib plots
EXPERIMENTS ?= keyphrases summaries generation models
PEERS := rapid-textrank rouge-score-rs sumy textacy

.PHONY: run test lint regression bench docs comparison weights

run: .venv/has-core
	$(BIN)/keybench run $(ARGS)

test: .venv/has-all
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --dist=loadfile $(ARGS)

lint: .venv/has-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

regression: .venv/has-core
	rm -rf results/regression
	$(BIN)/keybench run experiment=regression cache=false --out results/regression
	$(BIN)/keybench check results/regression --baseline results/baseline $(ARGS)

bench: .venv/has-all
	$(INSTALL) $(PEERS)
	$(BIN)/python -m benchmarks $(ARGS)

# Only scores, tables and plots are kept: the run's other files hold source text, predictions or fitted weights.
comparison: .venv/has-all
	for name in $(EXPERIMENTS); do \
	    rm -rf results/$$name && $(BIN)/keybench run experiment=$$name --out results/$$name && \
	    rm -rf results/comparison/$$name && mkdir -p results/comparison/$$name && \
	    (cd results/$$name && cp -r $(PUBLISHED) ../comparison/$$name) || exit 1; \
	done

# TUNING is a folder with the collections that are no named data sets. docs/keyphrase-methods.md lists them.
weights: .venv/has-core
	$(BIN)/python -m benchmarks.fit_salience $(TUNING)

docs: .venv/has-core
	$(BIN)/python -m tests.docs_tables

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/has-all: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[all,dev]"
	touch $@ .venv/has-core
