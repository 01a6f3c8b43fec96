cimport cython

@cython.final
cdef class Log:
    cdef long long[::1] g
    cdef int[:, ::1] links
    cdef int[::1] newest
    cdef int base, size, capacity, pops

    cdef begin(self)
    cdef make_room(self, int count)
    cdef int offer(self, int cell, long long g, int parent) noexcept nogil
    cdef int pop(self, int cell) noexcept nogil
