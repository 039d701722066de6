# Each target creates .venv when it is missing. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check

.PHONY: demo test lint bench docs example surface

demo: .venv/.package
	$(BIN)/claimwiki demo
	@echo "To have the claimwiki command in this shell: . $(BIN)/activate"

test: .venv/.test
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test
	cd tests && ../$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.package
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

# Adds what is new to tests/surface.txt, and writes docs/commands.md again.
surface: .venv/.test
	CLAIMWIKI_TEST_UPDATE=1 $(BIN)/pytest -q tests/cli/test_surface.py tests/cli/test_reference.py

# Replaces content/ with a new run of the example. Its signing key is thrown away.
example: .venv/.package
	scratch=$$(mktemp -d) && $(BIN)/claimwiki demo "$$scratch/wiki" \
		&& $(BIN)/claimwiki publish --wiki "$$scratch/wiki" --full-text \
		&& rm -rf content && mv "$$scratch/wiki/content" content && rm -rf "$$scratch"

.venv/.package: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("claimwiki needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) install "pip>=25.1"
	$(PIP) install --editable .
	touch $@

.venv/.test .venv/.lint: .venv/.%: .venv/.package
	$(PIP) install --group $*
	touch $@
