PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install bench

demo test lint install:
	@$(PYTHON) run.py $@

# PARTS names some parts, and OPTIONS=--quick makes the inputs small.
bench: install .venv-peers/.installed
	@test -n "$(DATA)" || { echo 'Give the folder of ads and CVs: make bench DATA=FOLDER'; exit 2; }
	programs=$$($(BIN)/python scripts/get_programs.py) && PATH="$$PATH:$$programs" \
		$(BIN)/python -m benchmarks "$(DATA)" $(PARTS) $(OPTIONS)

# The node2vec package pins an old NumPy, so the peers cannot share the product's environment.
.venv-peers/.installed: benchmarks/peers/requirements.txt | install
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-peers
	$(BIN)/uv pip install --quiet --python .venv-peers/bin/python --requirements $<
	@touch $@
