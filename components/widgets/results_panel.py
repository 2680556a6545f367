"""A panel that shows a method's results, or else explains what is missing or what went wrong."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from dash import html
from dash.development.base_component import Component
from flask import g

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count
from spectral_pca.components.framework.context import Context, MethodContext
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.framework.view import Param
from spectral_pca.components.widgets.controls import Behaviour

Method = TypeVar("Method", bound=MethodContext)
Draw = Callable[[Method], Props]
MOST_WARNINGS = 3  # our choice, so that warnings don't push the results off the screen


class ResultsPanel(Generic[Method]):
    """The results of one method, with a message in their place while they can't be computed.

    `empty_state` returns that message, or None if the results can be shown. If it raises UserError, the error is shown
    with the `recovery_buttons`. Refusing the whole view instead would hide the very controls that can correct the
    problem. `empty_state_follows` lists further entries that only the message depends on.
    """

    def __init__(
        self,
        name: str,
        method: type[Method],
        follows: tuple[Param[Any], ...],
        empty_state: Callable[[Method], Component | None],
        recovery_buttons: Callable[[Method], list[Component]],
        empty_state_follows: tuple[Param[Any], ...] = (),
    ) -> None:
        self.name, self.follows, self._method = name, follows, method
        self._empty_state, self._recovery_buttons = empty_state, recovery_buttons
        part(f"{name}-empty", (*follows, *empty_state_follows))(
            lambda context: {"children": (found := self._message(context)), "hidden": found is None}
        )
        part(f"{name}-results", follows)(lambda context: {"hidden": not self.has_results(context)})

    def layout(self, *results: Component, drop: Behaviour | None = None) -> list[Component]:
        """`drop` is what happens to files that are dropped on the results."""
        return [
            html.Div(id=f"{self.name}-empty", className="no-results"),
            html.Div(list(results), id=f"{self.name}-results", className="results-body", **drop or {}),
        ]

    def part(self, id_: str, *also: Param[Any], later: bool = False) -> Callable[[Draw[Method]], Draw[Method]]:
        """Registers a part that is drawn only when there are results. It follows the panel's entries and `also`."""

        def register(draw: Draw[Method]) -> Draw[Method]:
            def drawn(context: Context) -> Props:
                return draw(self._method.of(context)) if self.has_results(context) else {}

            part(id_, (*self.follows, *also), later)(drawn)
            return draw

        return register

    def has_results(self, context: Context) -> bool:
        return self._message(context) is None

    def _message(self, context: Context) -> Component | None:
        """What `empty_state` returns, computed once for all the parts of a request."""
        known: dict[tuple[ResultsPanel[Method], Context], Component | None] = g.setdefault("empty_states", {})
        if (self, context) not in known:
            method = self._method.of(context)
            try:
                known[self, context] = self._empty_state(method)
            except UserError as error:
                message = html.P(str(error), role="alert", className="problem")
                known[self, context] = empty("This can't be shown", message, *self._recovery_buttons(method))
        return known[self, context]


def empty(title: str, words: str | Component, *offers: Component, drop: Behaviour | None = None) -> Component:
    """A card that stands in for results, with buttons for what to do next."""
    explanation = html.P(words, className="muted") if isinstance(words, str) else words
    children = [html.H2(title), explanation, html.Div(list(offers), className="row")]
    return html.Section(children, className="card empty", **drop or {})


def remarks(warnings: Sequence[Any], notes: Sequence[str]) -> Component:
    """Shows the first few warnings. Any others, and the notes, are in lists that the user can unfold."""
    shown = [html.P(each, className="warning") for each in warnings[:MOST_WARNINGS]]
    folded = [
        html.Details(
            [html.Summary(count(len(lines), what)), html.Ul(list(map(html.Li, lines)), className="notes-list")]
        )
        for lines, what in ((warnings[MOST_WARNINGS:], "more warning"), (notes, "note"))
        if lines
    ]
    return html.Div([*shown, *folded], className="remarks")
