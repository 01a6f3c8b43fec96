PYTHON ?= python3
# A sourced ROS 2 must not leak its packages into the venv.
BIN := env -u PYTHONPATH .venv/bin
KERNELS := $(shell find astar_grid_planner -name '*_kernel.p*' -o -name layout.py)
BENCHMARKS := speed changes searches start large_maps marking vehicles compiling browser

.PHONY: demo lab site test lint test-old-cython test-core test-nodes bench

demo: .venv/installed
	@mkdir -p out
	$(BIN)/astar-grid run u_wall --plot out/u_wall.png
	$(BIN)/astar-grid run building --plot out/building.png
	@echo "The pictures are out/u_wall.png and out/building.png."

lab: .venv/installed
	$(BIN)/astar-grid lab

site: .venv/installed
	$(BIN)/python tools/site/build.py out/site --assignment "$(ASSIGNMENT)" --packages "$(PACKAGES)"

# The node tests mostly wait, so the others run beside them. Each part prints when it ends.
test: .venv/tools
	@$(MAKE) --no-print-directory --jobs=2 --output-sync=target \
		test-nodes lint test-old-cython test-core

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# colcon builds with Ubuntu 24.04's Cython, which takes less than the newest does.
test-old-cython: .venv/tools
	rm -rf build/old-cython
	$(BIN)/pip install --quiet --target build/old-cython cython==3.0.8 setuptools
	# Only the translation to C is tested, so the compiler is one that does nothing.
	PYTHONPATH=build/old-cython CC=true LDSHARED=true nice .venv/bin/python setup.py --quiet \
		build_ext --build-temp build/old-cython/temp --build-lib build/old-cython/lib

# Many tests start a Python, which needs its bytecode. `nice` lets the nodes keep their time.
test-core: .venv/tools
	env -u PYTHONDONTWRITEBYTECODE OPENBLAS_NUM_THREADS=1 nice $(BIN)/pytest --ignore test/ros \
		--numprocesses auto --maxprocesses 8 --dist worksteal

test-nodes: .venv/tools
	bash tools/test_nodes.sh

# Every benchmark runs, even if an earlier one misses a target.
bench: .venv/tools
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt setuptools
	@missed=; for name in $(BENCHMARKS); do \
		echo "## $$name"; $(BIN)/python benchmarks/$$name.py || missed="$$missed $$name"; \
	done; [ -z "$$missed" ] || { echo "These missed a target or failed:$$missed"; exit 1; }

.venv/installed: setup.py pyproject.toml $(KERNELS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/tools: .venv/installed tools/requirements.txt
	$(BIN)/pip install --quiet -r tools/requirements.txt
	@touch $@
