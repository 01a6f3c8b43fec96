"""The road map of Russell and Norvig's textbook, with its distances in kilometres."""

ROADS = """Arad Zerind 75, Arad Sibiu 140, Arad Timisoara 118, Zerind Oradea 71, Oradea Sibiu 151,
Timisoara Lugoj 111, Lugoj Mehadia 70, Mehadia Drobeta 75, Drobeta Craiova 120,
Craiova Rimnicu_Vilcea 146, Craiova Pitesti 138, Sibiu Rimnicu_Vilcea 80, Sibiu Fagaras 99,
Rimnicu_Vilcea Pitesti 97, Fagaras Bucharest 211, Pitesti Bucharest 101, Bucharest Giurgiu 90,
Bucharest Urziceni 85, Urziceni Hirsova 98, Hirsova Eforie 86, Urziceni Vaslui 142, Vaslui Iasi 92,
Iasi Neamt 87"""
TOWNS = """Arad 366 91 492, Bucharest 0 400 327, Craiova 160 253 288, Drobeta 242 165 299,
Eforie 161 562 293, Fagaras 176 305 449, Giurgiu 77 375 270, Hirsova 151 534 350, Iasi 226 473 506,
Lugoj 244 165 379, Mehadia 241 168 339, Neamt 234 406 537, Oradea 380 131 571, Pitesti 100 320 368,
Rimnicu_Vilcea 193 233 410, Sibiu 253 207 457, Timisoara 329 94 410, Urziceni 80 456 350,
Vaslui 199 509 444, Zerind 374 108 531"""


def _rows(text):
    return [[word.replace("_", " ") for word in row.split()] for row in text.split(",")]


TO_BUCHAREST = {town: int(h) for town, h, _, _ in _rows(TOWNS)}
POSITIONS = {town: (int(x), int(y)) for town, _, x, y in _rows(TOWNS)}
NEIGHBOURS = {town: [] for town in POSITIONS}
for one, other, km in _rows(ROADS):
    NEIGHBOURS[one].append((other, int(km)))
    NEIGHBOURS[other].append((one, int(km)))
