"""Sorts a table's columns into axes and the spectra that are measured against each."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from analysis import quantities
from analysis.quantities import Quantity
from analysis.readers.contract import Corrections
from analysis.readers.labels import x_quantity, y_quantity
from analysis.readers.table.blocks import Block
from analysis.readers.table.grid import take
from analysis.readers.table.header import Header
from analysis.readers.table.headings import AxisHint, axis_hint, is_by_product, is_general
from analysis.readers.table.stages import MOST_CHANNELS, samples_among
from analysis.readers.table.trend import Trend


@dataclass(frozen=True)
class Group:
    """An axis and the columns that are measured against it."""

    x: int
    x_quantity: Quantity | None
    spectra: list[int]


def groups_of(header: Header, x_column: int | None, corrections: Corrections) -> tuple[list[Group], list[str]]:
    block, chosen = header.block, corrections.spectrum_columns
    numeric = block.numeric.tolist()
    if x_column is None:
        return [Group(-1, None, list(chosen or numeric))], []
    axes = {x_column}
    if corrections.layout == "pairs":
        axes |= set(numeric[numeric.index(x_column) :: 2] if x_column in numeric else ())
    elif corrections.x_column is None or corrections.layout is None:
        axes |= _further_axes(header, x_column)
    counters = {column for column in numeric if column < x_column and Trend.of(block.column(column)).is_count}
    measured = set(chosen) - axes if chosen else set(numeric) - axes - counters

    stretches = [list(same) for _, same in groupby(sorted(axes | measured), axes.__contains__)]
    if stretches[0][0] not in axes:
        before = stretches.pop(0)
        if len(stretches) == 1:
            stretches.append(before)
        elif chosen or not any(axis_hint(header.label(column)) for column in before):
            stretches[1] = before + stretches[1]
    if corrections.layout == "columns":
        stretches = [stretches[0], sorted(measured)]

    groups, notes = [], []
    for alternatives, columns in zip(stretches[::2], stretches[1::2], strict=False):
        if corrections.x_column in alternatives:
            alternatives = [x_column]
        if not chosen:
            columns, said = samples_among(block, {column: header.label(column) for column in columns})
            notes += said
        groups.append(Group(*_best_axis(header, alternatives), columns))
    if len(groups) > 1 and corrections.layout is None and not chosen:
        aside = [group for group in groups[1:] if _is_a_table_aside(block, group, groups[0])]
        notes += [f"Left out the short table from column {group.x + 1} on." for group in aside]
        groups = [group for group in groups if group not in aside]
    if not chosen and _are_one_measurement(header, groups):
        kept, said = samples_among(block, {group.spectra[0]: header.label(group.spectra[0]) for group in groups})
        return [group for group in groups if group.spectra[0] in kept], notes + said
    return groups, notes


def _is_a_table_aside(block: Block, group: Group, first: Group) -> bool:
    """A few lines, such as a list of peaks, beyond an empty column beside an evenly sampled spectrum."""
    points = np.count_nonzero(np.isfinite(block.column(group.x)))
    if points >= min(10, len(block.rows) / 10) or group.x - 1 in block.numeric:
        return False
    return Trend.of(block.column(first.x)).even


def _are_one_measurement(header: Header, groups: list[Group]) -> bool:
    """Whether pairs on one axis are each labelled as another signal, and nothing above them names samples."""
    if not 2 <= len(groups) <= MOST_CHANNELS or any(len(group.spectra) != 1 for group in groups):
        return False
    above = [header.cells(row) for row in header.rows[:3]]
    return len({header.label(group.spectra[0]) for group in groups}) == len(groups) and all(
        np.array_equal(header.block.column(group.x), header.block.column(groups[0].x))
        and all(len(cells[group.x]) < 2 or axis_hint(cells[group.x]) for cells in above)
        and all(len(cells[group.spectra[0]]) < 2 or is_general(cells[group.spectra[0]]) for cells in above)
        for group in groups
    )


def _further_axes(header: Header, x_column: int) -> set[int]:
    """Columns in order that are labelled as axes, or that run like the first and recur as regularly as pairs do."""
    block = header.block
    numeric = block.numeric
    if len(numeric) < 3:
        return set()
    own = Trend.of(block.column(x_column))
    steps = np.diff(take(block.grid.numbers, block.rows[:12], numeric), axis=0)
    starts_in_order = np.minimum((steps > 0).sum(axis=0), (steps < 0).sum(axis=0)) <= 1
    is_sizeable = ~(np.abs(steps).max(axis=0, initial=0) < abs(own.step) / 50)
    labelled, alike = set(), []
    for column, may_run in zip(numeric.tolist(), (starts_in_order & is_sizeable).tolist(), strict=True):
        label = header.label(column)
        hint = axis_hint(label)
        if column == x_column or not (hint == AxisHint.SPECTRAL or (may_run and not is_by_product(label))):
            continue
        x = block.column(column)
        trend = Trend.of(x)
        is_named = hint == AxisHint.SPECTRAL and not y_quantity(label)
        is_twin = np.array_equal(x, block.column(x_column), equal_nan=True) and column > x_column + 1
        is_converted = not label and trend.is_ordered and bool(_units_by_relation(block, x_column, column))
        is_headed = is_named and (trend.is_ordered or is_general(label)) and not _shared_label(header, column)
        if is_headed or is_twin or is_converted:
            labelled.add(column)
        elif trend.is_ordered and not trend.backward and _runs_like(trend, own):
            alike.append(column)
    places = np.searchsorted(numeric, sorted([x_column, *labelled, *alike]))
    periods = np.diff(np.append(places, len(numeric)))
    recurs = len(set(periods.tolist())) == 1 and periods[0] > 1
    return labelled | set(alike if recurs else ())


def _runs_like(trend: Trend, axis: Trend) -> bool:
    """Over the same range, or over another in the same steps."""
    is_in_step = trend.even and trend.points >= 10 and abs(trend.step - axis.step) < 0.01 * abs(axis.step)
    return trend.even == axis.even and (trend.overlaps(axis) or is_in_step)


def _units_by_relation(block: Block, first: int, second: int) -> dict[int, Quantity]:
    """Of two neighbouring columns with no labels, if one is the other's wavelengths as wavenumbers or Raman shifts."""
    for nanometres, other in ((first, second), (second, first)) if abs(first - second) == 1 else ():
        light, x = 1e7 / block.column(nanometres), block.column(other)
        for rest, quantity in ((x - light, quantities.WAVENUMBER), (x + light, quantities.RAMAN_SHIFT)):
            if len(x) >= 10 and np.ptp(rest) < 0.005 * np.ptp(x):
                return {nanometres: quantities.WAVELENGTH, other: quantity}
    return {}


def _shared_label(header: Header, column: int) -> bool:
    """A line that says 'Wavelength' over every column states a setting."""
    return column > 0 and header.label(column) in (header.label(column - 1), *_next_label(header, column))


def _next_label(header: Header, column: int) -> list[str]:
    return [header.label(column + 1)] if column < header.block.numeric[-1] else []


def _best_axis(header: Header, columns: list[int]) -> tuple[int, Quantity | None]:
    """Of one axis in several units: Raman shift, or else the first."""
    block = header.block
    units = {column: x_quantity(header.label(column)) for column in columns}
    if len(columns) == 1 and units[columns[0]] in (None, quantities.UNKNOWN_X):
        (cell,) = block.grid.columns(block.rows[:1], columns)[0]
        return columns[0], x_quantity(cell) or units[columns[0]]
    if len(columns) == 2 and not any(units.values()):
        units |= _units_by_relation(block, *columns)
    by_unit = {unit: column for column, unit in reversed(units.items())}
    if quantities.RAMAN_SHIFT in by_unit:
        return by_unit[quantities.RAMAN_SHIFT], quantities.RAMAN_SHIFT
    wavelength = by_unit.get(quantities.WAVELENGTH, by_unit.get(quantities.UNKNOWN_X))
    if wavelength is not None and quantities.WAVENUMBER in by_unit:
        # A shift and the scattered light's wavenumber add up to the laser's.
        laser = block.column(by_unit[quantities.WAVENUMBER]) + 1e7 / block.column(wavelength)
        laser = laser[np.isfinite(laser)]
        if len(laser) and np.ptp(laser) < 1e-3 * laser.mean():
            return by_unit[quantities.WAVENUMBER], quantities.RAMAN_SHIFT
    return columns[0], units[columns[0]]
