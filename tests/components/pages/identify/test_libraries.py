import io
import json
import zipfile

import pytest

from spectral_pca.analysis.classification.library_file.document import library_to_bytes
from spectral_pca.components.framework.parts import DOWNLOADS
from spectral_pca.dashboard import create_app
from spectral_pca.service.access.credentials import cookie_name, token_for
from spectral_pca.service.rooms import hand_outs
from spectral_pca.service.rooms.room import make_room
from tests.service.lab import Lab, stored
from tests.support.command_line import answered, printed
from tests.support.identify_page import column, entry, library_in
from tests.support.synthetic_classes import library_of, woods
from tests.support.synthetic_spectra import to_csv
from tests.support.tab import RefusedError, Tab

VIEWS = ["/identify", "/identify/verdicts", "/identify/pooled", "/quantify/mixtures"]


def test_a_link_to_a_library_needs_no_data_set(trained):
    other = Tab(trained.client).go(f"/identify?library={entry(trained, 'library')}&class=ash")
    assert other.text("library-figures").count("48 of 48") == trained.text("library-figures").count("48 of 48") > 0
    assert "Round 1." in other.text("class-rounds")


def test_a_library_is_renamed_listed_and_deleted(trained):
    link = trained.act("rename-library", name="Timber").link
    assert library_in(trained).name == "Timber"
    assert "Timber" in Tab(trained.client).go("/identify").text("library-empty")
    assert "Timber" not in trained.act("delete-library").text("library-menu")
    assert "Close the library" in trained.go(link).text("library-empty")


def test_training_again_after_back_makes_no_second_library_unless_it_differs(trained):
    first, before = entry(trained, "library"), f"/identify?data={entry(trained, 'data')}"
    name = library_in(trained).name
    assert entry(trained.go(before).act("train-column"), "library") == first
    second = entry(trained.go(f"{before}&steps=snv").act("train-column"), "library")
    assert library_in(trained).name == f"{name} (2)"
    assert entry(trained.go(f"{before}&steps=snv").act("train-column"), "library") == second


def test_page_and_command_line_read_each_others_files(trained, tmp_path):
    path, new = tmp_path / "woods.library", to_csv(woods(("beech", "deal"), each=1, seed=1), tmp_path / "new.csv")
    path.write_bytes(trained.download("library"))
    results = answered("classify", new, "--library", path)["results"]
    trained.go(trained.link.replace("/identify", "/identify/verdicts")).act("take-unknowns", id=trained.upload(new))
    assert column(trained, "verdict-table", "p-value") == [each["p_value"] for each in results]
    simca = column(trained.edit(method="simca"), "verdict-table", "beech")
    assert simca == [each["classes"]["beech"]["p_value"] for each in results]

    printed("train", to_csv(woods(("deal",), seed=2), tmp_path / "a.csv"), "--class-column", "class", "--library", path)
    trained.act_on_file("open-library", path.name, path.read_bytes())
    assert column(trained, "verdict-table", "Nearest") == ["beech", "deal"]


def test_a_damaged_or_newer_file_is_refused_by_name_and_not_stored(trained):
    content, newer = trained.download("library"), io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("format.json", json.dumps({"format": "spectral-pca library", "version": 3}))
    with pytest.raises(RefusedError, match=r"cut\.library"):
        trained.act_on_file("open-library", "cut.library", content[: len(content) // 2])
    with pytest.raises(RefusedError, match=r"next\.library.*(newer|later)"):
        trained.act_on_file("open-library", "next.library", newer.getvalue())
    assert Tab(trained.client).go("/identify").text("library-empty").count("woods") == 2  # the data set and its library


def test_a_change_to_an_examples_library_makes_a_copy(tab):
    tab.go("/identify?library=example-ions").act("remove-class", name="Cu").act("remove-class", name="Co")
    assert library_in(tab).name == "My coloured ions"
    assert "Cu" in library_in(tab.go("/identify?library=example-ions")).names


@pytest.mark.parametrize("path", VIEWS)
def test_a_library_or_references_that_are_gone_leave_the_page_in_use(tab, path):
    gone = "0" * 32
    tab.go(f"{path}?data=example-ions&library={gone}&references={gone}")
    assert tab.link.startswith(f"{path}?data=example-ions")
    assert "This can't be shown" in tab.text("page")


@pytest.fixture
def lab(tmp_path):
    lab = Lab(data_dir=tmp_path)
    lab.server = create_app(lab.settings)
    return lab


def tab_of(lab, who):
    browser = lab.browser()
    if who.person:
        browser.set_cookie(cookie_name(lab.instance), token_for(lab.instance, who.person))
    return Tab(browser)


def test_a_student_is_offered_the_library_and_unknowns_that_are_handed_out(lab):
    room = make_room(lab.instructor, "Tuesday")
    library = lab.instructor.add_file("library", "Timber", library_to_bytes(library_of(woods())))
    given = hand_outs.hand_out(lab.instructor, room.id, library.id)
    hand_outs.hand_out(lab.instructor, room.id, stored(lab.instructor, woods(seed=1), "Offcuts").id)
    ada = tab_of(lab, lab.student(room, "Ada")).go("/identify/verdicts")
    assert given.id in str(ada.props["library-menu"])
    assert "Offcuts" in ada.text("tested-menu")


def test_a_stranger_uses_the_examples_and_is_told_how_to_train(lab):
    stranger = tab_of(lab, lab.stranger).go("/identify?data=example-ions").act("complete-example")
    assert "Go to the Lab page" in stranger.text("training-source")
    assert "Overrule" not in stranger.edit(**{"class": "Cu"}).text("class-rounds")
    with pytest.raises(RefusedError):
        stranger.act("train-column")


def test_a_library_of_a_rooms_data_is_for_its_members_alone(lab):
    room = make_room(lab.instructor, "Tuesday")
    given = hand_outs.hand_out(lab.instructor, room.id, stored(lab.instructor, woods()).id)
    ada = tab_of(lab, lab.student(room, "Ada")).go(f"/identify?data={given.id}").act("train-column")
    query = f"?library={entry(ada.act('remove-class', name='ash'), 'library')}&class=beech&unknowns=example-ions"
    assert "beech" in tab_of(lab, lab.student(room, "Ben")).go(f"/identify{query}").text("library-figures")
    outsider = tab_of(lab, lab.student(make_room(lab.instructor, "Friday"), "Cy"))
    for path in VIEWS:
        assert "cedar" not in str(outsider.go(path + query).props)
    for name in DOWNLOADS:
        with pytest.raises(RefusedError):
            outsider.download(name)
