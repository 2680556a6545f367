"""Typed answers on a network that fails, marking one hand-in after another, and double clicks."""

import pytest
from playwright.sync_api import expect

from spectral_pca.service.access.credentials import cookie_name, token_for
from spectral_pca.service.rooms import answers, hand_ins, unknowns
from spectral_pca.service.rooms.room import make_room
from tests.browser.driving import press, settle
from tests.service.lab import labelled, stored
from tests.support.synthetic_classes import woods
from tests.support.synthetic_spectra import mixed

ANSWERS = "**/unknowns/*/answers"


@pytest.fixture
def open_as(visit, hosted):
    lab, address = hosted

    def open_link(who, link, **options):
        page = visit("about:blank", **options)
        cookie = {"name": cookie_name(lab.instance), "value": token_for(lab.instance, who.person), "url": address}
        page.context.add_cookies([cookie])
        page.goto(address + link)
        return settle(page)

    return open_link


def test_an_answer_is_sent_until_the_server_has_it_and_never_replaces_a_newer_one(hosted, open_as):
    lab, _ = hosted
    room = make_room(lab.instructor, "Doses")
    source = stored(lab.instructor, labelled(mixed(n=3, p=40), dose=[1.0, 2, 3]))
    blind, ada = unknowns.make_unknowns(lab.instructor, room.id, source.id, "dose"), lab.student(room, "Ada")
    phone = open_as(ada, f"/lab/unknowns?set={blind.id}", width=390)
    phone.get_by_label("Unknown 1").focus()
    for answer in ("2 x 10^-2", "1 to 2", "7"):
        phone.keyboard.type(answer)
        phone.keyboard.press("Enter")
    expect(phone.get_by_text("2 of 3 answers saved. 1 can't be read.", exact=True)).to_be_visible()
    expect(phone.get_by_label("Unknown 1")).to_have_accessible_description("Saved. Read as 0.02.")

    phone.route(ANSWERS, lambda route: route.abort())
    phone.get_by_label("Unknown 1").fill("~0.905")
    phone.get_by_label("Unknown 2").fill("1/2")
    phone.reload()
    expect(phone.get_by_text("1 of 3 answers saved. 2 not saved yet")).to_be_visible()
    expect(phone.get_by_label("Unknown 1")).to_have_value("~0.905")
    expect(phone.get_by_label("Unknown 1")).to_have_accessible_description("Not saved yet")

    laptop = open_as(ada, f"/lab/unknowns?set={blind.id}")
    laptop.get_by_label("Unknown 2").fill("3")
    expect(laptop.get_by_text("3 of 3 answers saved.", exact=True)).to_be_visible()
    phone.unroute(ANSWERS)
    expect(phone.get_by_text("3 of 3 answers saved.", exact=True)).to_be_visible()
    expect(phone.get_by_label("Unknown 2")).to_have_value("3")
    (sheet,) = answers.list_answers(ada, room.id, blind.id)
    assert sheet.answers == {"Unknown 1": "~0.905", "Unknown 2": "3", "Unknown 3": "7"}

    phone.route(ANSWERS, lambda route: route.abort())
    phone.get_by_label("Unknown 3").fill("8")
    unknowns.reveal(lab.instructor, room.id, blind.id)
    phone.unroute(ANSWERS)
    expect(phone.get_by_role("alert")).to_contain_text("Not saved: Unknown 3 (“8”)")


def test_going_on_to_the_next_hand_in_saves_the_mark_and_starts_with_empty_fields(hosted, open_as):
    lab, _ = hosted
    room = make_room(lab.instructor, "Ions")
    for name in ("Ada", "Ben"):
        hand_ins.hand_in(lab.student(room, name), room.id, "data=example-ions", "")
    page = open_as(lab.instructor, f"/lab/gradebook?room={room.id}", width=390)
    press(page, "Open the hand-in of Ada", "link")
    page.get_by_label("Mark", exact=True).fill("8")
    page.get_by_label("Feedback").press_sequentially("Explain the second component.", delay=50)
    page.locator(".marking").get_by_role("link", name="Next").click()
    expect(page.get_by_text("Hand-in 2 of 2: Ben")).to_be_visible()
    for label in ("Mark", "Feedback"):
        expect(page.locator(".marking").get_by_label(label)).to_have_value("")
    grades = [(each.mark, each.feedback) for each in hand_ins.list_hand_ins(lab.instructor, room.id)]
    assert grades == [("", ""), ("8", "Explain the second component.")]


def test_a_mark_outlasts_a_lost_connection_and_keeps_the_feedback_from_another_tab(hosted, open_as):
    lab, _ = hosted
    room = make_room(lab.instructor, "Salts")
    work = hand_ins.hand_in(lab.student(room, "Ada"), room.id, "data=example-ions", "")
    page = open_as(lab.instructor, f"/lab/gradebook?room={room.id}")
    press(page, "Open the hand-in of Ada", "link")
    hand_ins.grade_hand_in(lab.instructor, room.id, work.id, "", "From another tab")
    page.route("**/draw", lambda route: route.abort())
    page.get_by_label("Mark", exact=True).fill("8")
    page.keyboard.press("Tab")
    expect(page.get_by_text("The mark for Ada is not saved yet")).to_be_visible()
    page.unroute("**/draw")
    expect(page.get_by_role("alert")).to_have_count(0)
    (graded,) = hand_ins.list_hand_ins(lab.instructor, room.id)
    assert (graded.mark, graded.feedback) == ("8", "From another tab")

    page.route("**/draw", lambda route: route.abort())
    page.get_by_label("Mark", exact=True).fill("9")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The mark for Ada is not saved yet")).to_be_visible()
    page.keyboard.type(".5")
    page.unroute("**/draw")
    page.wait_for_timeout(2500)  # past the next attempt, whose reply must not replace what is being typed
    expect(page.get_by_label("Mark", exact=True)).to_have_value("9.5")


def test_a_reload_asks_first_only_while_a_comment_is_not_handed_in(hosted, open_as):
    lab, _ = hosted
    page, questions = open_as(lab.student(make_room(lab.instructor, "Dyes"), "Ada"), "/?data=example-ions"), []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.dismiss()))
    page.locator(".class-menu summary").click()
    settle(page).get_by_label("Comment for your instructor").fill("Three ions")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    press(page, "Hand in this view")
    page.reload()
    assert questions == ["beforeunload"]


@pytest.mark.parametrize("pause", [0, 400])
@pytest.mark.parametrize(("path", "name"), [("/", "Keep only"), ("/identify", "Train class")])
def test_a_double_click_acts_once_even_if_the_reply_comes_between_the_clicks(hosted, open_as, path, name, pause):
    lab, _ = hosted
    page = open_as(lab.instructor, f"{path}?data={stored(lab.instructor, woods()).id}&selected=0-7")
    actions = []
    page.on("request", lambda sent: '"action"' in (sent.post_data or "") and actions.append(sent.post_data_json))
    control = page.get_by_role("button", name=name, exact=True).first
    for text_field in control.locator("xpath=ancestor::form//input[@type='text']").all():
        text_field.fill("ash")
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)
    expect(settle(page).get_by_role("alert")).to_have_count(0)
    assert len(actions) == 1
