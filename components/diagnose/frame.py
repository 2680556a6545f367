"""What the views of Diagnose share: the links between them, and a line on how to read each plot."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from components.controls import labelled, link_to_page
from components.frame.workspace import workspace
from components.panel import panel

OUTLIERS, COMPONENTS, STRUCTURE = "/diagnose", "/diagnose/components", "/diagnose/structure"
VIEWS = {OUTLIERS: "Outliers", COMPONENTS: "Number of components", STRUCTURE: "Scores and metadata"}


def diagnose(path: str, kind: str, *panels: Component) -> Component:
    """`kind` is the class that lays the panels out."""
    current: dict[str, Any] = {"aria-current": "page"}
    links = [link_to_page(title, each, **current if each == path else {}) for each, title in VIEWS.items()]
    views = html.Nav(links, **labelled("Views of Diagnose"))
    return workspace("Diagnose", html.Div([views, html.Div(list(panels), className=kind)], className="diagnose"))


def explained(name: str, title: str, reading: str, **options: Any) -> Component:
    """A plot's panel, with a line on how to read it."""
    section: Any = panel(name, title, **options)
    section.children.insert(1, html.P(reading, className="reading"))
    return section


def card(id_: str, title: str, reading: str, waiting: str) -> Component:
    """A panel of text, whose body the part with that id fills."""
    body = html.Div(
        html.P(waiting, className="muted"), id=id_, className="text", tabIndex=0, role="group", **labelled(title)
    )
    return html.Section([html.Header(html.H2(title)), html.P(reading, className="reading"), body], className="panel")
