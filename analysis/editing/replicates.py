"""Averages the replicates of each specimen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spectral_pca.analysis.core.names import distinct, unused_name
from spectral_pca.analysis.core.spectra import Column, Spectra, is_numeric
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.editing import Edited
from spectral_pca.analysis.editing.cells import cells_of

REPLICATES = "replicates"


def average_replicates(spectra: Spectra, labels: Sequence[str], column: str) -> Edited:
    """One mean spectrum for each label, named after it. Samples without a label stay as they are.

    A value that is missing in one replicate is missing in the mean, because averaging only the others would put a step
    into the spectrum. Other columns keep any value that the replicates agree on. `column` is only used in the notes.
    """
    groups = groups_of(labels)
    values = np.empty((len(groups), len(spectra.x)))
    for mean, rows in zip(values, groups, strict=True):
        np.sum(spectra.values[rows] / len(rows), axis=0, out=mean)

    metadata, differing = {}, []
    for name, cells in spectra.metadata.items():
        agreed, lost = _shared_values(cells, groups)
        if lost:
            differing.append(f"“{name}”")
        if not lost or any(cells_of(agreed)):
            metadata[name] = agreed
    metadata[unused_name(REPLICATES, metadata)] = np.array([len(rows) for rows in groups], dtype=float)
    names = distinct([labels[rows[0]] or spectra.names[rows[0]] for rows in groups])

    unlabelled = labels.count("")
    notes = [
        f"Averaged {count(len(spectra) - unlabelled, 'spectrum')} into {len(groups) - unlabelled:,} by “{column}”."
    ]
    if unlabelled:
        notes.append(f"Kept {count(unlabelled, 'spectrum')} with no “{column}” unchanged.")
    if differing:
        notes.append(f"Some replicates differ in {listed(differing)}, so their mean spectrum has an empty cell there.")
    return Edited(replace(spectra, values=values, names=names, metadata=metadata), tuple(notes))


def groups_of(labels: Sequence[str]) -> list[list[int]]:
    """The rows of each label, in order of first appearance. A row without a label is a group by itself."""
    members: dict[str | int, list[int]] = {}
    for row, label in enumerate(labels):
        members.setdefault(label or row, []).append(row)
    return list(members.values())


def _shared_values(column: Column, groups: list[list[int]]) -> tuple[Column, bool]:
    """The value that each group's filled cells agree on, and whether any group disagrees."""
    texts = cells_of(column)
    agreed = np.full(len(groups), np.nan if is_numeric(column) else "", dtype=column.dtype)
    lost = False
    for group, rows in enumerate(groups):
        filled = {texts[row]: row for row in rows if texts[row]}
        if len(filled) == 1:
            agreed[group] = column[filled.popitem()[1]]
        lost |= len(filled) > 1
    return agreed, lost
