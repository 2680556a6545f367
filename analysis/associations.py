"""How each component relates to each metadata column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.arrays import Mask, Matrix, Vector
from analysis.pca import PcaModel
from analysis.spectra import FILE, Column, Spectra, is_numeric
from analysis.wording import count

_LEAST_FREEDOM = 2  # residual degrees of freedom; with one, a single pair of spectra decides the figure
_FALSE_ALARMS = 0.05


@dataclass(frozen=True, eq=False)
class Association:
    """One column against k components, over the `samples` training spectra that have a value in it.

    For a numeric column `classes` is None, shares (k,) are r², and signs (k,) are those of r.
    For a class column shares are ε², the share of the scores' variance between classes less what chance would give,
    and signs are all 1. `clear` (k,) marks those that chance gives in under 5 % of whole tables.
    """

    column: str
    samples: int
    classes: int | None
    shares: Vector
    signs: Vector
    p_values: Vector
    clear: Mask


@dataclass(frozen=True)
class Associations:
    """The notes name the columns that were left out, and those with empty cells."""

    columns: tuple[Association, ...]
    notes: tuple[str, ...]


def associations(model: PcaModel, spectra: Spectra) -> Associations:
    """spectra is the data set that the model was fitted on."""
    usable, notes = {}, []
    for name, whole in spectra.metadata.items():
        column = whole[model.rows]
        filled = np.isfinite(column) if is_numeric(column) else column != ""
        if obstacle := _obstacle(column[filled]):
            if name != FILE:  # which nobody made as a label
                notes.append(f"“{name}” is left out: {obstacle}.")
            continue
        usable[name] = column, filled
        if not filled.all():
            notes.append(f"“{name}” is judged on the {filled.sum():,} of {len(filled):,} spectra that have a value.")
    level = _FALSE_ALARMS / max(len(usable) * model.components, 1)
    found = (_relate(name, column[filled], model.scores[filled], level) for name, (column, filled) in usable.items())
    return Associations(tuple(found), tuple(notes))


def _obstacle(values: Column) -> str | None:
    n, distinct = len(values), len(pd.unique(values))
    if n == 0:
        return "it is empty"
    if distinct == 1:
        return "it has only one value"
    if is_numeric(values):
        return f"only {n} spectra have a value" if n - 2 < _LEAST_FREEDOM else None
    if n - distinct < _LEAST_FREEDOM:
        return f"with {count(distinct, 'class', 'classes')} among {n:,} spectra, it would account for any component"
    return None


def _relate(name: str, values: Column, scores: Matrix, level: float) -> Association:
    """A regression on the values, or an analysis of variance on the classes. scores is (n, k)."""
    n = len(values)
    centred = scores - scores.mean(axis=0)
    if is_numeric(values):
        deviations = values - values.mean()
        along = deviations @ centred / np.linalg.norm(deviations)
        classes, freedom, explained, signs = None, 1, along**2, np.where(along < 0, -1.0, 1.0)
    else:
        labels = pd.factorize(values)[0]
        sizes = np.bincount(labels)
        explained = np.array([np.sum(np.bincount(labels, score) ** 2 / sizes) for score in centred.T])
        classes, freedom, signs = len(sizes), len(sizes) - 1, np.ones(len(explained))

    total = np.sum(centred**2, axis=0)
    varies = total > 1e-20 * np.sum(scores**2, axis=0)
    r2 = np.minimum(np.divide(explained, total, out=np.zeros(len(total)), where=varies), 1)
    # By chance R² follows a beta distribution, which is the F test in another form.
    p_values = special.betaincc(freedom / 2, (n - 1 - freedom) / 2, r2)
    shares = r2 if classes is None else np.maximum(1 - (1 - r2) * (n - 1) / (n - classes), 0)
    return Association(name, n, classes, shares, signs, p_values, p_values < level)
