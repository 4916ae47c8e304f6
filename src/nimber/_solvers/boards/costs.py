"""What the board solvers' work costs, in the moves that `Limits` counts."""

# The interpreter gets through this many moves in less than the time that Numba takes to load.
PATIENCE = 150_000
# A move of the compiled search takes as long as this many in a kernel that only fills in a table.
COST_OF_A_MOVE = 20
