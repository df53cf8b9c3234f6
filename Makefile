# Needs only Python 3 and make: every target first builds the pinned environment into .conda/.
PYTHON ?= python3
ENV := .conda
INSTALLER := .conda-installer
STAMP := $(ENV)/built-from
RUN := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"
# Workers, not BLAS threads, use the cores.
PYTEST := $(RUN) OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 pytest
JOBS ?= 2
TRIALS ?= 500

.PHONY: parity test test-r test-install test-bounds trials bench lint env

parity: env  ## Python beside live R; writes reports/
	$(PYTEST) parity/ -n $(JOBS) --dist loadfile

test: env  ## Unit and property tests; no R is used
	$(PYTEST) tests/ -n $(JOBS) --dist loadfile

test-r: env  ## The bridge, the plugin, the study in R, and planted faults
	$(PYTEST) tests/with_r/ -n $(JOBS) --dist loadfile

test-install: env  ## The wheel and a git URL, in new virtual environments
	PARITY_PYTHONS="$$(command -v $(PYTHON)) $(CURDIR)/$(ENV)/bin/python" $(PYTEST) tests/install/ -n $(JOBS)

test-bounds: env  ## Every kernel once more, compiled with bounds checks
	NUMBA_BOUNDSCHECK=1 $(PYTEST) parity/checks/trials/ -n $(JOBS) --dist loadfile --parity-report reports/bounds

trials: env  ## Random data and options against live R; writes reports/trials/
	PARITY_TRIALS=$(TRIALS) $(PYTEST) parity/checks/trials/ -q -n $(JOBS) --parity-report reports/trials

bench: env .venv-adelie  ## Each method beside R and its peers; writes reports/benchmarks.*
	PARITY_ADELIE_PYTHON="$(CURDIR)/.venv-adelie/bin/python" $(PYTEST) tests/benchmarks/ -q --benchmark-quiet

# adelie needs numpy 1, so as a peer it gets an environment of its own.
.venv-adelie:
	$(PYTHON) -m venv $@ && $@/bin/pip install --quiet --only-binary :all: adelie || { rm -rf $@; false; }

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

# The folder is part of the key, because an environment cannot be moved.
env: KEY = $(shell cat environment.yml pyproject.toml | cksum) $(CURDIR)
env:
	@if [ "$$(cat $(STAMP) 2>/dev/null)" != "$(KEY)" ]; then set -e; \
	  echo "Building $(ENV)/ from environment.yml"; \
	  rm -rf $(ENV) $(INSTALLER); \
	  $(PYTHON) -m venv $(INSTALLER); \
	  $(INSTALLER)/bin/pip install --quiet 'py-rattler>=0.30,<0.31' pyyaml; \
	  $(INSTALLER)/bin/python tools/build_env.py environment.yml $(ENV); \
	  rm -rf $(INSTALLER); \
	  echo "$(KEY)" > $(STAMP); \
	fi
