format: 1
title: Planning on a grid
seed: 2027
file: planning.py
public_maps: [u_wall]
tasks:
  - {function: inflate, kind: inflation, points: 4}
  - {function: distance, kind: heuristic, neighbours: 8, points: 2}
  - {function: bfs, search: bfs, returns: [path, expanded], points: 4}
  - {function: a_star, search: astar, neighbours: 8, returns: [path, expanded], points: 10}
