cimport cython

@cython.final
cdef class Bound:
    cdef unsigned short[:, ::1] landmarks
    cdef long long[:, ::1] to_goal
    cdef int goal, block_shift, cell_count, width
    cdef long long quantum, slack

    cdef long long at(self, int cell, int x, int y) noexcept nogil
    cdef inline long long _by_corners(self, int x, int y) noexcept nogil
    cdef inline long long _by_landmarks(self, int cell) noexcept nogil
    cdef inline unsigned short _widest_gap(self, int cell, Py_ssize_t first) noexcept nogil
