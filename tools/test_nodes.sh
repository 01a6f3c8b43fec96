#!/usr/bin/env bash
# Run the node tests against real rclpy: the sourced ROS 2 if there is one, else wheels.
set -euo pipefail
cd "$(dirname "$0")/.."

if python3 -c 'import rclpy' 2>/dev/null; then
  # Install into a venv that is also an ament prefix, so that `ros2 launch` finds the package.
  prefix=$PWD/.venv-ros
  python3 -m venv --system-site-packages "$prefix"
  "$prefix/bin/pip" install --quiet '.[test]'
  ln -sfn ../bin "$prefix/lib/astar_grid_planner"
  site=$("$prefix/bin/python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
  export PYTHONPATH=$site:${PYTHONPATH:-} AMENT_PREFIX_PATH=$prefix:${AMENT_PREFIX_PATH:-}
else
  prefix=$PWD/.ros-wheels
  if ! cat tools/ros_wheels.{py,txt} | cmp -s - "$prefix/installed.txt"; then
    .venv/bin/python tools/ros_wheels.py
    cat tools/ros_wheels.{py,txt} >"$prefix/installed.txt"
  fi
  export PYTHONPATH=$PWD AMENT_PREFIX_PATH=$prefix
  if [ -e "$prefix/bin/cross-python" ]; then
    # These kernels lie beside this machine's own. Each Python takes those with its suffix.
    "$prefix/bin/cross-python" setup.py --quiet build_ext --inplace \
      --build-temp "$prefix/build/temp" --build-lib "$prefix/build/lib"
  fi
  unset PYTHONDONTWRITEBYTECODE  # emulated imports are far too slow without it
  # Nodes start as copies of one Python, and a copy must not inherit OpenBLAS's threads.
  export ASTAR_GRID_FORK_NODES=1 OPENBLAS_NUM_THREADS=1
fi

# Jazzy's launch_testing plugin crashes newer versions of pytest.
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
run=("$prefix/bin/python" -m pytest test/ros "$@")
if unshare --map-root-user --net ip link set lo up 2>/dev/null; then
  exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "${run[@]}"
fi
exec "${run[@]}"
