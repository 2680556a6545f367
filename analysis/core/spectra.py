"""`Spectra`: a set of spectra that share one axis, with their names and metadata."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.core.blocks import has_infinity
from spectral_pca.analysis.core.errors import InvalidSpectraError, UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.quantities import UNKNOWN_X, UNKNOWN_Y, Quantity
from spectral_pca.analysis.core.wording import count, listed, number

if TYPE_CHECKING:
    import pandas as pd

Column: TypeAlias = NDArray[Any]
"""A metadata column, one cell for each sample: float64 with NaN where empty, or str objects with "" where empty."""


FILE = "file"
"""The column that holds the path of each spectrum's file, in a data set made of several."""


def is_numeric(column: Column) -> bool:
    return column.dtype.kind == "f"


def as_text(column: Column) -> list[str]:
    """A column's values as labels, "" where there is none."""
    if is_numeric(column):
        return ["" if np.isnan(value) else f"{value:.15g}" for value in column.tolist()]
    return list(column)


@dataclass(frozen=True, eq=False, repr=False)
class Spectra:
    """A set of n spectra, measured at the same p points of an axis.

    Parameters
    ----------
    x : array of shape (p,)
        The axis, such as wavelengths or wavenumbers. It has to be finite and strictly ascending.
    values : array of shape (n, p)
        One spectrum in each row. NaN marks a missing value, and infinities are not allowed.
    names : sequence of n str
        The names of the samples, all different.
    metadata : mapping from str to array of shape (n,), optional
        Columns that describe the samples. A column holds numbers, with NaN where a cell is empty, or else text,
        with "" where a cell is empty.
    x_quantity, y_quantity : Quantity, optional
        What the axis and the values measure, and in which units.
    column_units : mapping from str to str, optional
        The unit of a metadata column whose cells were written with one, such as "12.3 %".

    Raises
    ------
    InvalidSpectraError
        If any of the above does not hold. It is a ValueError.

    Notes
    -----
    Lists and other types of number are converted to float64 arrays. An array that is float64 already is not copied,
    so don't change it afterwards. `dataclasses.replace` makes a changed copy, which is checked again.
    """

    x: Vector
    values: Matrix
    names: tuple[str, ...]
    metadata: Mapping[str, Column] = field(default_factory=dict)
    x_quantity: Quantity = UNKNOWN_X
    y_quantity: Quantity = UNKNOWN_Y
    column_units: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        x = _checked_axis(self.x)
        values = _as_floats(self.values, "values")
        names = _checked_names(self.names)
        _check_values(values, x, names)
        metadata = {name: _checked_column(name, cells, len(names)) for name, cells in self.metadata.items()}
        for quantity in (self.x_quantity, self.y_quantity):
            if not isinstance(quantity, Quantity):
                raise InvalidSpectraError(f"x_quantity and y_quantity have to be a Quantity, but one is {quantity!r}.")
        vars(self).update(x=x, values=values, names=names, metadata=metadata)  # the class is frozen

    def __repr__(self) -> str:
        size = f"{count(len(self), 'spectrum')} at {count(len(self.x), 'point')}"
        columns = f"; metadata: {listed(self.metadata)}" if self.metadata else ""
        return f"<Spectra: {size}, {self.span}, {self.y_quantity.label}{columns}>"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Matrix:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __getitem__(self, key: Any) -> "Spectra":
        """Some of the spectra, chosen by row number, slice, mask or name."""
        if isinstance(key, tuple) and len(key) == 2 and (key[1] is Ellipsis or isinstance(key[1], slice)):
            if key[1] not in (Ellipsis, slice(None)):  # scikit-learn writes X[rows, ...]
                raise IndexError("Only whole spectra can be selected. For some of their points, use .values.")
            key = key[0]
        if isinstance(key, slice):
            return self.take(np.arange(len(self))[key])
        wanted = np.atleast_1d(np.asarray(key))
        if wanted.size == 0 or wanted.dtype.kind in "UO":
            return self.take(self.rows_named(wanted.tolist()))
        return self.take(np.arange(len(self))[wanted])

    def __len__(self) -> int:
        return len(self.names)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of spectra, and the number of points in each."""
        return len(self.names), len(self.x)

    def to_frame(self, metadata: bool = False) -> "pd.DataFrame":
        """A copy as a table with one row for each spectrum, and the axis as its column names.

        With `metadata=True`, the metadata columns come first.
        """
        import pandas as pd  # slow to import

        names = pd.Index(self.names, name="Sample")
        table = pd.DataFrame(self.values, names, pd.Index(self.x, name=self.x_quantity.label), copy=True)
        return pd.concat([pd.DataFrame(dict(self.metadata), names), table], axis=1) if metadata else table

    @property
    def span(self) -> str:
        """The range of the axis as text, such as '380.5–899.5 nm', rounded to about a thousandth of its length."""
        decimals = max(0, 3 - int(np.floor(np.log10(self.x[-1] - self.x[0])))) if len(self.x) > 1 else 12
        low, high = (number(round(end, decimals) + 0) for end in self.x[[0, -1]].tolist())
        return f"{low}–{high} {self.x_quantity.unit}".strip()

    def rows_named(self, names: Iterable[str]) -> Indices:
        """The row numbers of the samples with those names."""
        row_of = {name: row for row, name in enumerate(self.names)}
        wanted = list(names)
        if unknown := [f"“{name}”" for name in wanted if name not in row_of]:
            raise UserError(f"No sample is named {listed(unknown)}. The samples are {listed(self.names)}.")
        return np.array([row_of[name] for name in wanted], dtype=np.intp)

    def column(self, name: str) -> Column:
        """The metadata column of that name."""
        if name not in self.metadata:
            others = f"The columns are {listed(self.metadata, 12)}." if self.metadata else "They have no metadata."
            raise UserError(f"These spectra have no column “{name}”. {others}")
        return self.metadata[name]

    def column_with(self, name: str, others: "Spectra | None") -> Column:
        """That column, followed by the cells of other spectra, which are empty if they have no such column."""
        column = self.column(name)
        if others is None:
            return column
        theirs = others.metadata.get(name)
        if theirs is None or is_numeric(theirs) != is_numeric(column):
            theirs = np.full(len(others), np.nan if is_numeric(column) else "", dtype=column.dtype)
        return np.append(column, theirs)

    def take(self, rows: Indices) -> "Spectra":
        """Those rows, in that order, with their names and metadata. A repeated row's name is numbered."""
        if np.array_equal(rows, np.arange(len(self))):
            return self
        # Rows of checked spectra need no new search for infinities, which would slow every refit.
        subset = copy(self)
        vars(subset).update(
            values=self.values[rows],
            names=distinct([self.names[row] for row in rows]),
            metadata={name: column[rows] for name, column in self.metadata.items()},
        )
        return subset


def _as_floats(numbers: Any, what: str) -> NDArray[np.float64]:
    try:
        if not np.iscomplexobj(numbers):
            return np.asarray(numbers, dtype=float)
    except (TypeError, ValueError) as error:
        raise InvalidSpectraError(f"{what} has to be an array of real numbers: {error}") from error
    raise InvalidSpectraError(f"{what} has to be an array of real numbers, but it holds complex ones.")


def _checked_axis(positions: Any) -> Vector:
    x = _as_floats(positions, "The axis x")
    if x.ndim != 1 or not len(x):
        raise InvalidSpectraError(f"The axis x has to be a list of one or more numbers, but its shape is {x.shape}.")
    if not np.isfinite(x).all():
        raise InvalidSpectraError(f"The axis x has to be finite, but it holds {x[~np.isfinite(x)][0]}.")
    if len(wrong := np.flatnonzero(x[1:] <= x[:-1])):
        before, after = x[wrong[0]], x[wrong[0] + 1]
        remedy = "Average or remove the repeated points" if before == after else "Sort x, and the columns of values too"
        raise InvalidSpectraError(
            f"The axis x has to be strictly ascending, but {number(before)} is followed by {number(after)}. {remedy}."
        )
    return x


def _checked_names(given: Any) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable) or not _are_all_text(names := tuple(given)):
        raise InvalidSpectraError("names has to be a list of strings, with one name for each spectrum.")
    if len(set(names)) < len(names):
        repeated = [f"“{name}”" for name, times in Counter(names).items() if times > 1]
        raise InvalidSpectraError(f"Each spectrum needs a name of its own, but several are named {listed(repeated)}.")
    return names


def _check_values(values: Matrix, x: Vector, names: tuple[str, ...]) -> None:
    if values.shape != (shape := (len(names), len(x))):
        advice = " Transpose it." if values.shape == shape[::-1] else ""
        raise InvalidSpectraError(
            f"values needs a row for each name and a column for each point of x, which is the shape {shape},"
            f" but its shape is {values.shape}.{advice}"
        )
    if has_infinity(values):
        row, point = np.unravel_index(np.isinf(values).argmax(), shape)
        raise InvalidSpectraError(
            f"The spectrum “{names[row]}” is infinite at {number(x[point])}. A value has to be finite, or NaN if it is"
            " missing."
        )


def _checked_column(name: Any, cells: Any, n: int) -> Column:
    if not isinstance(name, str):
        raise InvalidSpectraError(f"The name of a metadata column has to be a string, but one is {name!r}.")
    # Without dtype=object, NumPy would turn the numbers in a list like ["a", 1] into text.
    column = np.asarray(cells) if hasattr(cells, "dtype") else np.array(cells, dtype=object)
    if column.shape != (n,):
        raise InvalidSpectraError(
            f"The metadata column “{name}” needs one cell for each of the {count(n, 'spectrum')},"
            f" but its shape is {column.shape}."
        )
    if column.dtype.kind in "fiu":
        return column.astype(float, copy=False)
    if _are_all_text(items := column.tolist()):
        return column.astype(object, copy=False)
    if column.dtype.kind in "Ob" and all(isinstance(item, Real) for item in items):
        return column.astype(float)
    raise InvalidSpectraError(
        f'The metadata column “{name}” has to hold only numbers, with NaN for an empty cell, or only text, with "".'
    )


def _are_all_text(items: Iterable[object]) -> bool:
    return all(issubclass(kind, str) for kind in set(map(type, items)))
