image: building.pgm
mode: trinary
resolution: 0.05
origin: [0.0, 0.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
astar_grid_planner:
  format: 2
  start: [4.025, 1.525]
  goal: [22.275, 13.525]
  model: {preset: robot}
