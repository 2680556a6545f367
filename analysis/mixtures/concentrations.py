"""Compares the fitted amounts with known concentrations in the samples' metadata."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.optimize import linear_sum_assignment

from spectral_pca.analysis.core.arrays import Indices, Vector
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.series_columns import quantities_named
from spectral_pca.analysis.core.spectra import Spectra, is_numeric
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.maps.positions import other_than_positions
from spectral_pca.analysis.mixtures.matching import Match
from spectral_pca.analysis.validation.metrics import root_mean_square_error

# These thresholds are ours. A column is paired with a reference by its values alone only if they follow the amounts too
# closely for chance.
_FEWEST_TO_PAIR = 5
_LEAST_R_SQUARED = 0.8
_FEWEST_TO_FIT = 3  # with fewer, a fitted factor makes almost any amounts agree


@dataclass(frozen=True, eq=False)
class Comparison:
    """One reference's amounts against a column, for the k samples that have a value in it, which stand at `places`.

    An amount times `factor` is in the column's unit. The factor is the reference's own value in that column, or else is
    fitted by a line through the origin, or is assumed to be 1 if the values are too few for that. known, found, low and
    high are (k,), all in the column's unit.
    """

    reference: str
    column: str
    factor: float
    factor_source: Literal["reference", "fitted", "assumed"]
    places: Indices
    known: Vector
    found: Vector
    low: Vector
    high: Vector

    @property
    def rmse(self) -> float:
        return root_mean_square_error(self.known, self.found, fitted_parameters=int(self.factor_source == "fitted"))

    @property
    def within_intervals(self) -> int:
        return int(np.count_nonzero((self.low <= self.known) & (self.known <= self.high)))

    @property
    def summary(self) -> str:
        factor = {
            "reference": f"The reference's stated concentration is {self.factor:.4g}.",
            "fitted": f"The reference's concentration, {self.factor:.4g}, was estimated from these values.",
            "assumed": "The reference's concentration is assumed to be 1.",
        }[self.factor_source]
        return (
            f"Against the column “{self.column}”, the root mean square error is {self.rmse:.2g}. The intervals, which"
            f" leave out errors of preparation, hold {self.within_intervals:,} of"
            f" {count(len(self.known), 'known value')}. {factor}"
        )


def known_values(spectra: Spectra, samples: Iterable[str]) -> dict[str, Vector]:
    """The numeric columns that have a value for any of those samples. A map's positions are no concentrations."""
    rows = spectra.rows_named(samples)
    numeric = [name for name in other_than_positions(spectra) if is_numeric(spectra.metadata[name])]
    columns = {name: spectra.metadata[name][rows] for name in numeric}
    return {name: values for name, values in columns.items() if not np.isnan(values).all()}


def compare(
    found: Match, known: Mapping[str, Vector], references: Spectra, asked: Mapping[str, str] | None = None
) -> dict[str, Comparison]:
    """A comparison for each reference that is paired with one of the `known` columns (n,), by the reference's name.

    `asked` gives a column, or "" for none, to some references by name. The others are paired automatically.
    """
    asked = asked or {}
    for reference, column in asked.items():
        if reference not in references.names:
            raise UserError(f"No reference is named “{reference}”. The references are {listed(references.names)}.")
        if column and column not in known:
            others = f"The columns of numbers are {listed(known, 12)}." if known else "They have no column of numbers."
            raise UserError(f"The samples have no concentrations in a column “{column}”. {others}")
    unpaired = [i for i, name in enumerate(references.names) if name not in asked]
    unused = [column for column in known if column not in asked.values()]
    scores = np.array(
        [[_suitability(found, references, i, column, known[column]) for column in unused] for i in unpaired]
    ).reshape(len(unpaired), len(unused))
    pairs = zip(*linear_sum_assignment(scores, maximize=True), strict=True)
    columns = {references.names[unpaired[i]]: unused[j] for i, j in pairs if scores[i, j]} | dict(asked)
    return {
        name: _comparison(found, references, i, columns[name], known[columns[name]])
        for i, name in enumerate(references.names)
        if columns.get(name)
    }


def _suitability(found: Match, references: Spectra, index: int, column: str, known: Vector) -> float:
    """A score for pairing a column with a reference, or 0 if nothing suggests that pair.

    The strongest sign is that only this reference has a concentration in that column. The next is that the heading
    names the reference, and the weakest is that the values are proportional to its amounts. That is no sign in a
    column such as the time, which a product's amount follows too.
    """
    own = _own_values(references, column)
    only_holder = len(own) > 1 and np.flatnonzero(own > 0).tolist() == [index]
    name = _words(references.names[index])
    named = bool(name) and name <= _words(column)
    has_value = ~np.isnan(known)
    amounts, known = found.fit.amounts[has_value, index], known[has_value]
    r_squared = 0.0
    varies = len(known) >= _FEWEST_TO_PAIR and np.ptp(known)
    if varies and found.references[index].answer != "not found" and not quantities_named(column):
        r_squared = 1 - float(np.mean((known - _slope(amounts, known) * amounts) ** 2) / known.var())
    return 4 * only_holder + 2 * named + (r_squared if r_squared >= _LEAST_R_SQUARED else 0)


def _comparison(found: Match, references: Spectra, index: int, column: str, known: Vector) -> Comparison:
    places = np.flatnonzero(~np.isnan(known))
    amounts, low, high = (each[places, index] for each in (found.fit.amounts, found.fit.low, found.fit.high))
    own, slope = float(_own_values(references, column)[index]), _slope(amounts, known[places])
    source: Literal["reference", "fitted", "assumed"]
    if own > 0:
        factor, source = own, "reference"
    elif len(places) >= _FEWEST_TO_FIT and slope > 0:
        factor, source = slope, "fitted"
    else:
        factor, source = 1.0, "assumed"
    scaled = factor * amounts, factor * low, factor * high
    return Comparison(references.names[index], column, factor, source, places, known[places], *scaled)


def _own_values(references: Spectra, column: str) -> Vector:
    """The references' values (m,) in their column of that name, or zeros."""
    values = references.metadata.get(column)
    return values if values is not None and is_numeric(values) else np.zeros(len(references))


def _slope(amounts: Vector, known: Vector) -> float:
    """The slope of the least-squares line through the origin."""
    return float(amounts @ known / (amounts @ amounts)) if amounts.any() else 0.0


def _words(name: str) -> set[str]:
    """'concCu (mol/L)' has conc, cu, mol and l."""
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
