"""Turns what a user passes as spectra into `Spectra`: a Spectra itself, a DataFrame or an array."""

import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.spectra import Column, Spectra, is_numeric
from spectral_pca.analysis.core.wording import count, listed, number

SpectraLike: TypeAlias = Spectra | pd.DataFrame | ArrayLike

# A column name with one number in it, such as "900", "900 nm", "X900" or "1650,5 cm-1".
_POSITION = re.compile(r"(?P<before>\D*?)(?P<number>(?:^-)?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)(?P<after>\D*(?:-1\W*)?)")


@dataclass(frozen=True, eq=False)
class Table:
    """The user's spectra, with their columns still in the user's order.

    x (p,) is None if the input has no axis. `columns` are the names of a DataFrame's p columns of values.
    """

    values: Matrix
    x: Vector | None
    names: tuple[str, ...]
    metadata: dict[str, Column]
    columns: tuple[Any, ...] | None = None
    source: Spectra | None = None

    @classmethod
    def of(cls, X: SpectraLike) -> "Table":
        if isinstance(X, Spectra):
            return cls(X.values, X.x, X.names, dict(X.metadata), source=X)
        if isinstance(X, pd.DataFrame):
            return _from_frame(X)
        if isinstance(X, str | os.PathLike):
            raise ValueError("Spectra are needed here, and not a path. Read the file first, with sp.read.")
        if hasattr(X, "fit"):
            raise ValueError(f"Spectra are needed here, and not a model. Give the spectra in place of {X!r}.")
        values = _checked_values(X)
        return cls(values, None, tuple(map(str, range(len(values)))), {})

    def with_axis(self, x: ArrayLike | None) -> "Table":
        """Gives the table that axis if it has none of its own."""
        if x is None or self.x is not None:
            return self
        axis = np.asarray(x, dtype=float)
        if axis.shape != self.values.shape[1:]:
            raise ValueError(
                f"x needs one position for each of the {self.values.shape[1]:,} columns of the spectra,"
                f" but its shape is {axis.shape}."
            )
        return replace(self, x=axis)

    @property
    def notes(self) -> list[str]:
        """What may surprise the user about how a DataFrame was understood."""
        if self.columns is None:
            return []
        notes = []
        if numeric := [f"“{name}”" for name, column in self.metadata.items() if is_numeric(column)]:
            notes.append(f"Columns that are not named after a wavelength were taken as metadata: {listed(numeric)}.")
        rows, columns = self.values.shape
        only_counts = self.x is None or (self.x.min() <= 1 and np.all(np.diff(np.sort(self.x)) == 1))
        if only_counts and rows > columns and isinstance(self.columns[0], str):
            notes.append(
                f"The table was taken as {rows:,} spectra of {count(columns, 'point')}, one in each row."
                " If its spectra are in columns, pass its transpose, .T."
            )
        return notes

    def to_spectra(self) -> Spectra:
        """The spectra sorted by their axis. Without one, the columns are numbered from 0."""
        if self.source is not None and self.source.x is self.x:
            return self.source
        x = np.arange(self.values.shape[1], dtype=float) if self.x is None else self.x
        order = np.argsort(x, kind="stable")
        if len(repeated := x[order][1:][np.diff(x[order]) == 0]):
            raise ValueError(f"Several columns are at {number(repeated[0])}. Average or remove the repeated ones.")
        return Spectra(x[order], self.values.take(order, axis=1), self.names, self.metadata)


def as_column(cells: "pd.Series[Any]") -> Column:
    """Numbers stay numbers, and anything else becomes text."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return cells.to_numpy(dtype=float, na_value=np.nan, copy=True)
    return np.array(["" if missing else str(cell) for cell, missing in zip(cells, cells.isna(), strict=True)], object)


def _from_frame(frame: pd.DataFrame) -> Table:
    """The columns that are named after positions hold the spectra, and the others are metadata."""
    names = distinct([str(name) for name in frame.index])
    labels: list[Any] = list(frame.columns)
    positions = _positions(labels)
    if not positions or labels == list(range(len(labels))):  # pandas numbers the columns that have no names
        return Table(_frame_values(frame), None, names, {}, tuple(labels))
    others = [at for at in range(len(labels)) if at not in positions]
    metadata = {str(labels[at]): as_column(frame.iloc[:, at]) for at in others}
    values = _frame_values(frame.iloc[:, list(positions)])
    return Table(values, np.array(list(positions.values())), names, metadata, tuple(labels[at] for at in positions))


def _positions(labels: list[Any]) -> dict[int, float]:
    """The position on the axis, by column number, of the columns whose names have the commonest form."""
    found = {at: parts for at, label in enumerate(labels) if (parts := _POSITION.fullmatch(str(label).strip()))}
    if not found:
        return {}
    form, times = Counter(parts.group("before", "after") for parts in found.values()).most_common(1)[0]
    if times == 1 and any(form):  # a name such as "Unnamed: 0"
        return {}
    return {
        at: float(parts["number"].replace(",", "."))
        for at, parts in found.items()
        if parts.group("before", "after") == form
    }


def _frame_values(frame: pd.DataFrame) -> Matrix:
    for label, cells in frame.select_dtypes(exclude=["number", "bool"]).items():
        if len(wrong := cells[pd.to_numeric(cells, errors="coerce").isna() & cells.notna()]):
            raise ValueError(
                f"The column “{label}” holds {wrong.iloc[0]!r:.40} in the row “{wrong.index[0]}”, where a number"
                " belongs. Use NaN for a missing value, and name the spectra's columns after their wavelengths."
            )
    return _checked_values(frame.set_axis(range(frame.shape[1]), axis=1))


def _checked_values(X: Any) -> Matrix:
    from sklearn.utils import check_array  # imported here, so that `show` of a Spectra doesn't wait for it

    return check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", input_name="X")
