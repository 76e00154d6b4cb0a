PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c envs/pins.txt

.PHONY: report test test-cluster lint

report: .venv/installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/dev-installed
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
test-cluster: .venv/dev-installed
	$(BIN)/pytest -m cluster

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

.venv/installed: pyproject.toml envs/pins.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev-installed: .venv/installed envs/dev-pins.txt
	$(INSTALL) -c envs/dev-pins.txt --editable '.[dev]'
	touch $@
