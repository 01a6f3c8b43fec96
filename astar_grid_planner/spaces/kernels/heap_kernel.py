"""A binary heap of (f, h, name), smallest first. Compiled by Cython."""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from . import layout

FIRST_CAPACITY = 1 << 12


class Heap:
    """`push` needs `size < capacity`, and `pop` needs `size > 0`. Neither needs the GIL."""

    def __init__(self) -> None:
        self.size, self.capacity = 0, FIRST_CAPACITY
        self.items = np.empty(layout.ITEM_SIZE * self.capacity, dtype=np.int64).data

    def make_room(self, count: cython.Py_ssize_t) -> None:
        if self.size + count > self.capacity:
            capacity = 2 * (self.size + count)
            self.items = np.resize(np.asarray(self.items), layout.ITEM_SIZE * capacity).data
            self.capacity = capacity

    def push(self, f: cython.longlong, h: cython.longlong, name: cython.longlong) -> cython.void:
        self.size += 1
        self._rise(self.size - 1, f, h, name)

    def pop(self) -> cython.longlong:
        """Take out the smallest item, and give its name."""
        name: cython.longlong = self.items[layout.ITEM_NAME]
        self.size -= 1
        last: cython.Py_ssize_t = self.size
        hole: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        # The hole sinks to the bottom, and the last item rises from there.
        while 2 * hole + 2 <= last:
            child: cython.Py_ssize_t = 2 * hole + 2
            at = layout.ITEM_SIZE * (child - 1)
            child -= self._beats(
                self.items[at + layout.ITEM_F],
                self.items[at + layout.ITEM_H],
                self.items[at + layout.ITEM_NAME],
                child,
            )
            self._copy(child, hole)
            hole = child
        if hole != last:
            at = layout.ITEM_SIZE * last
            self._rise(
                hole,
                self.items[at + layout.ITEM_F],
                self.items[at + layout.ITEM_H],
                self.items[at + layout.ITEM_NAME],
            )
        return name

    def _beats(
        self, f: cython.longlong, h: cython.longlong, name: cython.longlong, at: cython.Py_ssize_t
    ) -> cython.bint:
        other_f: cython.longlong = self.items[layout.ITEM_SIZE * at + layout.ITEM_F]
        other_h: cython.longlong = self.items[layout.ITEM_SIZE * at + layout.ITEM_H]
        other_name: cython.longlong = self.items[layout.ITEM_SIZE * at + layout.ITEM_NAME]
        # `|` and `&` leave the processor no branch to guess.
        wins_tie: cython.bint = (h < other_h) | ((h == other_h) & (name < other_name))
        return (f < other_f) | ((f == other_f) & wins_tie)

    def _copy(self, source: cython.Py_ssize_t, target: cython.Py_ssize_t) -> cython.void:
        field: cython.Py_ssize_t
        for field in range(layout.ITEM_SIZE):
            value: cython.longlong = self.items[layout.ITEM_SIZE * source + field]
            self.items[layout.ITEM_SIZE * target + field] = value

    def _rise(
        self, hole: cython.Py_ssize_t, f: cython.longlong, h: cython.longlong, name: cython.longlong
    ) -> cython.void:
        while hole > 0 and self._beats(f, h, name, (hole - 1) >> 1):
            self._copy((hole - 1) >> 1, hole)
            hole = (hole - 1) >> 1
        self.items[layout.ITEM_SIZE * hole + layout.ITEM_F] = f
        self.items[layout.ITEM_SIZE * hole + layout.ITEM_H] = h
        self.items[layout.ITEM_SIZE * hole + layout.ITEM_NAME] = name
