"""A file's first cells as a table."""

from itertools import pairwise

from dash import html
from dash.development.base_component import Component

from analysis.readers.preview import ColumnRole, Preview, RowRole
from components.controls import button, labelled, runs

LEGEND = {"axis": "Axis", "spectrum": "Spectra", "name": "Names", "metadata": "Metadata", "unused": "Not used"}
_OPENING, _MOST = 6, 30
_TITLES = {"axis": "axis", "spectrum": "values", "name": "names", "metadata": "metadata", "unused": "not used"}


def columns_to_show(table: Preview) -> list[int]:
    """The first few, the last, and both sides of each change of role. One spectrum looks like the next."""
    roles = table.column_roles
    if len(roles) <= 2 * _OPENING:
        return list(table.columns)
    changes = [place for place in range(1, len(roles)) if roles[place] != roles[place - 1]]
    around = {column for place in changes for column in range(place - 1, min(place + 3, len(roles)))}
    described = {place for place, role in enumerate(roles) if role in ("name", "metadata")}
    return [*sorted({*range(_OPENING), *around, *described} - {len(roles) - 1})[:_MOST], len(roles) - 1]


def grid(table: Preview) -> Component:
    columns = _with_breaks(columns_to_show(table), table.shape[1])
    heads = [
        html.Th("⋯", className="break")
        if column is None
        else html.Th([str(column + 1), html.Small(_TITLES[table.column_roles[column]])], scope="col")
        for column in columns
    ]
    lines = []
    for row in _with_breaks(list(table.rows), table.shape[0]):
        if row is None:
            lines.append(html.Tr([html.Th("⋮"), html.Td(colSpan=len(columns))], className="break"))
            continue
        place = table.rows.index(row)
        cells = [
            html.Td(className="break")
            if column is None
            else html.Td(table.cells[place][column], className=_taken_for(table, place, column))
            for column in columns
        ]
        what = f"Take line {row + 1} as the header"
        number = button(row + 1, runs("correct", what="header_row", value=row + 1) | labelled(what), "link", title=what)
        lines.append(html.Tr([html.Th(number, scope="row"), *cells], className=table.row_roles[place]))
    return html.Table([html.Thead(html.Tr([html.Th("Line", scope="col"), *heads])), html.Tbody(lines)])


def _with_breaks(places: list[int], there: int) -> list[int | None]:
    """None stands wherever something is skipped."""
    shown: list[int | None] = []
    for place, following in pairwise([*places, there]):
        shown += [place, None] if following > place + 1 else [place]
    return shown


def _taken_for(table: Preview, place: int, column: int) -> str:
    """Over spectra in rows the header is the axis, and over spectra in columns it names them."""
    row: RowRole = table.row_roles[place]
    role: ColumnRole = table.column_roles[column]
    cells = table.cells[place]
    if row == "unused" or (row == "header" and not cells[column]):
        return "unused"
    if row == "header" and role == "axis" and table.layout == "pairs" and cells[column + 1 : column + 2] == ("",):
        return "name"  # it stands over the whole pair
    if row == "header" and role == "spectrum" and table.layout != "long":
        return "axis" if table.layout == "rows" else "name"
    return role
