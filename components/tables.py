"""Small tables of results."""

from collections.abc import Iterable, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], **props: Any) -> Component:
    """The first cell of each row names it."""
    head = html.Thead(html.Tr([html.Th(title, scope="col") for title in header]))
    body = html.Tbody([html.Tr([html.Th(name, scope="row"), *map(html.Td, cells)]) for name, *cells in rows])
    return html.Table([head, body], **{"className": "table", **props})


def facts(pairs: Iterable[tuple[str, Any]]) -> Component:
    return html.Dl([html.Div([html.Dt(name), html.Dd(value)]) for name, value in pairs], className="facts")


def figures(value: float, digits: int = 3) -> str:
    """A number to that many significant figures, with a true minus sign; a dash where there is none."""
    if value != value:
        return "–"
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:#.{digits}g}".rstrip(".")
    mantissa, _, power = text.partition("e")
    raised = f"×10{str(int(power)).translate(_RAISED)}" if power else ""
    return mantissa.replace("-", "−") + raised if value else "0"
