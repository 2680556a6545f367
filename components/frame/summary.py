"""The line under the toolbar: how the data set was read, and the notes on what was decided."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from analysis.wording import count
from components import params
from components.controls import button
from components.parts import Props, part
from components.scene import Scene


def summary() -> Component:
    return html.Div(id="summary", className="summary")


@part("summary", follows=params.FIT)
def draw_summary(scene: Scene) -> Props:
    dataset, notes = scene.dataset, scene.notes
    children: list[Component] = [html.Span(dataset.summary)]
    if dataset.simulated:
        children.insert(
            0, html.Span("Simulated", className="badge", title="These spectra were computed, not measured.")
        )
    if notes:
        target = dmc.PopoverTarget(button(count(len(notes), "note"), {}, "quiet small notes", "info"))
        listing = dmc.PopoverDropdown(html.Ul([html.Li(note) for note in notes], className="notes-list"))
        children.append(dmc.Popover([target, listing], position="bottom-start", shadow="md"))
    return {"children": children}
