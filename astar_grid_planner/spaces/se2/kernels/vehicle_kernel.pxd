cimport cython

from .body_kernel cimport Body
from .curve_kernel cimport Curves
from .goal_distance_kernel cimport GoalDistances

@cython.final
cdef class Vehicle:
    cdef readonly Body body
    cdef readonly Curves curves
    cdef readonly GoalDistances distances
    cdef unsigned char[:, ::1] costs
    cdef double[::1] weights
    cdef double bin_side, goal_x, goal_y, goal_yaw, h_weight
    cdef double near, longest, region_x, region_y
    cdef readonly double region_radius
    cdef double arc, turn, line
    cdef double[:, ::1] approach
    cdef readonly int gear
    cdef int curve

    cdef long long cost(self, double x, double y, double yaw, int gear, double[:, ::1] segments, int first, int end) noexcept nogil
    cdef bint can_drive(self, double x, double y, double yaw, double[:, ::1] segments, int first, int end) noexcept nogil
    cdef long long join(self, double x, double y, double yaw, int gear, double to_x, double to_y, double to_yaw, long long below, int tries) noexcept nogil
    cdef long long finish(self, double x, double y, double yaw, int gear, long long below) noexcept nogil
    cpdef long long estimate(self, double x, double y, double yaw, int gear) noexcept nogil
    cpdef int level(self, double x, double y, double yaw) noexcept nogil
    cdef long long _stop_short(self, double x, double y, double yaw, int gear, double radius, long long below) noexcept nogil
    cdef double _find(self, int gear, double to_x, double to_y, double to_yaw, bint only_cheapest) noexcept nogil
    cdef double _weight(self) noexcept nogil
