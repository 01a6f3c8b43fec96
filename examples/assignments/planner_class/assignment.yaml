format: 1
title: A planner as a class
seed: 2027
file: planner.py
starter: starter.py
tasks:
  - function: AStar
    search: astar
    neighbours: 8
    cut_corners: always
    cells: x_y
    adapter: adapter.py
    points: {valid_path: 3, cheapest_path: 4, saves_work: 2, no_path: 1}
