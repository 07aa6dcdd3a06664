BIN := .venv/bin
# Nothing is compiled but pycairo, which has no wheel for Linux or macOS.
INSTALL := $(BIN)/python -m pip install --quiet --only-binary :all: --no-binary pycairo
PACKAGING := pyproject.toml setup.py
# Within a container's CPU quota, which pytest's own count ignores.
CORES = $$($(BIN)/python -c 'from clusterreel.threads import usable_cores; print(usable_cores())')

.PHONY: install demo test lint types wheel bench pins python system-packages test-packages

install: .venv/installed

demo: install
	$(BIN)/clusterreel demo

test: lint
	@$(MAKE) --no-print-directory -j2 types wheel
	$(BIN)/pytest -q -n $(CORES)

lint: test-packages
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo

types: test-packages
	$(BIN)/mypy

wheel: test-packages
	$(BIN)/python scripts/check_wheel.py

bench: install
	$(BIN)/python -m benchmarks

# Keeps the versions already pinned. To move them: make pins UPGRADE=--upgrade
PIN = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version $$(cat .python-version) \
	--no-header --no-annotate $(UPGRADE)
pins: | $(BIN)/python
	$(INSTALL) uv
	$(PIN) --extra dev --output-file requirements/test.txt
	$(PIN) --constraints requirements/test.txt --output-file requirements/run.txt

python:
	@bash scripts/find-python.sh >/dev/null

system-packages: python
	@bash scripts/system-packages.sh run

test-packages: .venv/installed-for-tests
	@bash scripts/system-packages.sh test

$(BIN)/python: | system-packages
	@# Half a .venv would pass for a whole one on the next run.
	"$$(bash scripts/find-python.sh)" -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: requirements/run.txt $(PACKAGING) | $(BIN)/python
	$(INSTALL) --requirement $< --editable .
	@$(BIN)/python -m compileall -q src algorithms render
	@touch $@

.venv/installed-for-tests: requirements/test.txt .venv/installed
	$(INSTALL) --requirement $<
	@touch $@
