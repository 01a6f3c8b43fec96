"""How the kernels pack their data. Bit 0 is on the right in each drawing.

setup.py turns the whole numbers of this file into constants of C, so they cost no time.
"""

# A direction is an index into DIRECTIONS:
#
#     5 1 4
#     2 . 0      y is up
#     6 3 7
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
EAST, NORTH, WEST, SOUTH, NORTH_EAST, NORTH_WEST, SOUTH_WEST, SOUTH_EAST = range(8)
DIRECTION_COUNT = len(DIRECTIONS)
DIRECTION_MASK = DIRECTION_COUNT - 1
STRAIGHT_COUNT = NORTH_EAST
"""The directions below this are straight, and the others are diagonal."""

# An arrival is the direction in which a cell was entered. The start was entered FROM_NOWHERE.
FROM_NOWHERE = DIRECTION_COUNT
ARRIVAL_BITS = 4
ARRIVAL_MASK = (1 << ARRIVAL_BITS) - 1

# The surroundings of a cell, 16 bits. The slope is how much the costs around the cell vary.
#
#     | unused | slope: 2 bits | is the neighbour open? one bit for each direction |
SLOPE_SHIFT = DIRECTION_COUNT
OPEN_MASK = (1 << SLOPE_SHIFT) - 1
LEVEL, GENTLE, STEEP = range(3)
SLOPE_COUNT = STEEP + 1

# A move list, 32 bits, is found in a move table at `surroundings << ARRIVAL_BITS | arrival`.
# It holds up to eight moves, and reads 0 once all are taken out.
#
#     | ... | IS_MOVE | direction: 3 bits | IS_MOVE | direction: 3 bits |
#           '------- second move ---------'-------- first move ---------'
IS_MOVE = DIRECTION_COUNT
MOVE_BITS = 4

# The cost of a step is found at `direction * COST_COUNT + the cost of the cell`.
COST_COUNT = 256

# The bucket search's word for a cell, 64 bits. Its credit is `base - g`, so more is better.
#
#     | credit | EXPANDED | arrival: 4 bits |
EXPANDED = 1 << ARRIVAL_BITS
CREDIT_SHIFT = ARRIVAL_BITS + 1

# A bucket is a linked list of pairs in one array. The index NO_PAIR ends a list.
PAIR_CELL, PAIR_NEXT = range(2)
PAIR_SIZE = 2
NO_PAIR = 0

# A jump run, 16 bits, is found at `cell * STRAIGHT_COUNT + direction`.
#
#     | TURNS_HERE: it ends at a jump point, not at a wall | its length in cells: 15 bits |
TURNS_HERE = 1 << 15
RUN_LENGTH_MASK = TURNS_HERE - 1

# An item of the heap is three numbers of 64 bits, which are compared in this order.
#
#     | f | h | name |        name = | cell: 32 bits | entry in the log: 32 bits |
ITEM_F, ITEM_H, ITEM_NAME = range(3)
ITEM_SIZE = 3
NAME_SHIFT = 32
ENTRY_MASK = (1 << 31) - 1

# An entry of the log has its g in one array, and three links in another. Its end is WAITING,
# or the number of the pop that took it, or minus the number of the pop that bettered it.
LINK_CELL, LINK_PARENT, LINK_END = range(3)
LINK_COUNT = 3
WAITING = 0
NO_ENTRY = -1

# What `advance` gives.
RUNNING, FOUND, EXHAUSTED = range(3)

# Which of its two cells a step is charged for.
CHARGE_ENTERED, CHARGE_LEFT, CHARGE_CHEAPER = range(3)
NO_GOAL = -1

# The heuristics of `units.HEURISTICS`.
ZERO, MANHATTAN, OCTILE, EUCLIDEAN, CHEBYSHEV = range(5)

# When a cell that has been discovered takes a new parent.
IF_CHEAPER_AND_WAITING, IF_CHEAPER, IF_WAITING, NEVER_AGAIN = range(4)

# The block shift of a `Bound` that has no `Guide`.
NO_GUIDE = -1

# Landmarks are compared this many at a time, which is one vector instruction.
LANDMARK_GROUP = 8

# Where a straight line may run. IN_OPEN_CELLS, it touches no blocked cell, not even at a corner.
# BETWEEN_OPEN_CENTRES, the four cell centres around each of its points are open. No wall is
# nearer to the point than to one of those centres, so a disc that fits at them fits on the line.
ANYWHERE, IN_OPEN_CELLS, BETWEEN_OPEN_CENTRES = range(3)

# In Theta*, a line wins a tie with the two lines that it replaces, whatever the rounding.
STRAIGHTER = 1 + 1e-7

# In NavFn's wave, a cell's state is its cost, plus LISTED while it waits for a later sweep.
LISTED = 256
# What an update saw: the potentials of its four neighbours, and then its own new one.
SEEN_NEW = 4
SEEN_SIZE = SEEN_NEW + 1

# A segment of a vehicle's path is one steady motion, in the vehicle's own frame.
AHEAD, LEFT, TURN = range(3)
CURVE_SEGMENTS = 5
"""No Dubins or Reeds-Shepp curve has more."""
MOST_CURVES = 64

# A row of a table of moves names its segments and the heading in which it ends.
MOVE_FIRST_SEGMENT, MOVE_END_SEGMENT, MOVE_HEADING = range(3)

# A row of the vehicle search's log is one state that joined the frontier. Like LINK_END,
# STATE_END is WAITING, or the pops when it was expanded, or minus the pops when it was replaced.
STATE_HEADING, STATE_GEAR, STATE_LEVEL, STATE_PARENT, STATE_MOVE, STATE_END = range(6)
STATE_SIZE = 6
AT_GOAL = -1
"""The heading and the move of the goal's state, which a curve reaches."""
LEVELS = 3
"""Near walls, bins and moves are smaller. Each level halves them."""

COST_UNITS = 1_000_000
"""A vehicle's costs are whole numbers, with this many for one cell of free floor."""
CLEARANCE_UNITS = 32
"""A cell's distance to the walls is kept in 16 bits, with this many for one cell."""
CLOSED_BLOCK = 255
