PYTHON ?= python3
# A sourced ROS 2 must not leak its packages into the venv.
BIN := env -u PYTHONPATH .venv/bin
KERNELS := $(shell find astar_grid_planner -name '*_kernel.p*' -o -name layout.py)

.PHONY: demo lab test lint test-old-cython test-core test-nodes bench

demo: .venv/installed
	@mkdir -p out
	$(BIN)/astar-grid run u_wall --plot out/u_wall.png
	$(BIN)/astar-grid run building --plot out/building.png
	@echo "The pictures are out/u_wall.png and out/building.png."

lab: .venv/installed
	$(BIN)/astar-grid lab

test: lint test-old-cython test-core test-nodes

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# colcon builds with Ubuntu 24.04's Cython, which takes less than the newest does.
test-old-cython: .venv/tools
	rm -rf build/old-cython && mkdir -p build/old-cython
	cp -r setup.py astar_grid_planner build/old-cython
	$(BIN)/pip install --quiet --target build/old-cython cython==3.0.8 setuptools
	# Only the translation to C is tested, so the compiler is one that does nothing.
	cd build/old-cython && env -u PYTHONPATH CC=true LDSHARED=true \
		../../.venv/bin/python setup.py --quiet build_ext

test-core: .venv/tools
	$(BIN)/pytest --ignore test/ros

test-nodes: .venv/tools
	bash tools/test_nodes.sh

bench: .venv/installed
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/marking.py
	$(BIN)/python benchmarks/vehicles.py

.venv/installed: setup.py pyproject.toml $(KERNELS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/tools: .venv/installed tools/requirements.txt
	$(BIN)/pip install --quiet -r tools/requirements.txt
	@touch $@
