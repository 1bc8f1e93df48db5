PYTHON ?= python3
BIN := .venv/bin
# Without --all, a second build forgets the first one's warnings and passes.
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going --nitpick --all --quiet
# The cells of one notebook must share a kernel, and the two workers must not compete for threads.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 THESISLIB_INTERPRET_SECONDS=0 $(BIN)/pytest -q --numprocesses 2 --dist loadscope
NOTEBOOKS ?= chapters
COMPILE := cd proofs && coq_makefile -f _CoqProject -o Makefile.coq && $(MAKE) -s -j $(shell getconf _NPROCESSORS_ONLN) -f Makefile.coq

.PHONY: book test lint unit proofs record notebooks browser refresh lab pdf bench diffs clean

book: .venv/installed
	$(BUILD)
	@echo "Open _build/html/index.html"

test: lint unit proofs notebooks browser

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

unit: .venv/installed
	$(PYTEST) -m "not site and not coq"

ifneq ($(shell command -v coqc),)
proofs: .venv/installed
	$(COMPILE)
	$(BIN)/python -m thesislib.coq --check
	$(PYTEST) --dist worksteal -m coq tests/proofs

record: .venv/installed
	$(COMPILE)
	$(BIN)/python -m thesislib.coq $(LABELS)
else
proofs record:
	@echo "Skipped $@: Coq is not installed. On Debian or Ubuntu, run: sudo apt-get install coq"
	@test -z "$(CI)" || { echo "CI allows no skip"; exit 1; }
endif

notebooks: .venv/installed
	$(PYTEST) --nbval $(NOTEBOOKS)

browser: book
	$(PYTEST) --dist worksteal -m site tests/book

refresh: .venv/installed record
	$(PYTEST) --nbval --refresh $(NOTEBOOKS)
	$(BIN)/python -m thesislib.book.links
	$(BIN)/python .ci/readme.py

lab: .venv/lab
	$(BIN)/jupyter lab chapters

# LaTeX exits with 0 after a broken reference, so read its last log.
pdf: .venv/installed
	$(BUILD) --builder pdflatex </dev/null
	! grep -E "undefined|multiply defined|Missing character" _build/latex/book.log
	@echo "Open _build/latex/book.pdf"

bench: .venv-bench/installed
	.venv-bench/bin/python -m benchmarks $(JOBS)

diffs:
	git config diff.notebook.textconv "$(PYTHON) -I thesislib/book/notebook_text.py"

clean:
	rm -rf _build
	find proofs -name "*.vo*" -delete -o -name "*.glob" -delete

# Matplotlib's first import builds a font cache and says so, which no notebook's output should hold.
.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/python -c "import matplotlib.pyplot"
	touch $@

# Only `make lab` needs it, and one of its dependencies adds a second to the start of every other tool.
.venv/lab: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check jupyterlab==4.7.0
	touch $@

.venv-bench/installed: benchmarks/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --disable-pip-version-check -r benchmarks/requirements.txt
	touch $@
