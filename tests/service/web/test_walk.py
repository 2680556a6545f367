"""Walks every page, part, action and download of the whole dashboard with links to a room's data."""

import io
import zipfile
from dataclasses import replace

import pytest

from app import create_app
from components import pages
from components.parts import ACTIONS, DOWNLOADS, PARTS
from service.access.credentials import cookie_name, token_for
from service.rooms import hand_outs, members, pool, unknowns
from service.rooms.room import make_room
from tests.made import mixed
from tests.service.lab import Lab, labelled, stored

MARK = "zebrafinch"
FIELDS = {"name": "Mine", "value": "1"}


def marked(seed):
    spectra = replace(mixed(seed, n=8, p=40), names=tuple(f"{MARK} {row}" for row in range(8)))
    return labelled(spectra, bird=[MARK, f"young {MARK}"] * 4)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(data_dir=tmp_path_factory.mktemp("store"))
    lab.server = create_app(lab.settings)
    return lab


def telling(lab, who, id):
    """The requests whose answers show the mark."""
    browser = lab.browser()
    if who.person:
        browser.set_cookie(cookie_name(lab.instance), token_for(lab.instance, who.person))
    link, fields = f"/?data={id}&selected=0", FIELDS | {"id": id}
    messages = [
        *(("/draw", {"go": page.path + link[1:]}) for page in pages.BY_PATH.values()),
        *(("/draw", {"go": f"{page.path}?data=example-ions&unknowns={id}"}) for page in pages.BY_PATH.values()),
        *(("/draw-part", {"shown": link, "id": part}) for part in PARTS),
        *(("/download", {"shown": link, "name": name, "fields": fields}) for name in DOWNLOADS),
        *(("/draw", {"shown": link, "action": name, "fields": fields}) for name in ACTIONS),
    ]
    found = []
    for path, message in messages:
        reply = browser.post(path, json=message)
        assert reply.status_code < 500, message
        content = reply.data
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        if MARK.encode() in content + str(reply.headers).encode():
            found.append(message)
    return found


def test_no_request_shows_a_rooms_data_to_an_outsider(lab):
    room, other = make_room(lab.instructor, "Tuesday"), make_room(lab.instructor, "Friday")
    ada, removed = lab.student(room, "Ada"), lab.student(room, "Ben")
    given = hand_outs.hand_out(lab.instructor, room.id, stored(lab.instructor, marked(1), MARK).id)
    pool.contribute(ada, room.id, stored(ada, marked(2), MARK).id)
    members.remove_member(lab.instructor, room.id, removed.person)
    for id in (given.id, pool.pool_id(ada, room.id)):
        for outsider in (lab.stranger, lab.student(other, f"Cy {id[:8]}"), removed):
            assert telling(lab, outsider, id) == []
    assert len(telling(lab, lab.student(room, "Dee"), given.id)) > 3


def test_no_request_shows_a_student_the_labels_of_blind_unknowns(lab):
    room = make_room(lab.instructor, "Monday")
    source, ada = stored(lab.instructor, marked(3), MARK, (f"{MARK}.csv was odd.",)), lab.student(room, "Ada")
    blind = unknowns.make_unknowns(lab.instructor, room.id, source.id, "bird")
    assert telling(lab, ada, source.id) == telling(lab, ada, blind.data) == []
    assert telling(lab, ada, unknowns.reveal(lab.instructor, room.id, blind.id).data)
