"""A class's spectra as one data set, which no single contribution can spoil."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.combining import combine
from analysis.combining.part import Loaded, Part, Remarks
from analysis.limits import Limits
from analysis.spectra import Spectra

CONTRIBUTOR = "contributor"
_LEAST_SHARE = 0.9


def pooled(contributions: Sequence[tuple[str, Spectra]], limits: Limits) -> Loaded:
    """The spectra of each (contributor, spectra) together, with a column that says whose they are.

    Each contributor has one vote on range and quantity, however much they hand in and whoever was first. A
    contribution that would cost the others over a tenth of their range, by its ends or its gaps, is left out.
    """
    remarks = Remarks()
    handed_in = [name for name, _ in contributions]
    complete = [float(np.mean(~np.isnan(spectra.values).any(axis=0))) for _, spectra in contributions]
    usual = sorted(complete)[len(complete) // 2] if complete else 1.0
    parts = []
    for (name, spectra), share in zip(contributions, complete, strict=True):
        if share < _LEAST_SHARE * usual:
            remarks.refuse(name, "The spectra have so many gaps that the others would lose much of their range.")
            continue
        metadata = {**spectra.metadata, CONTRIBUTOR: np.full(len(spectra), name, dtype=object)}
        parts.append(Part(name, replace(spectra, metadata=metadata), 1 / handed_in.count(name)))
    return combine(parts, limits, remarks, _LEAST_SHARE)
