"""The reference values that a calibration learns from, and which of their spectra are replicates."""

from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Vector
from spectral_pca.analysis.core.caching import ResultCache, no_cache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra, is_numeric
from spectral_pca.analysis.core.wording import count, listed, number
from spectral_pca.analysis.pca.model import fit
from spectral_pca.analysis.pca.specimens import Specimens, find_specimens
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.regression.written_numbers import numbers_in

FEWEST_SPECIMENS = 5  # our choice: the usual number of standards for a calibration line
_EXTREME = 1e30  # values beyond this, or closer together than its inverse, could overflow the sums of squares
# Our choice. Fewer distinct reference values are the levels of a design, and holding out a level would extrapolate.
_FEWEST_LEVELS = 10


class TooFewSpecimens(UserError):
    """There are enough spectra, but too many of them are taken as replicates."""


@dataclass(frozen=True, eq=False)
class References:
    """The column `name` of a data set of N spectra, with NaN in `values` (N,) where a sample has no reference value.

    `rows` (n,) are the calibration set: the recipe's training samples that have one. `specimens` is for those rows.
    `unit` is what the cells give after their numbers, if anything.
    """

    name: str
    values: Vector
    rows: Indices
    specimens: Specimens
    notes: tuple[str, ...]
    unit: str = ""

    @property
    def response(self) -> Vector:
        """The reference values (n,) of the calibration set."""
        return self.values[self.rows]


def response_columns(spectra: Spectra) -> list[str]:
    """The metadata columns that hold at least two different numbers, and so might be predicted."""
    numbers = {name: numbers_in(column)[0] for name, column in spectra.metadata.items()}
    return [name for name, values in numbers.items() if len(np.unique(values[~np.isnan(values)])) > 1]


def reference_values(spectra: Spectra, name: str) -> tuple[Vector, str]:
    """The numbers (N,) in that column, and any unit after them. Cells of text, such as "n.d.", count as empty."""
    column = spectra.column(name)
    values, unit = numbers_in(column)
    if not is_numeric(column) and np.isnan(values).all() and (texts := list(dict.fromkeys(filter(None, column)))):
        others = response_columns(spectra)
        advice = f"Choose a column of numbers: {listed(others)}." if others else "Add a column of reference values."
        raise UserError(
            f"The column “{name}” holds text ({listed((text[:40] for text in texts), 3)}), and a calibration predicts"
            f" a number. {advice} To tell classes apart, train a library."
        )
    return values, unit or spectra.column_units.get(name, "")


def find_references(
    spectra: Spectra, name: str, recipe: Recipe, replicate_column: str | None = None, cached: ResultCache = no_cache
) -> References:
    """Refuses a column that can't be calibrated. Without a `replicate_column`, replicates are recognised."""
    (values, unit), offered = reference_values(spectra, name), recipe.training_rows(spectra)
    rows, lacking = offered[~np.isnan(values[offered])], offered[np.isnan(values[offered])]
    _check(name, values[rows], len(offered))
    unreferenced = tuple(spectra.names[row] for row in lacking.tolist())
    fitted = replace(recipe, exclude=recipe.exclude + unreferenced)
    model = cached(("fit", fitted), lambda: fit(spectra, fitted, cached=cached))  # often the PCA that is on screen
    specimens = find_specimens(model, spectra, replicate_column)
    if not replicate_column and not specimens.has_replicates:
        specimens = _by_reference_value(name, values[rows])
    if len(specimens) < FEWEST_SPECIMENS:
        raise TooFewSpecimens(
            f"Too few samples: the {len(rows):,} spectra come from only {count(len(specimens), 'specimen')}, since"
            f" {specimens.source} are taken as replicates. A calibration needs at least {FEWEST_SPECIMENS}."
        )
    notes = list(specimens.notes)
    if unit:
        notes.append(f"The values of “{name}” are read as numbers in {unit[:40]}.")
    if unreferenced:
        has, it = ("has", "it is") if len(unreferenced) == 1 else ("have", "they are")
        column = spectra.column(name)
        cells = [""] * len(lacking) if is_numeric(column) else column[lacking]
        named = (
            f"{sample} ({cell[:40]})" if cell else sample for sample, cell in zip(unreferenced, cells, strict=True)
        )
        notes.append(f"{listed(named, 12)} {has} no number in “{name}”, so {it} predicted, but not fitted.")
    return References(name, values, rows, specimens, tuple(notes), unit[:40])


def _check(name: str, values: Vector, offered: int) -> None:
    if len(values) < FEWEST_SPECIMENS:
        have = f"{len(values)} of the {offered:,} have one" if len(values) < offered else f"here it has {offered}"
        raise UserError(
            f"Too few samples: a calibration needs at least {FEWEST_SPECIMENS} with a value of “{name}”, and {have}."
        )
    if values.min() == values.max():
        raise UserError(
            f"Every sample has the same value of “{name}”, {number(values[0])}. A calibration needs values that differ."
        )
    if np.abs(values).max() > _EXTREME or np.ptp(values) < 1 / _EXTREME:
        raise UserError(
            f"The values of “{name}” run from {values.min():.3g} to {values.max():.3g}, which is too extreme to"
            " calculate with. Check them, or give them in another unit."
        )


def _by_reference_value(name: str, values: Vector) -> Specimens:
    """Takes equal reference values for replicates, if most values occur equally often. Chance doesn't do that.

    This rule is ours. It finds repacked powders, whose spectra can differ as much as those of different specimens.
    """
    _, first, groups, sizes = np.unique(values, return_index=True, return_inverse=True, return_counts=True)
    commonest = int(np.bincount(sizes).argmax())
    if len(sizes) < _FEWEST_LEVELS or commonest == 1 or np.mean(sizes == commonest) <= 2 / 3:
        return Specimens(np.arange(len(values)))
    return Specimens(np.argsort(np.argsort(first))[groups], f"spectra with the same “{name}”")
