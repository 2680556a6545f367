"""The biplot, which shows samples and wavelengths in one plane.

The scaling is Gabriel's (1971) principal component biplot, as described in R's documentation of `biplot.princomp`.
"""

import math
from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Matrix
from spectral_pca.analysis.pca.model import PcaModel


@dataclass(frozen=True, eq=False)
class Biplot:
    """points (m, 2) are the scores at unit variance, S·Λ^(−½). The arrows end at tips (p, 2), stretch·Fᵀ·Λ^(½).

    The dot product of a point and a tip, divided by `stretch`, approximates that sample's centred value at that
    wavelength. The cosine of the angle between two arrows approximates the correlation of their wavelengths.
    """

    points: Matrix
    tips: Matrix
    stretch: float


def biplot(model: PcaModel, scores: Matrix, pair: tuple[int, int]) -> Biplot:
    """scores is (m, k), and `pair` counts components from 0. The stretch is a round number that fills the plot."""
    plane = list(pair)
    deviations = np.sqrt(model.eigenvalues[plane])
    tips = model.loadings[plane].T * deviations
    reach = np.quantile(np.linalg.norm(model.scores[:, plane] / deviations, axis=1), 0.95)
    stretch = float(f"{reach / np.linalg.norm(tips, axis=1).max():.2g}")
    return Biplot(scores[:, plane] / deviations, stretch * tips, stretch)


def turning_points(tips: Matrix, most: int = 7) -> Indices:
    """The tips (p, 2) to label: local maxima of the distance from the origin, with no two close together.

    The rule and its constants are our own.
    """
    length = np.linalg.norm(tips, axis=1)
    reach = max(1, len(tips) // 40)
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(length, reach), 2 * reach + 1).max(axis=1)
    longest = length.max()
    peaks = np.flatnonzero((length == nearby) & (length > 0.2 * longest))
    chosen: list[int] = []
    for peak in peaks[np.argsort(-length[peaks], kind="stable")].tolist():
        if len(chosen) < most and all(math.dist(tips[other], tips[peak]) > 0.22 * longest for other in chosen):
            chosen.append(peak)
    return np.array(chosen, dtype=np.intp)
