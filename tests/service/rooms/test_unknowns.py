from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import UserError
from analysis.readers.contract import File
from service.rooms import answers, hand_outs, pool, unknowns
from service.store.encoding import Body
from tests.made import mixed
from tests.service.lab import labelled, stored

DRUGS = ["caffeine", "aspirin"] * 10
SPECTRA = labelled(
    replace(mixed(n=20, p=30), names=tuple(f"{drug} {row}" for row, drug in enumerate(DRUGS))),
    drug=DRUGS,
    file=[f"{drug}/run.csv" for drug in DRUGS],
    title=[f"Tablet_of_{drug.upper()}" for drug in DRUGS],
    dose=np.arange(1.0, 21) * 10,
    operator=["Kim"] * 20,
)


@pytest.fixture
def source(lab):
    return lab.instructor.add("caffeine and aspirin", Body(SPECTRA, ("caffeine.csv is odd.",)), [File("aspirin", b"")])


def test_nothing_that_a_student_can_ask_for_tells_the_answers(lab, room, ada, source):
    link = lab.instructor.keep_link(f"data={source.id}&sample=caffeine+0")
    version = lab.instructor.revise(source.id, SPECTRA, [])
    made = unknowns.make_unknowns(lab.instructor, room.id, source.id, "drug", keep=["operator"])
    answers.submit_answers(ada, room.id, made.id, {"Unknown 01": "sugar"})
    (seen,) = unknowns.list_unknowns(ada, room.id)
    data = ada.open(seen.data)
    told = repr([seen, data, ada.originals(seen.data), answers.list_answers(ada, room.id, seen.id), ada.recent()])
    assert not any(secret in told.lower() for secret in ("caffeine", "aspirin", source.id))
    assert list(data.spectra.metadata) == ["operator"]
    assert not np.array_equal(data.spectra.values, SPECTRA.values)
    for who in (ada, lab.stranger):
        for ask, id in [(who.open, source.id), (who.open, version.id), (who.recall_link, link)]:
            with pytest.raises(UserError, match="not found"):
                ask(id)


def test_the_reveal_marks_the_answers_and_labels_the_right_spectra(lab, room, ada, ben, source):
    made = unknowns.make_unknowns(lab.instructor, room.id, source.id, "drug")
    truth = {
        name: DRUGS[np.flatnonzero(SPECTRA.values[:, 0] == values[0])[0]]
        for name, values in zip(made.samples, ada.open(made.data).spectra.values, strict=True)
    }
    answers.submit_answers(ada, room.id, made.id, dict.fromkeys(made.samples, "sugar"))
    answers.submit_answers(ada, room.id, made.id, {"Unknown 03": truth["Unknown 03"].upper(), "Unknown 04": ""})
    answers.submit_answers(ben, room.id, made.id, truth)
    assert [(len(sheet.answers), sheet.right) for sheet in answers.list_answers(ada, room.id, made.id)] == [(19, None)]
    for _ in range(2):
        revealed = unknowns.reveal(lab.instructor, room.id, made.id)
    assert [sheet.right for sheet in answers.list_answers(ada, room.id, made.id)] == [{"Unknown 03"}]
    assert [len(sheet.right) for sheet in answers.list_answers(lab.instructor, room.id, made.id)] == [1, 20]
    assert list(ada.open(revealed.data).spectra.column("drug")) == list(truth.values())
    assert not ada.open(made.data).spectra.metadata
    assert ada.open(source.id)
    with pytest.raises(UserError, match="have been revealed"):
        answers.submit_answers(ada, room.id, made.id, truth)


def test_a_telling_column_cannot_be_kept(lab, room, source):
    for column in ("drug", "file", "title"):
        with pytest.raises(UserError, match="give the answers away"):
            unknowns.make_unknowns(lab.instructor, room.id, source.id, "drug", keep=[column])


def test_the_labelled_spectra_cannot_be_given_to_the_room_before_or_after(lab, room, source):
    teacher, again = lab.instructor, stored(lab.instructor, SPECTRA)
    given = hand_outs.hand_out(teacher, room.id, again.id)
    with pytest.raises(UserError, match="Withdraw that first"):
        unknowns.make_unknowns(teacher, room.id, source.id, "drug")
    hand_outs.withdraw(teacher, room.id, given.id)
    unknowns.make_unknowns(teacher, room.id, source.id, "drug", ["aspirin 1"])
    for attempt in (
        lambda: hand_outs.hand_out(teacher, room.id, again.id),
        lambda: hand_outs.set_starting_view(teacher, room.id, f"data={source.id}"),
        lambda: pool.contribute(teacher, room.id, source.id),
        lambda: unknowns.make_unknowns(teacher, room.id, source.id, "drug", ["aspirin 3"], hand_out_rest=True),
    ):
        with pytest.raises(UserError, match="Reveal those first"):
            attempt()
    assert len(unknowns.list_unknowns(teacher, room.id)) == 1


def test_the_other_samples_can_be_handed_out_to_learn_from(lab, room, ada, ben, source):
    made = unknowns.make_unknowns(lab.instructor, room.id, source.id, "dose", ["aspirin 1"], hand_out_rest=True)
    (known,) = hand_outs.list_hand_outs(ada, room.id)
    data = ada.open(known.id)
    assert (set(SPECTRA.names) - set(data.spectra.names), data.notes) == ({"aspirin 1"}, ())
    assert ben.open(ada.revise(known.id, data.spectra, []).id)
    assert ada.open(unknowns.reveal(lab.instructor, room.id, made.id).data).spectra.column("dose").tolist() == [20]


@pytest.mark.parametrize(
    ("answer", "label", "tolerance", "right"),
    [
        ("Olive oil", "olive_oil", None, True),
        ("Cu²⁺", "Cu2+", None, True),
        ("Cl", "Cl-", None, False),
        ("4", "004", None, False),
        ("2,1 mM", "2", 0.05, True),
        ("2.11", "2", 0.05, False),
        ("−1e-3", "-0.001", 0.05, True),
        ("no idea", "2", 0.05, False),
    ],
)
def test_marking(answer, label, tolerance, right):
    assert answers.is_right(answer, label, tolerance) is right
