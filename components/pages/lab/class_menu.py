"""Class, in the top bar: what can be done for the room with the view that is on screen."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import PATH, STORE, Props, part
from spectral_pca.components.pages.lab.hand_ins import marking, shows_work
from spectral_pca.components.pages.lab.hand_outs import starting_link
from spectral_pca.components.pages.lab.place import BLINDING, HAND_IN, LAB, ROOM, in_room, room_of
from spectral_pca.components.pages.lab.pool import pool_view
from spectral_pca.components.pages.lab.room_bar import room_chooser
from spectral_pca.components.pages.lab.unknowns import answers_view
from spectral_pca.components.widgets.controls import Behaviour, button, field, form, link_to, runs, text_area
from spectral_pca.components.workspace.links import example_key
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import hand_outs, pool, unknowns
from spectral_pca.service.rooms.answers import author_token
from spectral_pca.service.rooms.hand_ins import LONGEST_COMMENT
from spectral_pca.service.rooms.room import Room, room_holding

_FOLLOWS = [STORE, PATH, ROOM, HAND_IN, params.LIBRARY, params.CALIBRATION, params.DATA]


def class_menu() -> Component:
    """The comment field is outside the parts that are redrawn, so its text stays when the menu is closed."""
    comment = text_area(name="comment", rows=4, maxLength=LONGEST_COMMENT, placeholder="What does this view show?")
    handing_in = form(
        {},
        field("Comment for your instructor", comment),
        button("Hand in this view", {}, "primary", type="submit"),
        id="hand-in-form",
        hidden=True,
    )
    opener = html.Summary("Class", className="button quiet icon icon-people")
    folded = html.Div([html.Div(id="class-offers"), handing_in])
    return html.Details([opener, folded], id="class-menu", className="class-menu", hidden=True)


@part("class-menu", follows=_FOLLOWS)
def show_menu(context: Context) -> Props:
    return {"hidden": context.view.path.startswith(LAB) or not room_of(context)}


@part("hand-in-form", follows=_FOLLOWS)
def show_form(context: Context) -> Props:
    room = room_of(context)
    if not room or room.closed or visitor().is_instructor or not shows_work(context.view):
        return {"hidden": True}
    return {"hidden": False, "data-hands-in": room.id, "data-author": author_token(visitor())}


@part("class-offers", follows=_FOLLOWS)
def draw_offers(context: Context) -> Props:
    if context.view.path.startswith(LAB) or not (room := room_of(context)):
        return {"children": None}
    heading = html.Div([link_to(room.name, in_room(room, LAB)), room_chooser(room)], className="room")
    if (hand_in := marking(room, context.view)) is not None:
        return {"children": [heading, hand_in, *_links(room)]}
    offers = _instructors_offers(context, room) if visitor().is_instructor else []
    return {"children": [heading, *_links(room), *_pool_offer(context, room), *offers]}


def _links(room: Room) -> list[Component]:
    start = hand_outs.starting_view(visitor(), room.id)
    views = [
        ("Go to the starting view", start and starting_link(room, start)),
        ("Open the pool", pool_view(room)),
        *((f"Answers to {each.name}", answers_view(room, each)) for each in unknowns.list_unknowns(visitor(), room.id)),
    ]
    return [link_to(label, view, className="offer") for label, view in views if view]


def _pool_offer(context: Context, room: Room) -> list[Component]:
    id_ = context.view[params.DATA]
    if (room.closed and not visitor().is_instructor) or not pool.addable(visitor(), room.id, [id_]).get(id_):
        return []
    return [
        _offer(
            "Add to the pool",
            runs("contribute", room=room.id, id=id_),
            f"Everyone in “{room.name}” will see “{context.dataset.name}”",
        )
    ]


def _instructors_offers(context: Context, room: Room) -> list[Component]:
    offers, id_, library = [], context.view[params.DATA], context.view[params.LIBRARY]
    if shows_work(context.view):
        starts = runs("set-starting-view", room=room.id)
        offers.append(_offer("Make this the starting view", starts, "Its data are handed out too, with their labels"))
    handed_out = {each.id for each in hand_outs.list_hand_outs(visitor(), room.id)}
    if library and library not in handed_out and not example_key(library):
        offers.append(_offer("Hand out this library", runs("hand-out", room=room.id, id=library), "With its spectra"))
    if (calibration := context.view[params.CALIBRATION]) and calibration not in handed_out:
        hands_out = runs("hand-out", room=room.id, id=calibration)
        offers.append(_offer("Hand out the saved calibration", hands_out, "It holds none of its spectra"))
    if id_ and room_holding(visitor(), id_) != room.id:
        blinds: Behaviour = {"data-page": in_room(room, BLINDING).link}
        offers += [
            _offer("Hand out this data set", runs("hand-out", room=room.id, id=id_), "With its labels"),
            _offer("Make blind unknowns…", blinds, "From the selected samples, or from a random draw"),
        ]
    return offers


def _offer(label: str, behaviour: Behaviour, remark: str) -> Component:
    return html.Button([label, html.Small(remark)], type="button", className="offer", **behaviour)
