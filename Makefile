# Each target installs what it needs into .venv. PYTHON chooses the interpreter for a new one.
PYTHON ?= python3
BIN := .venv/bin
RUN := $(BIN)/python -m
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c requirements.txt
NBVAL := $(if $(filter 1,$(STRICT)),--nbval,--nbval-lax)
TOPICS := $(or $(ONLY),$(patsubst benchmarks/%/__main__.py,%,$(wildcard benchmarks/*/__main__.py)))
# The library's tests: all but those of the book and its tools, and those that need a browser.
LIBRARY := tests dputil $(addprefix --ignore=tests/,assignments book quiz tools \
	events/test_recipe.py released/test_grading_tools.py released/write_grading.py \
	report/test_chapter.py survey/test_page.py tables/test_browser.py toys)
INSTALL_NEWEST := $(BIN)/uv pip install --python .venv-newest
TEST_NEWEST := .venv-newest/bin/python -m pytest -q -n 2 --dist loadfile $(LIBRARY)

# Kernels are started by name, so the environment must come first on PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Tests run side by side, and the last digits of a result can depend on the number of threads.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1
# Notebooks run in other folders, where a relative path would point elsewhere.
ifdef DPUTIL_DATA
override DPUTIL_DATA := $(or $(realpath $(DPUTIL_DATA)),$(DPUTIL_DATA))
export DPUTIL_DATA
endif

.PHONY: book serve pdf lint check test test-engines test-newest setup data pack-data notebooks translation set-url assignments slides quiz benchmark wheel lock
.NOTPARALLEL:

book: assignments slides quiz _build/python/pyodide-lock.json
	rm -rf _build/html _build/.doctrees
	$(BIN)/jupyter-book build . --warningiserror --keep-going --quiet
	$(RUN) tools.translation build

serve: book
	$(RUN) http.server --bind 127.0.0.1 --directory _build/html $(or $(PORT),8000)

# The site is built anew, so that its welcome page offers the file.
pdf: export OFFER_PDF := 1
pdf: book
	$(INSTALL) --group pdf
	$(RUN) tools.pdf

check test test-engines test-newest: export DPUTIL_OFFLINE := 1

lint: .venv/has-test
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

check: lint
	$(RUN) pytest -q -n 2 --dist loadfile --durations 5 -m "not slow" --without-tensorflow \
		$(LIBRARY)

# The site goes first: in a fresh clone, that proves that it builds with its own packages alone.
test: book .venv/has-test
	$(RUN) tools.test_mode $(if $(filter 1,$(STRICT)),--strict)
	$(MAKE) lint
	$(RUN) pytest -q -n 2 --dist loadfile $(NBVAL) --nbval-current-env \
		$(sort $(wildcard notebooks/*.ipynb)) tests dputil

# The tests that `make test` runs on DuckDB, on a PostgreSQL and a Spark that they start.
test-engines: .venv/has-engines
	DPUTIL_ENGINES=postgres,spark $(RUN) pytest -q tests/engines -m engine

# What a user gets today: no lock, and an environment made anew. DP-SGD comes second, because
# TensorFlow holds NumPy back.
test-newest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) .venv-newest
	$(INSTALL_NEWEST) --upgrade --editable ".[accounting,datasets,mbi]" --group library-test
	$(TEST_NEWEST) --without-tensorflow
	$(INSTALL_NEWEST) --editable ".[dp-sgd]"
	$(INSTALL_NEWEST) --no-deps tensorflow-privacy==0.9.0
	$(TEST_NEWEST)

setup: .venv/has-test
	$(INSTALL) --group lab

data: .venv/has-site
	$(RUN) dputil.datasets

pack-data: .venv/has-site
	$(RUN) dputil.datasets --pack _build/data

notebooks: .venv/has-test
	$(RUN) tools.notebooks $(if $(SYNC),--sync) $(ONLY)

translation: .venv/has-site
	$(RUN) tools.translation update

set-url: .venv/has-site
	$(RUN) tools.set_url "$$URL"

assignments: wheel
	$(RUN) tools.assignments build

slides: .venv/has-site
	rm -rf _build/slides
	$(RUN) tools.slides

quiz: .venv/has-site
	rm -rf _build/quiz
	$(RUN) tools.quiz build

wheel: .venv/has-site
	rm -rf _build/wheel
	$(RUN) hatchling build --target wheel --directory _build/wheel

benchmark: .venv/has-test wheel $(TOPICS:%=benchmark-%)
benchmark-engines: .venv/has-engines

benchmark-labs: book

# A benchmark with a peers.txt runs in an environment of its own, which holds those peers.
# Its tables get their name only once it has finished.
benchmark-%: SHELL := bash
benchmark-%:
	@set -eo pipefail; python=$(BIN)/python; tables=_build/benchmarks/$*.md; \
	mkdir -p _build/benchmarks; rm -f $$tables; \
	if [ -f benchmarks/$*/peers.txt ]; then \
		python=.venv-peers/$*/bin/python; \
		$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-peers/$*; \
		$(BIN)/uv pip install --quiet --python $$python -r benchmarks/$*/peers.txt -e .; \
	fi; \
	$$python -u -m benchmarks.$* | tee $$tables.part; \
	mv $$tables.part $$tables

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.txt \
		pyproject.toml --group colab --group site --group test --group engines-test --group lab

# The Python that runs in the pages comes through npm. A machine that has none gets one in .venv.
_build/python/pyodide-lock.json: tools/runtime.py | .venv/has-site
	command -v npm >/dev/null || $(INSTALL) --group node
	$(RUN) tools.runtime

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(RUN) pip install --quiet uv==0.13.15

# Installing the library compiles its translations.
.venv/has-site: requirements.txt pyproject.toml $(wildcard dputil/locale/*/*/*.po) | $(BIN)/uv
	$(INSTALL) --editable . --reinstall-package dputil --group site
	touch $@

.venv/has-engines: .venv/has-site
	$(INSTALL) --group library-test --group engines-test
	touch $@

# TensorFlow Privacy can't be locked with the rest: dputil/notebook.py says why, and installs it.
.venv/has-test: .venv/has-site
	$(INSTALL) --group test
	$(BIN)/python -c "from dputil.notebook import prepare; prepare(['tensorflow-privacy'])"
	touch $@
