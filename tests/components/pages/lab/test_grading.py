"""The instructor sets the work and grades it."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from spectral_pca.components.framework.view import View
from spectral_pca.service.rooms import answers, hand_ins, members, pool, unknowns
from spectral_pca.service.rooms import room as rooms
from spectral_pca.service.rooms.status import room_status
from tests.service.lab import stored
from tests.support.identify_page import records
from tests.support.synthetic_classes import woods
from tests.support.tab import RefusedError


def exported(lab, room):
    return zipfile.ZipFile(io.BytesIO(lab.browser(lab.instructor).get(f"/rooms/{room.id}/export.zip").data))


def lists_in(node):
    if isinstance(node, dict):
        return [[value for value, _ in node["options"]]] if node.get("options") else lists_in(list(node.values()))
    return [found for child in node for found in lists_in(child)] if isinstance(node, list) else []


@pytest.fixture
def make(lab, tab_of, room):
    """Makes unknowns of the selected rows with the form. There are three each of ash, beech and cedar."""

    def make_unknowns(selected, hide="class", **fields):
        source = stored(lab.instructor, woods(each=3))
        tab = tab_of(lab.instructor, f"/lab/blind?data={source.id}&selected={selected}&hide={hide}&together=-")
        tab.act("make-unknowns", room=room.id, which="selected", name="Woods", rest="1", **fields)
        return unknowns.list_unknowns(lab.instructor, room.id)[-1], tab.reply["notices"]

    return make_unknowns


def test_the_instructions_head_the_students_page(lab, tab_of, room, ada):
    student, before = tab_of(ada), room_status(ada, room.id)
    assert student.text("lab-room").startswith("Tuesday What to do  Your instructor hasn't")
    text = "1. Measure <b>three</b> woods.\n2. Hand in the scores."
    teacher = tab_of(lab.instructor).edit(lab_form="instructions").act("set-instructions", room=room.id, text=text)
    assert text in teacher.text("lab-room")
    assert room_status(ada, room.id) != before
    assert student.act("refresh-room").text("lab-room").startswith(f"Tuesday What to do  {text}")
    assert exported(lab, room).read("instructions.txt").decode().strip() == text
    assert text not in tab_of(lab.student(rooms.make_room(lab.instructor, "Friday"), "Cy")).text("lab-room")


def test_every_unknown_has_the_same_list_with_the_labels_that_were_not_drawn_too(tab_of, ada, make):
    blind, _ = make("6,7")
    assert blind.key.labels == ["cedar", "cedar"]
    page = tab_of(ada, f"/lab/unknowns?set={blind.id}").reply["props"]["page"]
    assert lists_in(page) == [["", "ash", "beech", "cedar"]] * 2


def test_free_text_shows_a_student_no_label(tab_of, ada, make):
    blind, _ = make("6,7", **{"free-text": "1"})
    assert "cedar" not in json.dumps(tab_of(ada, f"/lab/unknowns?set={blind.id}").reply)


@pytest.mark.parametrize(("selected", "hide"), [("6-8", "class"), ("0", "-")])
def test_there_is_no_list_where_the_known_samples_would_leave_only_the_answer(make, selected, hide):
    blind, notices = make(selected, hide)
    assert blind.choices == ()
    assert any("Students will type" in notice for notice in notices)


def test_an_accepted_answer_counts_for_all_who_gave_it_for_that_label(lab, tab_of, room, ada, ben, make):
    blind, _ = make("0,6,7", **{"free-text": "1"})
    ash, cedar, other_cedar = (sample for _, sample in sorted(zip(blind.key.labels, blind.samples, strict=True)))
    answers.submit_answers(ada, room.id, blind.id, {cedar: "Cedrus", ash: "Cedrus"})
    answers.submit_answers(ben, room.id, blind.id, {other_cedar: "cedrus.", ash: "beech"})
    link = f"/lab/unknowns?set={blind.id}"
    teacher = tab_of(lab.instructor, link).act("reveal", room=room.id, id=blind.id)
    assert "3 answers were not recognised" in teacher.text("answers-results")
    assert "? Cedrus  not recognised" in tab_of(ada, link).text("answers-results")
    for undo, score, sample, answer in (("", 1, cedar, "Cedrus"), ("1", 0, other_cedar, "cedrus.")):
        before = room_status(ben, room.id)
        teacher.act("accept-answer", room=room.id, id=blind.id, sample=sample, answer=answer, undo=undo)
        assert room_status(ben, room.id) != before
        for student in (ada, ben):
            assert f"You got {score} of 3 right" in tab_of(student, link).text("answers-results")
    with pytest.raises(RefusedError, match="Only the instructor"):
        tab_of(ada, link).act("accept-answer", room=room.id, id=blind.id, sample=ash, answer="Cedrus")


def test_a_mark_and_feedback_reach_their_student_alone(lab, tab_of, room, ada, ben):
    work = hand_ins.hand_in(ada, room.id, "data=example-ions", "Three ions")
    link = f"/?link={work.id}&hand-in={work.id}"
    before = [room_status(who, room.id) for who in (ada, ben)]
    teacher = tab_of(lab.instructor, link)
    teacher.act("grade-hand-in", room=room.id, id=work.id, mark="C", feedback="")
    teacher.act("grade-hand-in", room=room.id, id=work.id, mark="B+", feedback="Explain PC2.")
    assert "Tuesday" in teacher.reply["notices"][0]
    assert "Hand out" not in teacher.text("class-offers")
    assert [room_status(who, room.id) != was for who, was in zip((ada, ben), before, strict=True)] == [True, False]
    for text in (tab_of(ada).text("lab-room"), tab_of(ada, link).text("class-offers")):
        assert "Mark: B+" in text
        assert "Explain PC2." in text
    for who in (ben, lab.instructor):  # the instructor's Lab page may be on the projector
        assert "Explain PC2" not in json.dumps(tab_of(who).reply)
    with pytest.raises(RefusedError, match="Only the instructor"):
        tab_of(ada).act("grade-hand-in", room=room.id, id=work.id, mark="A")
    with pytest.raises(RefusedError, match="not found"):
        teacher.act("grade-hand-in", room=rooms.make_room(lab.instructor, "Friday").id, id=work.id, mark="A")
    rooms.delete_room(lab.instructor, room.id)


def test_a_tab_that_sends_only_the_mark_keeps_the_feedback_of_another_tab(lab, tab_of, room, ada):
    work = hand_ins.hand_in(ada, room.id, "data=example-ions", "")
    for changed, expected in [
        ({"feedback": "Explain PC2."}, ("", "Explain PC2.")),
        ({"mark": "8"}, ("8", "Explain PC2.")),
        ({"feedback": ""}, ("8", "")),
    ]:
        tab_of(lab.instructor).act("grade-hand-in", room=room.id, id=work.id, **changed)
        assert [(each.mark, each.feedback) for each in hand_ins.list_hand_ins(ada, room.id)] == [expected]


def test_a_hand_in_that_is_sent_again_is_stored_once(lab, tab_of, room, ada, ben):
    link = f"/?data={stored(ada, woods()).id}"
    for who, view, comment in [
        (ada, link, "Three woods"),
        (ada, link, "Three woods"),
        (ada, link, "Or four"),
        (ada, f"{link}&steps=snv", "Or four"),
        (ben, "/?data=example-ions", ""),
        (ada, "/?data=example-ions", ""),
    ]:
        tab_of(who, view).act("hand-in", room=room.id, comment=comment)
    handed_in = [(each.student, each.comment) for each in hand_ins.list_hand_ins(lab.instructor, room.id)]
    assert handed_in[::-1] == [("Ada", "Three woods"), ("Ada", "Or four"), ("Ada", "Or four"), ("Ben", ""), ("Ada", "")]


def test_a_tab_that_was_left_open_hands_in_nothing_for_the_next_student(lab, tab_of, room, ada, ben):
    link = "/?data=example-ions"
    fields = {"room": room.id, "author": tab_of(ada, link).props["hand-in-form"]["data-author"]}
    with pytest.raises(RefusedError, match="another student has signed in"):
        tab_of(ben, link).act("hand-in", **fields)
    tab_of(ada, link).act("hand-in", **fields)
    assert [each.student for each in hand_ins.list_hand_ins(lab.instructor, room.id)] == ["Ada"]


def test_a_form_that_is_sent_again_makes_no_second_room(lab, tab_of, room):
    tab_of(lab.instructor).act("make-room", name="Tuesday ")
    assert [each.id for each in rooms.list_rooms(lab.instructor)] == [room.id]
    lab.student(room, "Ada")
    tab_of(lab.instructor).act("make-room", name="Tuesday")
    assert [each.name for each in rooms.list_rooms(lab.instructor)] == ["Tuesday", "Tuesday"]


def test_a_form_that_is_sent_again_draws_no_second_set_of_unknowns(lab, tab_of, room):
    link = f"/lab/blind?data={stored(lab.instructor, woods()).id}&hide=class&together=-"
    fields = {"room": room.id, "which": "random", "number": "2", "name": "Unknowns, set 2"}
    tab_of(lab.instructor, link).act("make-unknowns", **fields)
    with pytest.raises(RefusedError, match="already has the unknowns “Unknowns, set 2”"):
        tab_of(lab.instructor, link).act("make-unknowns", **fields)
    assert len(unknowns.list_unknowns(lab.instructor, room.id)) == 1
    assert "Unknowns, set 3" in json.dumps(tab_of(lab.instructor, link).reply)


def test_the_gradebook_has_a_row_for_every_member(lab, tab_of, room, ada, ben, make):
    blind, _ = make("6,7")
    members.remove_member(lab.instructor, room.id, lab.student(room, "=Cy").person)
    answers.submit_answers(ada, room.id, blind.id, {"Unknown 1": "cedar", "Unknown 2": "oak"})
    first, _ = (hand_ins.hand_in(ada, room.id, "data=example-ions", comment) for comment in "12")
    hand_ins.grade_hand_in(lab.instructor, room.id, first.id, "8", "Good")
    content = lab.browser(lab.instructor).get(f"/rooms/{room.id}/gradebook.csv").data
    assert content == exported(lab, room).read("gradebook.csv")
    assert content.decode("utf-8-sig").splitlines() == [
        "student,removed,Woods: right,Woods: out of,Woods: answered,Woods: not recognised,hand-ins,"
        "hand-in 1: mark,hand-in 1: feedback,hand-in 2: mark,hand-in 2: feedback",
        "'=Cy,True,0,2,0,0,0,,,,",
        "Ada,False,1,2,2,1,2,8,Good,,",
        "Ben,False,0,2,0,0,0,,,,",
    ]
    assert (
        tab_of(lab.instructor, "/lab/gradebook")
        .text("gradebook")
        .endswith("=Cy  removed No answers None Ada 1 of 2 1 not recognised Mark: 8 No mark Ben No answers None")
    )
    assert tab_of(ben, "/lab/gradebook").text("gradebook").startswith("This page is for the instructor")


def test_the_export_has_the_pool_as_it_was_handed_in(lab, tab_of, room, ada, ben):
    def contribute(who, seed):
        pool.contribute(who, room.id, stored(who, woods(each=1, seed=seed)).id)

    def contributors():
        archive = exported(lab, room)
        link = View.parse(archive.read("hand-ins/1 Ada.txt").decode().strip())
        name = f"hand-ins/data/{link.texts['data']}.csv"
        return [row["contributor"] for row in records(archive.read(name))] if name in archive.namelist() else None

    contribute(ada, 1)
    contribute(ben, 2)
    tab_of(ada, f"/?data={pool.pool_id(ada, room.id)}").act("hand-in", room=room.id)
    contribute(ben, 3)
    assert contributors() == ["Ada"] * 3 + ["Ben"] * 3
    pool.take_out(ben, room.id, 2)
    assert contributors() == ["Ada"] * 3
    pool.take_out(ada, room.id, 1)
    assert contributors() is None


@pytest.mark.parametrize(("low", "high", "offered"), [(83, 90, "0.8"), (0, 12, "5"), (7, 7, "5")])
def test_the_tolerance_on_offer_is_too_narrow_for_one_guess_to_be_right_for_all(lab, tab_of, room, low, high, offered):
    source = stored(lab.instructor, replace(woods(each=3), metadata={"octane": np.linspace(low, high, 9)}))
    tab = tab_of(lab.instructor, f"/lab/blind?data={source.id}&hide=octane")
    assert f"Numbers from {low} to {high}" in tab.text("blinding")
    assert [props["value"] for props in named_in(tab.props["blinding"], "tolerance")] == [offered]


def named_in(node, name):
    if isinstance(node, dict):
        return [node] if node.get("attributes", {}).get("name") == name else named_in(list(node.values()), name)
    return [found for child in node for found in named_in(child, name)] if isinstance(node, list) else []
