"""The axis that parts share, and the parts that share too little of it."""

import numpy as np

from analysis.arrays import Vector
from analysis.combining.part import Part, Remarks, total_weight
from analysis.interpolation import slack
from analysis.wording import number

_CANDIDATES = 200


def overlapping(parts: list[Part], least_share: float, remarks: Remarks) -> list[Part]:
    """The parts that together keep `least_share` of the usual range. The others are refused.

    So is a part that lies mostly beside the usual range, although it has that much in common with it.
    """
    ends = np.array([(part.spectra.x[0], part.spectra.x[-1]) for part in parts])
    usual = _usual(parts, ends)
    low, high = ends[usual]
    width = high - low
    shared = np.minimum(ends[:, 1], high) - np.maximum(ends[:, 0], low)
    strays = set()
    for index in np.argsort(-shared, kind="stable"):
        start, stop = ends[index]
        mostly_beside = shared[index] < 0.5 * min(width, stop - start)
        if mostly_beside or min(high, stop) - max(low, start) < least_share * width:
            strays.add(int(index))
        else:
            low, high = max(low, start), min(high, stop)
    for stray in sorted(strays):
        part = parts[stray]
        remarks.refuse(
            part.subject,
            f"It covers {part.spectra.span}, which shares {'too little' if shared[stray] > 0 else 'nothing'} with"
            f" the other spectra ({parts[usual].spectra.span}). Load it by itself, or correct its units.",
        )
    return [part for index, part in enumerate(parts) if index not in strays]


def _usual(parts: list[Part], ends: Vector) -> int:
    """The part whose range is most like the others', by their overlap as a share of their union."""
    for index, part in enumerate(parts):
        if part.anchor:
            return index
    weights = np.array([part.weight for part in parts])
    heaviest = np.argsort(-weights, kind="stable")[:10]
    candidates = np.union1d(heaviest, np.arange(0, len(parts), max(1, len(parts) // _CANDIDATES)))

    def likeness(index: int) -> float:
        low, high = ends[index]
        common = np.maximum(np.minimum(ends[:, 1], high) - np.maximum(ends[:, 0], low), 0)
        union = np.maximum(ends[:, 1], high) - np.minimum(ends[:, 0], low)
        return round(float(weights @ np.divide(common, union, out=np.ones(len(parts)), where=union > 0)), 9)

    return max(candidates.tolist(), key=likeness)


def common_axis(parts: list[Part]) -> Vector:
    """The axis that most spectra have, inside the range that all cover. It may be empty.

    Where several axes tie, the one of middling fineness is taken, so that one odd file doesn't set the size.
    """
    low = max(part.spectra.x[0] for part in parts)
    high = min(part.spectra.x[-1] for part in parts)
    users: dict[bytes, list[Part]] = {}
    for part in parts:
        users.setdefault(part.spectra.x.tobytes(), []).append(part)
    most = max(map(total_weight, users.values()))
    tied = [group[0].spectra.x for group in users.values() if total_weight(group) == most]
    inside = [x[(x >= low - slack(x)) & (x <= high + slack(x))] for x in tied]
    middling = sorted(map(len, inside))[len(inside) // 2]
    return next(x for x in inside if len(x) == middling)


def range_setters(parts: list[Part], axis: Vector) -> str:
    """Which sources cut the range short, in words, or "" if none loses more than a step or two."""
    if len(axis) < 2:
        return ""
    margin = 2 * (axis[-1] - axis[0]) / (len(axis) - 1)
    latest = max(parts, key=lambda part: part.spectra.x[0])
    earliest = min(parts, key=lambda part: part.spectra.x[-1])
    causes = []
    if any(part.spectra.x[0] < axis[0] - margin for part in parts):
        causes.append(f"{latest.subject} starts at {number(latest.spectra.x[0])}")
    if any(part.spectra.x[-1] > axis[-1] + margin for part in parts):
        causes.append(f"{earliest.subject} ends at {number(earliest.spectra.x[-1])}")
    return ", and ".join(causes)
