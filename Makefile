PYTHON ?= python3
RUN := .venv/bin
DEV := .venv-dev/bin

# Packages are installed uncompiled, so what the tests import must be cached as it is compiled.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint browser

demo: $(RUN)/installed
	@$(RUN)/alinea split examples/wall.txt

test: $(DEV)/installed browser
	$(DEV)/pytest -q

lint: $(DEV)/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	$(DEV)/mypy
	$(DEV)/lint-imports --no-cache

browser:
	@command -v chromium >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get -qq update && apt-get -qq install -y chromium >/dev/null; } \
		|| { echo "The page's tests need chromium on PATH: sudo apt-get install chromium"; exit 1; }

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
