PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet

.PHONY: run test test-postgres lint format messages benchmark constraints

# make run ARGS="--port 8080"
run: .venv/.run
	$(BIN)/pubshelf serve --examples $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=loadfile $(ARGS)

# The same tests, on a PostgreSQL server that is started for them.
test-postgres: .venv/.dev
	$(BIN)/python -m tests.postgres $(MAKE) test

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pubshelf makemigrations --check --dry-run --settings=tests.settings --pythonpath=.

format: .venv/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# After a change to a public text or a translation. It needs gettext.
messages: .venv/.dev
	$(BIN)/python -m tests.messages

benchmark: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

# After a change to the dependencies. It keeps the pins that there are: empty the file first to upgrade them all.
constraints:
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && $(PYTHON) -m venv "$$scratch" && \
	"$$scratch/bin/pip" --disable-pip-version-check --quiet install --constraint constraints.txt --editable '.[dev,oidc,postgres]' && \
	{ echo '# Written by `make constraints`.'; "$$scratch/bin/pip" freeze --exclude-editable; } > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Pubshelf needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Pubshelf's dependencies into .venv ..."
	$(PIP) install --constraint constraints.txt --editable .
	@$(BIN)/python -m compileall -q catalog config
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the dependencies and test tools into .venv ..."
	$(PIP) install --constraint constraints.txt --editable '.[dev,oidc,postgres]'
	@$(BIN)/python -m compileall -q catalog config
	@touch $@ .venv/.run
