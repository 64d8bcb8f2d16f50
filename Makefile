# Each target first installs whatever it lacks. PYTHON=... chooses the interpreter.
PREFIX ?= $(HOME)/.local
BIN := .venv/bin

.PHONY: run test bench docs install uninstall
.NOTPARALLEL:

run:
	@sh scripts/setup.sh run
	@$(BIN)/maho demo

test:
	@sh scripts/setup.sh test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2

bench:
	@sh scripts/setup.sh bench
	$(BIN)/python -m benchmarks

docs:
	@sh scripts/setup.sh run
	$(BIN)/python -m scripts.tool_reference > docs/tools.md

install uninstall:
	@sh scripts/install.sh $@ "$(PREFIX)"
