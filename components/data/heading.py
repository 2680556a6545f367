"""What stands on top of both data pages."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from components import params
from components.controls import labelled, link_to_page
from components.frame.summary import how_read, simulated_badge
from components.frame.table_edits import why_not
from components.parts import Props, part
from components.scene import Scene
from service.access import visitor

_SECTIONS = {"/data": "Files and spectra", "/data/labels": "Labels"}


def layout(path: str) -> list[Component]:
    current: dict[str, Any] = {"aria-current": "page"}
    links = [link_to_page(name, to, **current if to == path else {}) for to, name in _SECTIONS.items()]
    bar = [
        html.Div(id="data-title"),
        html.Nav(links, **labelled("Data")),
        link_to_page("Show the plots", "/", className="button primary"),
    ]
    return [html.Header(bar), html.P(id="data-locked", className="callout")]


def card(title: str, *children: Any, **props: Any) -> Component:
    return html.Section([html.H2(title), *children], **{"className": "card data-card", **labelled(title), **props})


@part("data-title", follows=[params.DATA])
def draw_title(scene: Scene) -> Props:
    about = html.P([simulated_badge(scene.dataset), how_read(scene.dataset)], className="row muted")
    return {"children": [html.H1(scene.dataset.name), about]}


@part("data-locked", follows=[])
def draw_locked(scene: Scene) -> Props:
    may_write = visitor().may_upload
    return {"children": None if may_write else ["You can look, but not edit. ", *why_not()], "hidden": may_write}
