"""Saved calibrations, and one spectrum's answer from a saved model."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.regression.calibration_file import calibration_from_bytes
from spectral_pca.service.rooms.hand_outs import hand_out, list_hand_outs, set_starting_view, withdraw
from spectral_pca.service.rooms.room import make_room
from spectral_pca.service.rooms.unknowns import make_unknowns
from spectral_pca.service.store.backup import backup, restore
from tests.components.workspace.test_exports import Document
from tests.service.lab import Lab, stored
from tests.support.identify_page import column, entry, records
from tests.support.synthetic_classes import woods
from tests.support.synthetic_spectra import mixed, peaks, to_csv
from tests.support.tab import RefusedError, Tab

X = np.linspace(1100, 1500, 101)
PURE = peaks(X, [1200, 1300, 1400], 35)


def mixtures(n, seed):
    """Sugar is the amount of the first of three absorbers, between 2 and 12."""
    rng = np.random.default_rng(seed)
    amounts = rng.uniform(0.2, 1.2, (n, 3))
    values = amounts @ PURE + rng.normal(0, 0.002, (n, len(X)))
    sugar = 10 * amounts[:, 0] + rng.normal(0, 0.05, n)
    return replace(mixed(seed, n, len(X)), x=X, values=values, metadata={"sugar": sugar})


def one(amounts, name="today"):
    values = np.array([amounts]) @ PURE + np.random.default_rng(1).normal(0, 0.001, len(X))
    return replace(mixtures(1, 0), values=values, names=(name,), metadata={})


@pytest.fixture
def saved(tab, store):
    """On the Calibration view, with a model of three components saved."""
    data = store(mixtures(40, 0), "syrups")
    return tab.go(f"/quantify?data={data}&response=sugar&regression-components=3").act("save-calibration")


@pytest.fixture
def drop(tab, tmp_path):
    def drop(spectra, name="today.csv"):
        return tab.go("/").act("open", id=tab.upload(to_csv(spectra, tmp_path / name), least="2"))

    return drop


def test_a_saved_calibration_predicts_as_scikit_learn_does_without_its_data_set(saved, store):
    id_, known, new = entry(saved, "calibration"), mixtures(40, 0), mixtures(6, 7)
    data = entry(saved, "data")
    saved.go("/").act("delete-data-set", id=data)
    saved.go(f"/quantify/predict?calibration={id_}").act("take-predicted", id=store(new, "new"))
    expected = PLSRegression(3, scale=False).fit(known.values, known.metadata["sugar"]).predict(new.values).ravel()
    np.testing.assert_allclose(column(saved, "prediction-table", "sugar"), expected, rtol=1e-6)
    rows = records(saved.download("predicted-values"))
    np.testing.assert_allclose([float(row["Predicted sugar"]) for row in rows], expected, rtol=1e-6)
    text = Document(saved.download("report")).text
    assert "Calibration: sugar in syrups. Version 1" in text
    assert f"{expected[0]:.2f} ±" in text
    everything = zipfile.ZipFile(io.BytesIO(saved.download("everything")))
    assert calibration_from_bytes(everything.read("calibration.calibration"), "file").name == "sugar in syrups"


def test_a_unit_in_the_reference_cells_stands_beside_every_prediction(tab, store, drop):
    known = mixtures(40, 0)
    cells = np.array([f"{value:.2f} g/L" for value in known.metadata["sugar"]], dtype=object)
    tab.go(f"/quantify?data={store(replace(known, metadata={'sugar': cells}))}&response=sugar").act("save-calibration")
    assert re.search(r"within ±.0\.\d+ g/L for", tab.text("calibration-figures"))
    record = drop(one([0.7, 0.5, 0.6]))
    assert re.search(r"\d ± 0\.\d+ g/L The 95 % interval is [\d.]+ to [\d.]+ g/L", record.text("routine-answer"))
    record.go(record.link.replace("/routine", "/quantify/predict"))
    assert "Predicted sugar (g/L)" in records(record.download("predicted-values"))[0]


def test_a_per_cent_sign_in_a_file_is_the_unit_too(tab, drop):
    known = mixtures(40, 0)
    cells = [f"{value:.2f} %" for value in known.metadata["sugar"]]
    drop(replace(known, metadata={"sugar": cells}), "syrups.csv")
    tab.go(f"/quantify?data={entry(tab, 'data')}&response=sugar")
    assert re.search(r"within ±.0\.\d+ % for", tab.text("calibration-figures"))


def test_unknowns_of_which_none_can_be_used_are_refused_and_a_record_names_its_own_file(saved, tmp_path):
    def add(spectra, name):
        return saved.act("take-predicted", id=saved.upload(to_csv(spectra, tmp_path / name)))

    saved.go(f"/quantify/predict?calibration={entry(saved, 'calibration')}")
    add(one([0.7] * 3, "first"), "monday.csv"), add(one([0.6] * 3, "second"), "tuesday.csv")
    with pytest.raises(RefusedError, match=r"Nothing was added\. \S+ has no value in the model's range"):
        add(replace(mixtures(3, 1), x=X + 5000), "other.csv")
    assert "File tuesday.csv Calibration" in saved.go(
        saved.link.replace("/quantify/predict", "/routine") + "&selected=1"
    ).text("routine-facts")


def test_saving_again_makes_a_version_or_another_calibration_and_a_double_click_neither(saved):
    first = entry(saved, "calibration")
    assert "Saved: predict with it" in saved.text("calibration-save")
    assert entry(saved.act("save-calibration"), "calibration") == first
    saved.edit(**{"regression-components": "2"}).act("save-calibration", replaces="1")
    link = saved.link
    history = saved.go(link.replace("/quantify", "/quantify/history")).text("calibration-history")
    assert history.index("Version 2 Current") < history.index("2 components") < history.index("3 components")
    assert "3 components" in saved.act("restore-version", id=first).go(saved.link.replace("history", "predict")).text(
        "saved-calibration"
    )
    saved.go(link).edit(steps="snv").act("save-calibration")
    assert "sugar in syrups (2)" in saved.go("/").text("saved-models")


def test_saving_again_after_back_makes_no_second_calibration(saved):
    before = f"/quantify?data={entry(saved, 'data')}&response=sugar&regression-components="
    ids = [entry(saved.go(f"{before}{k}").act("save-calibration"), "calibration") for k in (3, 2, 2, 3)]
    assert ids == [ids[0], ids[1], ids[1], ids[0]]
    assert saved.go("/").text("saved-models").count("sugar in syrups") == 2


def test_a_calibration_is_renamed_downloaded_deleted_and_opened_from_its_file(saved):
    saved.go(f"/quantify/predict?calibration={entry(saved, 'calibration')}").act("rename-calibration", name="Brix")
    content = saved.download("calibration")
    assert calibration_from_bytes(content, "file").name == "Brix"
    assert "No calibration is open" in saved.act("delete-calibration").text("prediction-empty")
    assert saved.go("/").text("saved-models") == ""
    assert "Brix" in saved.act_on_file("open-calibration", "b.calibration", content).text("saved-calibration")
    with pytest.raises(RefusedError, match=r"cut\.calibration"):
        saved.act_on_file("open-calibration", "cut.calibration", content[: len(content) // 2])


def test_a_file_that_is_opened_every_day_stays_one_model(saved):
    content = saved.download("calibration")
    saved.act("delete-calibration")
    ids = {entry(saved.act_on_file("open-calibration", "a.calibration", content), "calibration") for _ in range(3)}
    assert (len(ids), saved.go("/").text("saved-models").count("sugar in syrups")) == (1, 1)


def test_one_spectrum_gets_its_value_and_a_record_from_the_only_model_that_fits(saved, store, drop):
    saved.go(f"/identify?data={store(woods())}").act("train-column")
    tab = drop(one([0.7, 0.5, 0.6]), "drum 7.csv")
    value, half_width = (float(each) for each in tab.text("routine-answer").split("sugar ")[1].split()[:3:2])
    assert abs(value - 7) < half_width < 0.3
    for words in ("File drum 7.csv", "Calibration sugar in syrups", "Version 1, checksum", "Confidence 95 %"):
        assert words in tab.text("routine-facts")


@pytest.mark.parametrize(
    ("spectrum", "warning"),
    [
        (one([1.3, 0.7, 0.7]), "Beyond the calibrated range"),
        (replace(one([0.7] * 3), values=one([0.7] * 3).values + 0.1 * peaks(X, [1250], 8)), "Unlike the calibration"),
    ],
)
def test_a_value_that_cant_be_trusted_is_marked_and_has_no_interval(saved, drop, spectrum, warning):
    tab = drop(spectrum)
    assert warning in tab.text("routine-answer")
    assert "±" not in tab.text("routine-answer").partition(warning)[0]
    assert tab.props["routine-answer"]["className"] == "answer doubtful"


def test_a_spectrum_is_identified_and_passes_or_fails_against_the_class_that_it_should_be(tab, store, drop):
    tab.go(f"/identify?data={store(woods())}").act("train-column")
    assert "What is it? ash " in drop(woods(("ash",), each=1, seed=5)).text("routine-answer")
    assert "Is it ash? Pass" in tab.edit(expected="ash").text("routine-answer")
    assert "Fail It is accepted as ash instead." in tab.edit(expected="cedar").text("routine-answer")
    tab.act("test-spectrum", id=store(woods(("deal",), each=1, seed=5), "next"))
    assert "Is it cedar? Fail No class" in tab.text("routine-answer")
    assert "No match" in tab.edit(expected="", level="99").text("routine-answer")
    assert "Confidence 99 %" in tab.text("routine-facts")
    assert "no class “oak”" in tab.edit(expected="oak").text("routine-empty")


def test_one_spectrum_dropped_where_classes_are_trained_is_tested_instead(tab, store):
    tab.go(f"/identify?data={store(woods())}").act("train-column")
    tab.act("open", id=store(woods(("ash",), each=1, seed=5), "today"))
    assert "What is it? ash " in tab.text("routine-answer")


def test_the_record_and_the_history_name_a_derivative(saved, drop):
    link = saved.edit(steps="savgol:window=9,derivative=1").act("save-calibration", replaces="1").link
    assert "1st derivative (9 points)" in saved.go(link.replace("?", "/history?")).text("calibration-history")
    assert "Recipe 1st derivative (9 points)" in drop(one([0.7] * 3)).text("routine-facts")


def test_several_models_that_fit_are_offered_and_the_others_say_why_not(saved, store, drop):
    saved.edit(steps="snv").act("save-calibration")
    saved.go(f"/identify?data={store(woods())}").act("train-column")
    offer = drop(one([0.7] * 3)).text("routine-empty")
    assert offer.count("Predicts sugar") == 2
    assert "1 model can't test it" in offer
    far = replace(one([0.7] * 3), x=X + 5000)
    assert "No saved model fits far" in drop(far, "far.csv").text("routine-empty")


def test_a_link_to_a_deleted_model_offers_only_another_model(saved):
    id_ = entry(saved, "calibration")
    said = saved.act("delete-calibration").go(f"/routine?calibration={id_}").text("routine-empty")
    assert "Choose another model" in said
    assert "Test another spectrum" not in said


def test_without_a_saved_model_one_spectrum_is_refused_with_the_way_to_test_it(drop):
    with pytest.raises(RefusedError, match="first save a library on Identify or a calibration on Quantify"):
        drop(one([0.7] * 3))


def test_a_handed_out_calibration_serves_the_room_alone_and_survives_a_backup(lab, tmp_path):
    teacher, room = Tab(lab.browser(lab.instructor)), make_room(lab.instructor, "Tuesday")
    teacher.go(f"/quantify?data={stored(lab.instructor, mixtures(40, 0)).id}&response=sugar").act("save-calibration")
    own = entry(teacher, "calibration")
    teacher.act("hand-out", room=room.id, id=own)
    ada = lab.student(room, "Ada")
    tab = Tab(lab.browser(ada)).go("/")
    assert "Calibration · Tuesday" in tab.text("saved-models")
    spectrum = tab.upload(to_csv(one([0.7, 0.5, 0.6]), tmp_path / "mine.csv"), least="2")
    assert "or add it to the pool" in tab.act("open", id=spectrum).text("routine-empty")

    (given,) = list_hand_outs(ada, room.id)
    checksum = lab.instructor.open_file("calibration", own).checksum
    assert checksum in tab.edit(calibration=given.id).text("routine-facts")
    tab.act("hand-in", room=room.id)
    outsider = Tab(lab.browser(lab.student(make_room(lab.instructor, "Friday"), "Cy")))
    assert "This calibration was not found" in outsider.go(tab.link).text("routine-empty")

    backup(lab.settings, tmp_path / "copy")
    other = Lab(data_dir=tmp_path / "new")
    restore(other.settings, tmp_path / "copy")
    assert other.visitor(ada.person).open_file("calibration", given.id).checksum == checksum


def calibrated_by(teacher, data, more=""):
    return entry(teacher.go(f"/quantify?data={data}&response=sugar{more}").act("save-calibration"), "calibration")


def test_a_calibration_that_was_fitted_to_a_blind_unknown_reaches_no_student(lab):
    teacher, room, spectra = Tab(lab.browser(lab.instructor)), make_room(lab.instructor, "Tuesday"), mixtures(40, 0)
    data = stored(lab.instructor, spectra).id
    fitted, without = calibrated_by(teacher, data), calibrated_by(teacher, data, "&excluded=0")
    make_unknowns(lab.instructor, room.id, data, "sugar", spectra.names[:1])
    ada = lab.student(room, "Ada")
    with pytest.raises(RefusedError, match=r"are the blind unknowns.*calibrate without them"):
        teacher.act("hand-out", room=room.id, id=fitted)
    with pytest.raises(UserError, match="are the blind unknowns"):
        set_starting_view(lab.instructor, room.id, f"calibration={fitted}")
    with pytest.raises(UserError, match="not found"):
        ada.open_file("calibration", fitted)
    teacher.act("hand-out", room=room.id, id=without)
    assert len(list_hand_outs(ada, room.id)) == 1


@pytest.mark.parametrize("way", ["hand-out", "withdrawn", "link"])
def test_the_samples_of_a_calibration_that_students_have_had_cannot_become_unknowns(lab, way):
    spectra = mixtures(40, 0)
    room, data = make_room(lab.instructor, "Tuesday"), stored(lab.instructor, spectra).id
    ada, own = lab.student(room, "Ada"), calibrated_by(Tab(lab.browser(lab.instructor)), data, "&excluded=0")
    given = ada.open_file("calibration", own) if way == "link" else hand_out(lab.instructor, room.id, own)
    if way == "withdrawn":
        withdraw(lab.instructor, room.id, given.id)
    uploaded_again = stored(lab.instructor, spectra).id
    for source in (data, uploaded_again):
        with pytest.raises(UserError, match="Students have had access"):
            make_unknowns(lab.instructor, room.id, source, "sugar", spectra.names[1:2])
    assert make_unknowns(lab.instructor, room.id, data, "sugar", spectra.names[:1])
