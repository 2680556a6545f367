"""Works out what to draw, from the view on screen and what the user has just done."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from dash import html
from dash.development.base_component import Component
from flask import g

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context, open_each_data_set_once
from spectral_pca.components.framework.fields import UNEXPECTED_REQUEST, Fields
from spectral_pca.components.framework.notices import alert
from spectral_pca.components.framework.parts import ACTIONS, MARKS, PARTS, PATH, STORE, Action, Page, Part, Props
from spectral_pca.components.framework.unfinished import draw_at_once
from spectral_pca.components.framework.variables import changed_with
from spectral_pca.components.framework.view import View
from spectral_pca.service.access import visitor
from spectral_pca.service.jobs import Cancelled, Job, current_job


class Navigation(Protocol):
    """The site's own rules for moving from one view to the next. `components/shell/navigation.py` has them."""

    def follow_history(self, message: Fields) -> None:
        """Undoes or redoes the stored edits that the browser's Back or Forward button has passed."""

    def resolve(self, link: View) -> View:
        """The view that a link stands for today, such as the full form of a short link."""

    def change_page(self, wanted: View) -> View:
        """The view to show when the user opens another page of the same analysis."""

    def adjust_edit(self, before: Context, wanted: View) -> View:
        """The view to show when the user has changed an entry or run an action."""

    def validate(self, shown: View | None, wanted: View, page: Page) -> View:
        """Runs before every draw, and gives the view without what is gone. Raises UserError if an entry is damaged."""

    def fallback(self, refused: View) -> View | None:
        """A view on which the user can correct the cause of a refusal, if there is one."""

    def is_undoable(self, changed: set[str]) -> bool:
        """Whether a change to these entries gets its own place in the browser's history."""

    def save(self, view: View) -> None:
        """Stores the view in which the user leaves a data set."""


@dataclass(frozen=True)
class Site:
    """All the pages. `home` is shown in place of a page that lacks its data set. `frame_parts` are on every page."""

    pages: Mapping[str, Page]
    home: Page
    frame_parts: list[str]
    navigation: Navigation

    def page_for(self, view: View) -> Page:
        if view.path not in self.pages:
            raise UserError(f"There is no page at {view.path[:60]}.")
        page = self.pages[view.path]
        return (page.start or self.home) if page.needs_data and not view[params.DATA] else page

    def _at_current_path(self, view: View) -> View:
        return next((view.at(page.path) for page in self.pages.values() if view.path in page.former_paths), view)

    def reply(self, message: Fields) -> Props:
        """The reply to a request to /draw.

        In the message, `shown` is the link on screen, if there is one. One of these comes with it: `go` (a link to
        follow), `page` (another page for the same query), `action`, or `changes` (to entries of the query). After Back
        or Forward, `go` comes with the ids of the versions to `undo` or `redo`.
        """
        shown = self._at_current_path(View.parse(link)) if (link := message.text("shown")) else None
        if link := message.text("go"):
            self.navigation.follow_history(message)
            if shown is None:
                return self._draw_first_view(link)
            return self._draw_or_fall_back(shown, self.navigation.resolve(View.parse(link)), STORE.name)
        before = Context(shown or View())
        if link := message.text("page"):
            page = View.parse(link)
            return self._draw_or_fall_back(
                shown, self.navigation.change_page(before.view.at(page.path).edited(page.texts))
            )
        if name := message.text("action"):
            if name not in ACTIONS:
                raise UserError(UNEXPECTED_REQUEST)
            return self._act(shown, before, ACTIONS[name], message.inner("fields"))
        open_each_data_set_once()
        changes = message.inner("changes")
        wanted = before.view.edited({name: changes.text(name) for name in changes.sent})
        return self._draw(shown, self.navigation.adjust_edit(before, wanted))

    def _act(self, shown: View | None, before: Context, action: Action, fields: Fields) -> Props:
        """Runs an action and draws its view. A cancelled action leaves the stored items as they were.

        Once the action has stored something, it can only be cancelled if that is an edit, which is then undone.
        """
        job = current_job() or Job("")
        job.in_action = True
        wanted = action(before, fields)
        job.in_action = False
        made = g.get("made", [])
        if made and all((history := visitor().history(id_)) and history.opened.based_on for id_ in made):
            job.must_finish = False
        try:
            reply = self._draw_or_fall_back(shown, self.navigation.adjust_edit(before, wanted), STORE.name)
            if job.is_cancelled:
                raise Cancelled
        except Cancelled:
            job.must_finish = True
            self.navigation.follow_history(Fields({"undo": " ".join(reversed(made))}))
            raise
        return reply

    def _draw_first_view(self, link: str) -> Props:
        """Draws a link on an empty screen. If it fails, tries its data set alone, and then the home page."""
        try:
            return self._draw_or_fall_back(None, self.navigation.resolve(View.parse(link)))
        except UserError as error:
            alert(str(error))
        try:
            view = View.parse(link)
            return self._draw(None, View(view.path).having(params.DATA, view[params.DATA]))
        except UserError:
            return self._draw(None, View())

    def _draw_or_fall_back(self, shown: View | None, wanted: View, *also_changed: str) -> Props:
        """Draws the wanted view. If that is refused, draws the fallback view and shows the reason."""
        try:
            return self._draw(shown, wanted, *also_changed)
        except UserError as error:
            if (fallback := self.navigation.fallback(wanted)) is None:
                raise
            alert(str(error))
            return self._draw(shown, fallback, *also_changed)

    def _draw(self, shown: View | None, wanted: View, *also_changed: str) -> Props:
        """Draws the parts that follow an entry in which the views differ, or all the parts of a new page."""
        wanted = self._at_current_path(wanted)
        if (page := self.pages.get(wanted.path)) and page.example and not wanted[params.DATA]:
            wanted = wanted.having(params.DATA, page.example)
        page = self.page_for(wanted)
        view = self.navigation.validate(shown, wanted, page)
        differences = view.differences(shown) | ({PATH.name} if view.path != shown.path else set()) if shown else set()
        same_page = shown is not None and self.page_for(shown) is page
        context = Context(view, frozenset({*differences, *also_changed}) if same_page else None)
        if shown and context.changed and context.has_other_unknowns_than(shown):
            context = Context(view, context.changed | {params.UNKNOWNS.name})
        if context.changed:
            context = Context(view, context.changed | changed_with(view, context.changed))

        def outdated(parts: Mapping[str, Part], names: Iterable[str]) -> list[str]:
            return [name for name in names if context.changed is None or parts[name].follows & context.changed]

        ids = outdated(PARTS, page.parts)
        drawn = {id_: draw_at_once(PARTS[id_], context) for id_ in ids if not PARTS[id_].later}
        later = [id_ for id_ in ids if id_ not in drawn or drawn[id_][1]]
        props = {id_: values for id_, (values, _) in drawn.items()}
        if not same_page:
            props = {"page": {"children": _filled_layout(page, props)}}
        props |= {id_: PARTS[id_].draw(context) for id_ in outdated(PARTS, self.frame_parts)}
        marks = page.marks or (MARKS if page.needs_data else {})
        return {
            "link": view.link,
            "title": " · ".join([*([context.dataset.name] if page.needs_data else []), page.title, "Spectral PCA"]),
            "undoable": self.navigation.is_undoable(differences),
            "props": props,
            "marks": {name: marks[name].draw(context) for name in outdated(marks, marks)},
            "later": later,
            "notices": g.get("notices", []),
            "alerts": g.get("alerts", []),
            "made": g.get("made", []),
        }


def _filled_layout(page: Page, props: Mapping[str, Props]) -> Component:
    """The page's layout with the parts' props already set."""
    layout = html.Div(page.layout(), id=f"page:{page.title}")  # a new id makes React mount the page afresh
    for place, values in [(layout[id_], values) for id_, values in props.items()]:
        for name, value in values.items():
            setattr(place, name, value)
    return layout
