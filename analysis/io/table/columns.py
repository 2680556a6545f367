"""Reads spectra in columns: beside one shared axis, or in X,Y pairs with an axis each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.coordinates import position_headings
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.quantities import Quantity
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.io.common.contract import Corrections
from spectral_pca.analysis.io.common.quantity_names import y_quantity
from spectral_pca.analysis.io.table.blocks import Block
from spectral_pca.analysis.io.table.grid import NUMBER, WORD, take
from spectral_pca.analysis.io.table.groups import Group, find_groups
from spectral_pca.analysis.io.table.header import Header
from spectral_pca.analysis.io.table.headings import axis_hint, is_generic, names_samples, sample_name_in
from spectral_pca.analysis.io.table.results import (
    BlockReading,
    RawSpectra,
    note_on_left_out_lines,
    note_on_non_numbers,
    note_on_skipped_lines,
)

_NAMES_TOO = ("trans", "emission", "fluorescence")
"""Words that usually state a quantity, but are the name of a spectrum beside 'Cis' or 'Excitation'."""
_DATE_OR_TIME = re.compile(r"\d+[-/.:]\d+[-/.:]\d")


def read(header: Header, x_column: int | None, corrections: Corrections) -> BlockReading:
    """The spectra in the block under this header. If `x_column` is None, the points are numbered from 1."""
    block = header.block
    groups, notes = find_groups(header, x_column, corrections)
    names, metadata, header_rows = _stable_names_and_metadata(header, x_column, groups, corrections)
    measured = y_quantities(header, [column for group in groups for column in group.spectra])
    parts: list[RawSpectra] = []
    done = 0
    for group in groups:
        x = block.column(group.x) if x_column is not None else np.arange(1.0, len(block.rows) + 1)
        placed = ~np.isnan(x)
        rows = block.rows[placed]
        if len(groups) == 1:
            unplaced = np.append(np.array(header.unplaced_rows, np.intp), block.rows[~placed])
            notes += note_on_left_out_lines(block.grid, unplaced, "because the position on the axis is missing")
        for quantity, same in groupby(group.spectra, measured.get):
            columns = np.array(list(same))
            own = slice(done, done := done + len(columns))
            values = take(block.grid.numbers, rows, columns).T
            described = {key: cells[own] for key, cells in metadata.items()}
            parts.append(RawSpectra(x[placed], values, names[own], described, group.x_quantity, quantity))
    spectra = np.array([column for group in groups for column in group.spectra], np.intp)
    axes = [] if x_column is None else [group.x for group in groups]
    used_columns = np.union1d(spectra, np.array(axes, np.intp)) if len(groups) > 1 else spectra
    notes += note_on_non_numbers(block.grid, block.rows, used_columns) + note_on_skipped_lines(block.grid, block.rows)
    if header.unlabelled_position_rows and len(groups) == 1:
        lines = listed(str(row + 1) for row in header.unlabelled_position_rows)
        notes.append(f"Lines {lines} have no headings and form a grid, so they were taken as the X and Y of a map.")
    if header.heading_rows and corrections.spectrum_columns is None:
        notes += _empty_columns(header, spectra)
    return BlockReading("pairs" if len(groups) > 1 else "columns", parts, notes, header_rows, block.rows, spectra, axes)


def _empty_columns(header: Header, spectra: Indices) -> list[str]:
    """A note on samples that have a heading and no numbers."""
    block = header.block
    headings = header.cells(header.heading_rows[0])
    others = np.setdiff1d(np.arange(len(headings)), block.numeric).tolist()
    empty = [f"“{headings[column]}”" for column in others if len(spectra) > 1 and sample_name_in(headings[column])]
    return [f"Left out {listed(empty)}, with no numbers under the heading."] if empty else []


def y_quantities(header: Header, columns: Sequence[int]) -> dict[int, Quantity | None]:
    """The quantity that each column's heading states.

    A heading counts only if it says nothing else, so 'trans-stilbene' and samples called 'A' to 'T' are just names.
    """
    found: dict[int, Quantity | None] = {}
    for column in columns:
        cells = [header.cells(row)[column] for row in header.heading_rows]
        general = [cell.removeprefix(sample_name_in(cell)) or (cell if is_generic(cell) else "") for cell in cells]
        found[column] = y_quantity(" ".join(general).strip())
    if any(quantity is None and sample_name_in(header.heading(column)) for column, quantity in found.items()):
        found = {column: None if header.heading(column).lower() in _NAMES_TOO else found[column] for column in columns}
    for row in {*header.heading_rows, *header.rows[:3]}:
        cells = [header.cells(row)[column] for column in columns]
        if len(set(cells)) == 1 and (len(cells) > 1 or row in header.heading_rows):
            shared = y_quantity(cells[0]) if len(cells[0]) == 1 or is_generic(cells[0]) or len(cells) == 1 else None
            found = {column: quantity or shared for column, quantity in found.items()}
    return found


def _stable_names_and_metadata(
    header: Header, x_column: int | None, groups: list[Group], corrections: Corrections
) -> tuple[list[str], dict[str, list[str]], list[int]]:
    """As `_names_and_metadata`, but a spectrum keeps its name and labels when the user switches other columns off."""
    taken = [column for group in groups for column in group.spectra]
    if corrections.spectrum_columns:
        found, _ = find_groups(header, x_column, replace(corrections, spectrum_columns=None))
        places = {column: place for place, column in enumerate(c for group in found for c in group.spectra)}
        if places.keys() >= set(taken):
            names, metadata, rows = _names_and_metadata(header, found)
            own = [places[column] for column in taken]
            return [names[i] for i in own], {key: [cells[i] for i in own] for key, cells in metadata.items()}, rows
    return _names_and_metadata(header, groups)


def _names_and_metadata(header: Header, groups: list[Group]) -> tuple[list[str], dict[str, list[str]], list[int]]:
    """The spectra's names, their metadata, and the header lines that these came from."""
    if sum(len(group.spectra) for group in groups) < 2:
        headings = [
            header.cells(row)[column] for row in header.heading_rows for group in groups for column in group.spectra
        ]
        name = (
            sample_name_in(headings[0]) if headings and len(headings[0]) > 1 and not _is_quantity(headings[0]) else ""
        )
        return [name], {}, header.heading_rows

    first_x = max(groups[0].x, 0)
    is_axis_last = groups[0].spectra[0] < first_x
    lines: dict[int, list[str]] = {}
    for row in header.rows:
        cells = _over_spectra(header, row, groups)
        fits = header.block.grid.extents[row] <= header.block.grid.extents[header.block.rows].max() + 1
        if is_axis_last:  # a line that describes the spectra has its title over the axis
            fits = fits and header.block.grid.kinds[row, first_x] == WORD
        nearer = header.heading_rows and row >= min(header.heading_rows)
        if any(cells) and (nearer or (fits and _describes_each_spectrum(header.block, row, cells))):
            lines[row] = cells
    margin = slice(first_x if is_axis_last else 0, first_x + 1)
    keys = {row: "" if len(groups) > 1 else next(filter(None, header.cells(row)[margin]), "") for row in lines}
    keys |= dict(zip(header.unlabelled_position_rows, position_headings(""), strict=False))
    naming = [row for row in lines if row not in header.position_rows]
    named = max(naming, key=lambda row: _rank_as_names(header, row, keys[row], lines[row]), default=None)
    names = lines.pop(named) if named is not None else [""] * sum(len(group.spectra) for group in groups)
    if named is not None and len(set(names)) < len(names) and all(names) and named - 1 in lines:
        names = _under_group_headings(names, lines[named - 1])
    rows = sorted(lines)
    of_the_axis = {row for row in naming if axis_hint(keys[row]) and is_generic(keys[row])}
    titles = ("Label" if row in of_the_axis else keys[row].rstrip(":= ") for row in rows)
    metadata = dict(zip(distinct([title or "Label" for title in titles]), (lines[row] for row in rows), strict=True))
    return names, metadata, sorted({*rows, *header.heading_rows, *([] if named is None else [named])})


def _under_group_headings(names: list[str], above: list[str]) -> list[str]:
    """Tells repeated names apart by the line above: two columns 'r1' become 'olive r1' and 'rape r1'."""
    joined = [f"{group} {name}".strip() for group, name in zip(above, names, strict=True)]
    return joined if len(set(above)) < len(set(joined)) == len(names) else names


def _is_quantity(heading: str) -> bool:
    """Whether the heading of a single spectrum names a quantity, as 'Absorbance at 25 °C' does, and not a sample."""
    return (
        sample_name_in(heading) == heading
        and y_quantity(heading.split()[0]) is not None
        and "-" not in heading.split()[0]
    )


def _over_spectra(header: Header, row: int, groups: list[Group]) -> list[str]:
    """This header line's cell for each spectrum. In X,Y pairs the cell may stand over the axis instead."""
    cells = header.cells(row)
    over = [cells[column] for group in groups for column in group.spectra]
    if len(set(over)) == 1 and len(over[0]) == 1 and y_quantity(over[0]):
        return [""] * len(over)
    texts = []
    for group in groups:
        shared = (
            cells[group.x] if len(groups) > 1 and not (axis_hint(cells[group.x]) and row in header.heading_rows) else ""
        )
        texts += [sample_name_in(cells[column]) or shared for column in group.spectra]
    if (
        (len(groups) == 1 or any(map(sample_name_in, over)))
        and len(set(over)) == len(over)
        and row in header.heading_rows[:1]
    ):
        ending = next(
            (cell.removeprefix(sample_name_in(cell)) for cell in over if sample_name_in(cell)), ""
        )  # such as ' (%R)'
        return [name or cell.removesuffix(ending) for name, cell in zip(texts, over, strict=True)]
    return texts


def _describes_each_spectrum(block: Block, row: int, cells: list[str]) -> bool:
    """Whether the line has a value for each spectrum, unlike a title or a setting."""
    if any(cell.endswith(("=", ":")) for cell in cells):
        return False
    filled = sum(map(bool, cells))
    return filled > 1 and (2 * filled > len(cells) or (block.grid.kinds[row, 0] != NUMBER and filled > 4))


def _rank_as_names(header: Header, row: int, key: str, cells: list[str]) -> tuple[bool | int, ...]:
    """A sort key: the header line with the highest one gives the spectra their names."""
    variety = len(set(cells) - {""}) / len(cells)
    is_text = header.block.grid.number_counts[row] < len(cells) / 2
    is_heading_row = row in header.heading_rows
    series = [re.sub(rf"(?<!\d)0*{number}$", "#", cell) for number, cell in enumerate(cells, 1)]
    only_counts = len(set(series)) == 1 and series[0].endswith("#")  # '1', '2', '3' or 'Abs 1', 'Abs 2', 'Abs 3'
    heads_the_axis = is_heading_row and (not key or bool(axis_hint(key)))  # and is not 'Operator' or 'Time'
    heads_by_name = heads_the_axis and variety == 1 and bool(is_text) and not only_counts
    is_bare = (only_counts and series[0] == "#") or (not heads_the_axis and bool(_DATE_OR_TIME.match(cells[0])))
    return (
        variety > 0.5,
        heads_by_name,
        names_samples(key),
        not is_bare,
        is_heading_row,
        variety == 1,
        bool(is_text),
        row,
    )
