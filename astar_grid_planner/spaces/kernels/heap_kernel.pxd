cimport cython

@cython.final
cdef class Heap:
    cdef long long[::1] items
    cdef Py_ssize_t size, capacity

    cdef make_room(self, Py_ssize_t count)
    cdef void push(self, long long f, long long h, long long name) noexcept nogil
    cdef long long pop(self) noexcept nogil
    cdef bint _beats(self, long long f, long long h, long long name, Py_ssize_t at) noexcept nogil
    cdef void _copy(self, Py_ssize_t source, Py_ssize_t target) noexcept nogil
    cdef void _rise(self, Py_ssize_t hole, long long f, long long h, long long name) noexcept nogil
