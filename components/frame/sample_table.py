"""The table of samples. assets/table.mjs keeps its selection in step with the plots'."""

from typing import Any

import dash_ag_grid as dag
from dash import html
from dash.development.base_component import Component

from analysis.samples import Role
from analysis.spectra import is_numeric
from components import params
from components.controls import labelled
from components.frame.roles import selection_buttons
from components.parts import Props, part
from components.scene import Scene

MOST_SCORES = 6
_NUMBER = {"type": "rightAligned", "filter": "agNumberColumnFilter", "minWidth": 96}
_ROUNDED = _NUMBER | {"valueFormatter": {"function": "params.value == null ? '' : d3.format('.4~g')(params.value)"}}


def sample_table() -> Component:
    grid = dag.AgGrid(
        id="sample-table",
        getRowId="'' + params.data.row",
        defaultColDef={"filter": True, "flex": 1, "minWidth": 110, "cellDataType": False},
        rowClassRules={"set-aside": f"params.data.role == '{Role.EXCLUDED}'"},
        dashGridOptions={
            "rowSelection": {"mode": "multiRow", "enableClickSelection": True, "selectAll": "filtered"},
            "selectionColumnDef": {"pinned": "left"},
            "rowHeight": 30,
            "headerHeight": 34,
            "animateRows": False,
        },
        className="sample-grid",
        style={"height": None},
    )
    header = html.Header([html.H2("Samples"), html.Div(id="table-buttons")])
    return html.Section([header, grid], className="card samples", **labelled("Samples"))


@part("table-buttons", follows=[params.SELECTED, params.EXCLUDED, params.HELD_OUT])
def draw_buttons(scene: Scene) -> Props:
    return {"children": selection_buttons(scene) if len(scene.selected) else None}


@part("sample-table", follows=params.MODEL, later=True)
def draw_table(scene: Scene) -> Props:
    """Fields are numbered, since AG Grid gives a dot in a field's name a meaning."""
    samples = scene.samples
    columns: list[tuple[dict[str, Any], Any]] = [
        ({"field": "name", "headerName": "Sample", "pinned": "left", "width": 170}, samples.names),
        *(
            ({"field": f"m{index}", "headerName": name, **(_NUMBER if is_numeric(column) else {})}, column.tolist())
            for index, (name, column) in enumerate(samples.measured.metadata.items())
        ),
        *(
            ({"field": f"pc{index}", "headerName": f"PC{index + 1}", **_ROUNDED}, scores)
            for index, scores in enumerate(samples.scores[:, : min(scene.k, MOST_SCORES)].T.tolist())
        ),
        ({"field": "t2", "headerName": "T²", **_ROUNDED}, scene.distances.t2.tolist()),
        ({"field": "q", "headerName": "Q", **_ROUNDED}, scene.distances.q.tolist()),
        ({"field": "role", "headerName": "Role"}, samples.roles.tolist()),
    ]
    keys = ["row", *(definition["field"] for definition, _ in columns)]
    cells = zip(range(len(samples)), *(values for _, values in columns), strict=True)
    return {
        "columnDefs": [definition for definition, _ in columns],
        "rowData": [dict(zip(keys, row, strict=True)) for row in cells],
    }
