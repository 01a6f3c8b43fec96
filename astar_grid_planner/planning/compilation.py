"""Whether the `*_kernel.py` modules were compiled at install."""

from ..grid import inflation_kernel, speck_kernel
from ..grid.collision import wall_kernel
from ..spaces.grid.kernels import (
    bucket_kernel,
    ordered_kernel,
    region_kernel,
    smoothing_kernel,
    theta_kernel,
)
from ..spaces.se2.kernels import binned_kernel, shortcut_kernel

# The other kernels are parts of these, which cannot be imported in compiled form without them.
_KERNELS = inflation_kernel, wall_kernel, bucket_kernel, ordered_kernel, region_kernel, theta_kernel
COMPILED = all(
    kernel.COMPILED
    for kernel in (*_KERNELS, speck_kernel, smoothing_kernel, binned_kernel, shortcut_kernel)
)
NOT_COMPILED = (
    "the search kernels are not compiled, so planning is far slower. "
    "Install a C compiler, the Python headers and Cython 3, then install this package again"
)
