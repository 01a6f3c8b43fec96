cimport cython

from .tables_kernel cimport GridTables

@cython.final
cdef class JumpPoints:
    cdef GridTables grid
    cdef unsigned short[::1] runs

    cdef void _measure(self, int direction, int first_row, int end_row, int first_column, int end_column) noexcept nogil
    cdef unsigned int moves_after(self, int cell, int arrival) noexcept nogil
    cdef int jump(self, int cell, int direction, int goal) noexcept nogil
    cdef int _ray(self, int cell, int direction, int goal) noexcept nogil
