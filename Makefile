PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PUBLISHED := scores.csv significance.csv table.csv table.tex references.bib plots
EXPERIMENTS ?= keyphrases summaries generation models
PEERS := bert-score rapid-textrank rouge-score-rs sumy textacy
MODEL_FREE := ROUGE-1-F,ROUGE-1-R,ROUGE-2-F,ROUGE-2-R,ROUGE-L-F,ROUGE-Lsum-F,ROUGE-SU4-F,BLEU,METEOR,NIST,novel-1,novel-2,fragment-coverage,fragment-density,compression

.PHONY: run test lint regression bench docs comparison weights correlations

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

# values.csv holds the sets' own ratings, and git ignores it.
correlations: .venv/has-all
	$(BIN)/keybench correlate summeval 'metrics=[$(MODEL_FREE),BARTScore]' --out results/correlations/summeval
	$(BIN)/keybench correlate summeval 'metrics=[ROUGE-1-F,BERTScore-P,BERTScore-R,BERTScore-F,BARTScore]' limit=20 \
	    metric.bertscore.model=FacebookAI/roberta-base plots=false --out results/correlations/summeval-first20
	$(BIN)/keybench correlate realsumm 'metrics=[$(MODEL_FREE)]' --out results/correlations/realsumm
	for set in qags_cnndm qags_xsum; do \
	    $(BIN)/keybench correlate $$set 'metrics=[$(MODEL_FREE),NLI]' \
	    metric.nli.model=cross-encoder/nli-MiniLM2-L6-H768 --out results/correlations/$$set || exit 1; \
	done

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
