# Each target first installs whatever it lacks. PYTHON=... chooses the interpreter.
PREFIX ?= $(HOME)/.local
BIN := .venv/bin
# Tests and benchmarks start many processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test soak bench quality interop docs pictures install uninstall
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
	$(BIN)/pytest -n 3

# The model test, for 1,000 faults.
soak:
	@sh scripts/setup.sh test
	$(BIN)/python -m tests.model

# Maho beside its peers. Needs Node 22. ARGS=--help lists the parts and options.
bench:
	@sh scripts/setup.sh bench
	@sh scripts/install_peers.sh .venv/peers
	$(BIN)/python -m benchmarks $(ARGS)

quality:
	@sh scripts/setup.sh bench
	$(BIN)/python -m benchmarks.quality

# Other projects' clients and checkers, against a running Maho. Needs Node 24.
interop:
	@sh scripts/setup.sh test
	@sh scripts/interop/install.sh .venv/interop
	$(BIN)/python -m scripts.interop .venv/interop

docs:
	@sh scripts/setup.sh run
	$(BIN)/python -m scripts.tool_reference > docs/tools.md

# The README's pictures, from the demo profile.
pictures:
	@sh scripts/setup.sh run
	$(BIN)/python -m scripts.screenshots docs/pictures

install uninstall:
	@sh scripts/install.sh $@ "$(PREFIX)"
