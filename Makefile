PYTHON ?= python3
RUN := .venv/bin
DEV := .venv-dev/bin

.PHONY: demo test lint

demo: $(RUN)/installed
	@$(RUN)/alinea split examples/wall.txt

test: $(DEV)/installed
	$(DEV)/pytest -q

lint: $(DEV)/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	$(DEV)/mypy
	$(DEV)/lint-imports --no-cache

$(RUN)/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(RUN)/pip install -q -e .
	touch $@

# The tests need only the CPU build of torch. Where pip would fetch the far larger CUDA one, set
# PIP_EXTRA_INDEX_URL to PyTorch's index of CPU builds.
$(DEV)/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	$(DEV)/pip install -q --no-compile torch==2.13.0
	$(DEV)/pip install -q --no-compile -e '.[dev]'
	touch $@
