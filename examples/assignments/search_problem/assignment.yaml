format: 1
title: Search in a problem that you cannot see
seed: 2027
file: search.py
starter: starter.py
tasks:
  - {function: depth_first, search: dfs, form: graph, adapter: adapter.py, points: 3}
  - {function: a_star, search: astar, form: graph, adapter: adapter.py, points: 7}
