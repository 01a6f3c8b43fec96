cimport cython

@cython.final
cdef class GoalDistances:
    cdef unsigned char[::1] costs
    cdef long long[::1] known
    cdef int[:, ::1] links, steps
    cdef int[::1] buckets
    cdef int side, width, height, start_x, start_y, waiting, ring
    cdef long long f

    cdef double at(self, double x, double y) noexcept nogil
    cdef int _block(self, double x, double y) noexcept nogil
    cdef void _expand_next(self) noexcept nogil
    cdef void _offer(self, int block, long long g, int x, int y) noexcept nogil
    cdef void _unlink(self, int block, int bucket) noexcept nogil
