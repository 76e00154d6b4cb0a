PYTHON ?= python3
CORES ?= all
PYTEST_FLAGS ?= -n auto --maxprocesses 4 --dist loadgroup
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c envs/pins.txt

.PHONY: report test test-lowest test-cluster lint docs

report: .venv/installed
	@$(BIN)/rankwright replicate --cores $(CORES)

test: .venv/dev-installed
	$(BIN)/pytest $(PYTEST_FLAGS)

# The same tests on the oldest release of each dependency that pyproject.toml allows.
test-lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest $(PYTEST_FLAGS)

# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
test-cluster: .venv/dev-installed
	$(BIN)/pytest -m cluster

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# The measured tables, from whatever is under results/, and the picture of the rules. Needs Graphviz.
docs: .venv/installed
	$(BIN)/python -m rankwright_validation.manual results docs/*.md
	$(BIN)/snakemake results/report.html --rulegraph | dot -Grankdir=LR -Gnodesep=0.1 -Granksep=0.25 -Nheight=0.3 -Tpng > docs/images/rules.png

.venv/installed: pyproject.toml envs/pins.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

# Most modules are never imported, and compiling them all takes longer than installing them.
.venv/dev-installed: pyproject.toml envs/pins.txt envs/dev-pins.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -c envs/dev-pins.txt --no-compile --editable '.[dev]'
	touch .venv/installed $@

# Each "name[extra]>=version" of pyproject.toml becomes the constraint name==version.
.venv-lowest/installed: pyproject.toml envs/dev-pins.txt
	$(PYTHON) -m venv --clear .venv-lowest
	sed -En 's/^ +"([a-z0-9-]+).*>=([0-9.]+).*/\1==\2/p' pyproject.toml > .venv-lowest/bounds.txt
	.venv-lowest/bin/pip install --quiet --disable-pip-version-check \
		-c .venv-lowest/bounds.txt -c envs/dev-pins.txt --editable '.[dev]'
	touch $@
