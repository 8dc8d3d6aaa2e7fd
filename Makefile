BIN := .venv/bin
PYTHON_MODULE := $(BIN)/python -m
# Whatever Git tracks or would track.
C_SOURCES = $(wildcard $(shell git ls-files -co --exclude-standard '*.c' '*.h' '*.cc' '*.cpp'))
LAB_FOLDER := .
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal --durations 15

.PHONY: help setup study studies lab test test-exhaustive check format generate headline benchmark
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-16s %s\n", $$1, $$2}' Makefile

setup: ## Install what is missing, and leave .venv/bin/hbslab
	@scripts/setup.sh

study: setup ## Run the study 'thesis' into results/thesis/
	$(BIN)/hbslab study thesis

studies: setup ## Run every study, behind results/index.html
	$(BIN)/hbslab study all

lab: ## Open the notebooks in JupyterLab; pass its options in ARGS
	@scripts/setup.sh --lab
	JUPYTER_PREFER_ENV_PATH=1 $(PYTHON_MODULE) jupyterlab --ServerApp.root_dir=$(LAB_FOLDER) \
	  --LabApp.default_url=/lab/tree/analysis/thesis.ipynb $(ARGS)

test: setup ## Run the tests; pass pytest options in ARGS
	$(PYTEST) $(ARGS)

test-exhaustive: ## Run the long tests, which also need Chromium and LaTeX
	@scripts/setup.sh --exhaustive
	$(PYTEST) -m exhaustive $(ARGS)

check: setup ## Check formatting, lint, types, import layers and generated files
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	$(PYTHON_MODULE) hbslab.isa.generate --check
	$(PYTHON_MODULE) kernels.generator --check
	$(PYTHON_MODULE) hbslab.analysis.notebooks --check
	$(BIN)/mypy
	$(PYTHON_MODULE) hbslab.build.lint

format: setup ## Format Python, C and C++
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_SOURCES)

generate: setup ## Write the generated files again
	$(PYTHON_MODULE) hbslab.isa.generate
	$(PYTHON_MODULE) kernels.generator
	$(PYTHON_MODULE) hbslab.analysis.notebooks

headline: setup ## Measure the README's table again, and write it
	$(PYTHON_MODULE) hbslab.analysis.headline

benchmark: setup ## Run the benchmarks, one at a time; use an idle machine
	@status=0; for script in benchmarks/[!_]*.py; do \
	  echo "== $$script"; $(BIN)/python $$script || status=1; \
	done; exit $$status
