cimport cython

@cython.final
cdef class Curves:
    cdef double radius, turn_penalty, reverse_penalty, cusp_cost, spin_cost
    cdef bint reverses, spins, only_cheapest, has_reversed
    cdef public bint slides
    cdef double[:, ::1] segments
    cdef double[::1] prices, lengths
    cdef int count, gear
    cdef double least, enough, side, direction, goal_yaw

    cdef double price(self, double ahead, double left, double turn, int gear) noexcept nogil
    cdef double find(self, double x, double y, double yaw, int gear, bint only_cheapest) noexcept nogil
    cdef int take(self) noexcept nogil
    cdef void _ending_left(self, double x, double y) noexcept nogil
    cdef void _ending_right(self, double x, double y) noexcept nogil
    cdef void _ending_anyhow(self, double x, double y) noexcept nogil
    cdef void _with_spins(self, double x, double y, double yaw) noexcept nogil
    cdef void _with_slide(self, double x, double y, double yaw) noexcept nogil
    cdef void _offer(self, double a, double b, double before, double line, double after, int last) noexcept nogil
    cdef void _arc(self, int index, double turn, int steer, bint forwards) noexcept nogil
    cdef void _segment(self, int index, double ahead, double turn) noexcept nogil
    cdef void _keep(self) noexcept nogil
