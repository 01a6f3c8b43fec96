cimport cython

@cython.final
cdef class GridTables:
    cdef readonly int width, cell_count, neighbours
    cdef unsigned short[::1] surroundings
    cdef unsigned char[::1] costs
    cdef long long[::1] steps
    cdef unsigned int[::1] moves, moves_on_any_charge
    cdef int[::1] offsets, step_x, step_y
    cdef long long straight, diagonal, dearest

    cdef check_cell(self, int cell)
