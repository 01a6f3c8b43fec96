cimport cython

@cython.final
cdef class Body:
    cdef unsigned short[:, ::1] clearance
    cdef unsigned char[:, ::1] walls
    cdef double[:, ::1] edges
    cdef double middle_ahead, middle_left, inner, outer, reach, padding, finest
    cdef double start_x, start_y, start_padding
    cdef double from_x, from_y, from_yaw, from_cos, from_sin
    cdef double x, y, yaw, cosine, sine, middle_x, middle_y

    cdef void put(self, double x, double y, double yaw) noexcept nogil
    cdef void slide(self, double ahead, double left, double turn) noexcept nogil
    cdef void stay(self) noexcept nogil
    cdef bint can_drive(self, double ahead, double left, double turn) noexcept nogil
    cdef bint has_clearance(self, double margin) noexcept nogil
    cdef double _padding(self) noexcept nogil
    cdef double _clearance_at(self, double x, double y) noexcept nogil
    cdef bint _is_near_wall(self, double x, double y, double dx, double dy, double margin) noexcept nogil
