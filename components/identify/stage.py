"""Results that give way to a word on what they lack, or on what went wrong."""

from collections.abc import Callable
from typing import Any

from dash import html
from dash.development.base_component import Component
from flask import g

from analysis.errors import UserError
from components.identify.enquiry import Enquiry
from components.parts import Props, part
from components.scene import Scene
from components.view import Param

Draw = Callable[[Enquiry], Props]


class Stage:
    """`obstacle` gives what to show instead of the results, or None when they can be had.

    If it raises, the message stands in their place, with what `remedy` offers. A refusal of the whole view would keep
    the user from the very controls that mend it.
    """

    def __init__(
        self,
        name: str,
        follows: tuple[Param[Any], ...],
        obstacle: Callable[[Enquiry], Component | None],
        remedy: Callable[[Enquiry], list[Component]],
    ) -> None:
        self.name, self.follows, self._obstacle, self._remedy = name, follows, obstacle, remedy
        part(f"{name}-empty", follows)(
            lambda scene: {"children": (found := self._found(scene)), "hidden": found is None}
        )
        part(f"{name}-results", follows)(lambda scene: {"hidden": self._found(scene) is not None})

    def layout(self, *results: Component) -> list[Component]:
        return [
            html.Div(id=f"{self.name}-empty", className="stage-empty"),
            html.Div(list(results), id=f"{self.name}-results", className="stage"),
        ]

    def part(self, id_: str, *also: Param[Any], later: bool = False) -> Callable[[Draw], Draw]:
        """A part of the results, which is drawn only when they can be had."""

        def enter(draw: Draw) -> Draw:
            def drawn(scene: Scene) -> Props:
                return draw(Enquiry.of(scene)) if self._found(scene) is None else {}

            part(id_, (*self.follows, *also), later)(drawn)
            return draw

        return enter

    def _found(self, scene: Scene) -> Component | None:
        known: dict[tuple[Stage, Scene], Component | None] = g.setdefault("obstacles", {})
        if (self, scene) not in known:
            enquiry = Enquiry.of(scene)
            try:
                known[self, scene] = self._obstacle(enquiry)
            except UserError as error:
                message = html.P(str(error), role="alert", className="problem")
                known[self, scene] = empty("This can't be shown", message, *self._remedy(enquiry))
        return known[self, scene]


def empty(title: str, words: str | Component, *offers: Component) -> Component:
    said = html.P(words, className="muted") if isinstance(words, str) else words
    return html.Section([html.H2(title), said, html.Div(list(offers), className="row")], className="card empty")


def remarks(warnings: list[str], notes: list[str]) -> Component:
    """Warnings stand in the open, and notes fold away."""
    shown = [html.P(each, className="warning") for each in warnings]
    summary = html.Summary("1 note" if len(notes) == 1 else f"{len(notes)} notes")
    folded = html.Details([summary, html.Ul([html.Li(note) for note in notes], className="notes-list")])
    return html.Div([*shown, *([folded] if notes else [])], className="remarks")
