"""A room's heading, and what the instructor does to the room as a whole."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import action
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.lab.place import (
    LAB,
    OPEN_FORM,
    PROJECTOR,
    ROOM,
    file_of,
    in_room,
    own_rooms,
    without_lab,
)
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import (
    Behaviour,
    button,
    clears,
    field,
    form,
    labelled,
    link_to,
    menu,
    menu_item,
    runs,
    select,
    sets,
    text_input,
)
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import room as rooms
from spectral_pca.service.rooms.members import list_members
from spectral_pca.service.rooms.room import Room

_PAUSES_POLLING: Behaviour = {"data-holds-still": ""}


def bar(room: Room, view: View) -> Component:
    cancel = button("Cancel", clears(OPEN_FORM))
    if visitor().is_instructor and view[OPEN_FORM] == "new":
        return html.Header([html.H1("New room", className="unseen"), new_room_form(cancel)], className="room-bar")
    if visitor().is_instructor and view[OPEN_FORM] == "rename":
        renaming = _name_form(runs("rename-room", room=room.id), room.name, "Rename", cancel)
        return html.Header([html.H1(room.name, className="unseen"), renaming], className="room-bar")
    tools = [room_chooser(room), *(_instructors_tools(room) if visitor().is_instructor else [])]
    closed = [badge("Closed"), html.Span("Members can look, but not join or add.", className="muted")]
    return html.Header(
        [html.H1(room.name), *(closed if room.closed else []), html.Div(tools, className="row")], className="room-bar"
    )


def room_chooser(room: Room) -> Component | None:
    options = [(each.id, f"{each.name} (closed)" if each.closed else each.name) for each in own_rooms()]
    return select(runs("choose-room") | labelled("Room"), options, room.id) if len(options) > 1 else None


def new_room_form(*more: Component) -> Component:
    return _name_form(runs("make-room"), "", "Make the room", *more)


def _name_form(behaviour: Behaviour, name: str, verb: str, *more: Component) -> Component:
    typed = text_input({}, name, name="name", required=True, autoFocus=True, placeholder="Analytical lab, Tuesday")
    buttons = button(verb, {}, "primary", type="submit"), *more
    return form(behaviour | _PAUSES_POLLING, field("Name of the room", typed), *buttons, className="in-line")


def _instructors_tools(room: Room) -> list[Component]:
    replacing = f"Replace the join link and code of “{room.name}”? The old ones stop working. Members stay."
    deleting = (
        f"Delete “{room.name}”, with its pool, hand-outs, answers and hand-ins? This can't be undone."
        " Export it first to keep a record."
    )
    leaving: Behaviour = {"data-signs-out": "Sign out? You will need the sign-in link to come back."}
    export = ["Export", html.Small("Everything in the room, as tables in a zip")]
    items = [
        menu_item("Rename", sets(OPEN_FORM, "rename")),
        menu_item("Replace the join link", runs("replace-join-link", replacing, room=room.id), "The code changes too"),
        menu_item("Reopen", runs("reopen-room", room=room.id))
        if room.closed
        else menu_item("Close", runs("close-room", room=room.id), "Members can still look"),
        dmc.MenuItem(export, href=file_of(room, "export.zip"), refresh=True),
        menu_item("Delete…", runs("delete-room", deleting, room=room.id)),
        dmc.MenuDivider(),
        menu_item("New room", sets(OPEN_FORM, "new")),
        menu_item("Sign out", leaving),
    ]
    return [
        menu(button("Manage", {}, "chooser"), items),
        link_to("Show on the projector", in_room(room, PROJECTOR), className="button primary icon icon-expand"),
    ]


@action("make-room")
def make_room(context: Context, fields: Fields) -> View:
    """A form that is sent again after a lost reply opens the room that it made the first time."""
    name = fields.text("name").strip()
    namesakes = (each for each in rooms.list_rooms(visitor()) if each.name == name and not each.closed)
    unused = next((each for each in namesakes if not list_members(visitor(), each.id)), None)
    room = rooms.choose_room(visitor(), unused.id) if unused else rooms.make_room(visitor(), name)
    return context.view.at(LAB).having(ROOM, room.id).without(OPEN_FORM)


@action("choose-room")
def choose_room(context: Context, fields: Fields) -> View:
    return without_lab(context.view).having(ROOM, rooms.choose_room(visitor(), fields.text("value")).id)


@action("rename-room")
def rename_room(context: Context, fields: Fields) -> View:
    rooms.rename_room(visitor(), fields.text("room"), fields.text("name"))
    return context.view.without(OPEN_FORM)


@action("replace-join-link")
def replace_join_link(context: Context, fields: Fields) -> View:
    room = rooms.replace_join_link(visitor(), fields.text("room"))
    notify(f"The new code of “{room.name}” is {room.code}.")
    return context.view


@action("close-room")
def close_room(context: Context, fields: Fields) -> View:
    return context.view.having(ROOM, rooms.close_room(visitor(), fields.text("room")).id)


@action("reopen-room")
def reopen_room(context: Context, fields: Fields) -> View:
    return context.view.having(ROOM, rooms.reopen_room(visitor(), fields.text("room")).id)


@action("delete-room")
def delete_room(context: Context, fields: Fields) -> View:
    room = rooms.open_room(visitor(), fields.text("room"))
    rooms.delete_room(visitor(), room.id)
    notify(f"“{room.name}” is deleted.")
    return View(LAB)
