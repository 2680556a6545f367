"""Positions written beside the peaks of curves. A label gives way to a more important one, or is left out."""

from collections.abc import Sequence

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.peaks import Peak
from spectral_pca.components.figures.base import Trace, packed

# A label's width and height, as shares of the smallest plot that is drawn: 36 × 16 px in 290 × 135 px.
LABEL_SIZE = np.array([0.125, 0.12])


def range_with_room(values: Matrix, size: Vector = LABEL_SIZE) -> list[float]:
    """A range for the y axis that holds zero, these values, and a label beyond the highest and the lowest."""
    low, high = float(np.nanmin(values, initial=0)), float(np.nanmax(values, initial=0))
    room = 1.5 * float(size[1]) * (high - low or 1)
    return [low - (room if low < 0 else room / 4), high + (room if high > 0 else room / 4)]


def peak_labels(
    curves: Sequence[Sequence[Peak]],
    colours: Sequence[str],
    x_range: Sequence[float],
    y_range: Sequence[float],
    size: Vector = LABEL_SIZE,
) -> list[Trace]:
    """A trace for each curve's peaks, the most important first. Each curve's first is placed before all others."""
    ranked = [(rank, curve) for curve, peaks in enumerate(curves) for rank in range(len(peaks))]
    if len(curves) > 1:
        ranked.sort(key=lambda each: (each[0] > 0, -abs(curves[each[1]][each[0]].height)))
    points = np.reshape([(curves[curve][rank].position, curves[curve][rank].height) for rank, curve in ranked], (-1, 2))
    starts, ends = np.transpose([x_range, y_range])
    shares = (points - starts) / np.where(ends == starts, 1, ends - starts)
    sides = _free_sides(shares, np.sign(points[:, 1]), size)
    traces = []
    for curve, colour in enumerate(colours):
        own = [place for place in sides if ranked[place][1] == curve]
        texts = [curves[curve][ranked[place][0]].label for place in own]
        own_sides = np.array([sides[place] for place in own])
        traces.append(labels_beside(points[own], texts, own_sides, {"size": 4.5, "color": colour}))
    return traces


def _free_sides(peaks: Matrix, signs: Vector, size: Vector) -> dict[int, tuple[int, int]]:
    """Where the label of each of the peaks (m, 2) has room: centred on it, or else to its left or right.

    Peaks and the size are in shares of the plot. A peak whose label has no room is left out.
    """
    sides, taken = {}, np.empty((0, 2))
    for index, (peak, sign) in enumerate(zip(peaks, signs.astype(int).tolist(), strict=True)):
        for across in (0, -1, 1):
            centre = peak + np.array([across, sign]) * size / 2
            is_inside = size[0] / 2 <= centre[0] <= 1 - size[0] / 2
            if is_inside and _is_clear_of(taken, centre, size):
                sides[index], taken = (across, sign), np.vstack([taken, centre])
                break
    return sides


def apart(centres: Matrix, size: Vector) -> list[int]:
    """Which of the labels of that size (2,), centred at centres (m, 2), overlap no earlier one that is kept."""
    kept: list[int] = []
    for index, centre in enumerate(centres):
        if _is_clear_of(centres[kept], centre, size):
            kept.append(index)
    return kept


def _is_clear_of(others: Matrix, centre: Vector, size: Vector) -> bool:
    return bool((np.abs(others - centre) > size).any(axis=1).all())


def labels_beside(points: Matrix, texts: list[str], sides: Matrix, marker: Trace) -> Trace:
    """Texts beside points (m, 2). sides (m, 2) is −1, 0 or 1, for left to right and for below to above."""
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": packed(points[:, 0]),
        "y": packed(points[:, 1]),
        "marker": marker,
        "text": texts,
        "textposition": [
            f"{('bottom', 'middle', 'top')[up + 1]} {('left', 'center', 'right')[across + 1]}" for across, up in sides
        ],
        "textfont": {"size": 10.5, "weight": 600},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }
