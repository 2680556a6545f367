"""Gaps in an axis: regions that were cut out or never measured. Filters and interpolation never cross one."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spectral_pca.analysis.core.arrays import Mask, Vector

# A gap is this many times the spacing nearby. Our choice: a few missing points, or a change of spacing, are not a gap.
_GAP_RATIO = 4.5


def axis_gaps(x: Vector) -> Mask:
    """Marks which of the p − 1 intervals between neighbouring points are gaps. The rule is our own.

    An interval is compared with the second longest of the ten around it, so that one gap doesn't hide the next.
    """
    steps = np.diff(x)
    if len(steps) < 4 or steps.max() <= _GAP_RATIO * steps.min():
        return np.zeros(len(steps), dtype=bool)
    neighbours = np.delete(sliding_window_view(np.pad(steps, 5), 11), 5, axis=1)
    return steps > _GAP_RATIO * np.sort(neighbours, axis=1)[:, -2]
