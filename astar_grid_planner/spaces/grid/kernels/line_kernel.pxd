cimport cython

@cython.final
cdef class LinePricer:
    cdef unsigned char[:, ::1] blocked, costs
    cdef double[::1] weights
    cdef unsigned char[:, :, :, ::1] sides
    cdef unsigned char[:, ::1] block_costs
    cdef int block_shift

    cdef double price(self, double x, double y, double dx, double dy, int clearance) noexcept nogil
    cdef long long price_units(
        self, double x, double y, double to_x, double to_y, int clearance, long long per_cell
    ) noexcept nogil
    cdef bint _touches_blocked(self, double x, double y) noexcept nogil
    cdef double _leap(self, int column, int row, double x, double y, double dx, double dy) noexcept nogil
