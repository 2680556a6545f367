import io

import numpy as np
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.editing.sample_sheet import join
from spectral_pca.analysis.editing.sheet_keys import keys_in, rivals, sure_key
from spectral_pca.analysis.io.common.contract import File
from spectral_pca.analysis.io.export.tables import workbook_bytes
from tests.support.synthetic_spectra import spectra_of

SPECTRA = spectra_of(np.eye(3), names=["Öl 1", "Öl 2", "004"])
CLEAN = "sample,class,pH\nÖl 1,extra virgin,6.5\nÖl 2,rape,\n004,sun,7\n"
SAVED_AS = {
    "clean": CLEAN.encode(),
    "semicolons": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": ("Oils, week 3\nDate,2024-05-01\n\n" + CLEAN + ",,\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "file names": CLEAN.replace("Öl 1", " öl1.CSV").replace("Öl 2", "C:\\data\\ÖL_2.txt").encode(),
    "names last": "class,pH,Name\nsun,7,004\nrape,NA,Öl 2\nextra virgin,6.5,Öl 1\n".encode(),
    "no heading of names": CLEAN.removeprefix("sample").encode(),
    "workbook": workbook_bytes(
        {"oils": (["ID", "class", "pH"], [["Öl 1", "extra virgin", 6.5], ["Öl 2", "rape", None], [4, "sun", 7]])}
    ),
}


def keys(content, spectra=SPECTRA, name="sheet.csv", **options):
    return keys_in(File(name, content), spectra, Limits(), **options)


def joined(content, spectra=SPECTRA, **options):
    return join(spectra, sure_key(keys(content, spectra, **options)), "sheet.csv")


def numbered(amount):
    return spectra_of(np.eye(amount), names=[str(number + 1) for number in range(amount)])


def csv_of(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_a_sheet_gives_the_same_labels(form):
    spectra, _, unlabelled, unused = joined(SAVED_AS[form])
    assert (list(spectra.metadata), unlabelled, unused) == (["class", "pH"], (), ())
    assert list(spectra.metadata["class"]) == ["extra virgin", "rape", "sun"]
    assert_array_equal(spectra.metadata["pH"], [6.5, np.nan, 7])
    assert spectra.values is SPECTRA.values


@pytest.mark.parametrize("separator", ",;\t")
def test_unmatched_names_are_listed_on_both_sides(separator):
    found = joined("sample,class\nÖl 9,x\nÖl 2,rape seed\n".replace(",", separator).encode())
    assert (found.unlabelled, found.unused) == (("Öl 1", "004"), ("Öl 9",))
    assert list(found.spectra.metadata["class"]) == ["", "rape seed", ""]


def test_a_sheet_without_a_header_loses_no_row():
    assert list(joined("Öl 1,a\nÖl 2,b\n".encode()).spectra.metadata["label"]) == ["a", "b", ""]


def test_names_that_differ_only_slightly_are_not_confused():
    spectra = spectra_of(np.eye(4), names=["A1", "a1", "oil.new", "dye 0.5"])
    found = joined(b"name,class\na1,x\noil.old,y\ndye 0.1,z\n", spectra)
    assert list(found.spectra.metadata["class"]) == ["", "x", "", ""]


def test_a_files_row_labels_all_its_spectra_and_other_labels_stay():
    metadata = {"file": np.array(["d/a.spc", "d/a.spc", "d/b.spc"], dtype=object), "Class": np.array([*"pqr"], object)}
    found = joined(b"file,class\na.spc,x\n", spectra_of(np.eye(3), metadata=metadata))
    assert list(found.spectra.metadata["Class"]) == ["x", "x", "r"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"sample,class\nx,y\n", "none of the samples"),
        (b"sample\n004\n", "no labels"),
        (b"sample,class\n004,a\n004,b\n", "more than once"),
        (b"%PDF-1.4", "PDF"),
        (bytes(range(256)), "not a table"),
    ],
)
def test_a_sheet_that_cannot_be_joined_says_why(content, complaint):
    with pytest.raises(UserError, match=complaint):
        joined(content)


@pytest.mark.parametrize("seed", range(20))
def test_run_numbers_never_pass_for_samples_that_are_numbered_too(seed):
    """Whatever the order of rows and columns, and though the sheet may miss samples that the run numbers cover."""
    random = np.random.default_rng(seed)
    listed = random.permutation(14)[:12] + 1
    heading = random.choice(["Sample", "Sample no.", "File name", "sample_id"])
    table = np.array([["Run", heading, "Metal"], *([run, n, f"metal {n}"] for run, n in enumerate(listed, 1))])
    found = joined(csv_of(*table[:, random.permutation(3)]), numbered(12))
    assert list(found.spectra.metadata["Metal"]) == [f"metal {n}" if n in listed else "" for n in range(1, 13)]


@pytest.mark.parametrize(
    "headings", [["Run", "Vial", "Metal"], ["Sample", "File", "Metal"], ["ID", "No.", "Metal"], None]
)
def test_columns_that_fit_alike_and_disagree_are_left_to_the_user(headings):
    found = keys(csv_of(*filter(None, [headings]), [1, 2, "Cu"], [2, 3, "Ni"], [3, 1, "Co"]), numbered(3))
    assert sure_key(found) is None
    metals = [list(join(numbered(3), key, "").spectra.metadata.values())[-1].tolist() for key in rivals(found)]
    assert metals == [["Cu", "Ni", "Co"], ["Co", "Cu", "Ni"]]


def test_run_numbers_do_not_win_over_a_column_of_samples_that_were_mostly_not_uploaded():
    rows = ([run, run + 3, "Cu"] for run in range(1, 5))
    assert sure_key(keys(csv_of(["Run", "Sample", "Metal"], *rows), numbered(4))) is None


def test_columns_that_agree_or_match_only_a_few_samples_need_no_choice():
    rows = ([number, number, 1 + number % 2, f"m{number}"] for number in range(1, 7))
    found = joined(csv_of(["Run", "Vial", "Day", "Metal"], *rows), numbered(6))
    assert list(found.spectra.metadata["Metal"]) == [f"m{number}" for number in range(1, 7)]


def test_the_sheet_is_found_on_any_tab_though_the_spectra_on_another_have_the_same_names():
    spectra = (["Sample", *range(400, 420)], [[name, *range(20)] for name in SPECTRA.names])
    labels = (["Code", "class"], [["004", "sun"], ["Öl 1", "olive"]])
    content = workbook_bytes({"About": (["by", "on"], [["Kim", "Monday"]]), "Spectra": spectra, "Labels": labels})
    assert sure_key(keys(content)).tab == "Labels"
    assert list(joined(content).spectra.metadata["class"]) == ["olive", "", "sun"]


@pytest.mark.parametrize(("second", "is_sure"), [("class", False), ("grower", True)])
def test_tabs_are_left_to_the_user_if_they_contradict_each_other(second, is_sure):
    tabs = {"May": (["Sample", "class"], [["004", "sun"]]), "June": (["Sample", second], [["004", "rape"]])}
    found = keys(workbook_bytes(tabs))
    assert ([key.tab for key in found], bool(sure_key(found))) == (["May", "June"], is_sure)


def test_a_sheet_has_its_merged_cells_and_per_cent_as_shown():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:C1", "Oils of week 3")
        sheet.write_row("A2", ["class", "sample", "water"])
        sheet.merge_range("A3:A4", "olive")
        sheet.write("A5", "sun")
        sheet.write_column("B3", SPECTRA.names)
        sheet.write_column("C3", [0.07, 0.125, 0], book.add_format({"num_format": "0.0%"}))
    metadata = joined(saved.getvalue()).spectra.metadata
    assert {name: cells.tolist() for name, cells in metadata.items()} == {
        "class": ["olive", "olive", "sun"],
        "water": [7, 12.5, 0],
    }
    assert joined(saved.getvalue()).spectra.column_units == {"water": "%"}


@pytest.mark.parametrize(
    ("names", "cell", "labels"),
    [
        (["1_11", "2_1"], "11_1", ["", "y"]),
        (["1_11", "2_1"], "1 11", ["x", "y"]),
        (["01", "001", "2_1"], "1", ["", "", "y"]),
        (["01", "1", "2_1"], "1", ["", "x", "y"]),
        (["a", "a (2)", "2_1"], "a", ["x", "", "y"]),
    ],
)
def test_a_name_never_labels_a_sample_that_only_looks_like_it(names, cell, labels):
    found = joined(csv_of(["name", "class"], [cell, "x"], ["2_1", "y"]), spectra_of(np.eye(len(names)), names=names))
    assert list(found.spectra.metadata["class"]) == labels


@pytest.mark.parametrize(
    ("sheet", "cell", "labels"),
    [
        ("sheet.csv", "a.csv", ["", "", "y"]),
        ("sheet.csv", "June/a.csv", ["", "x", "y"]),
        ("June/sheet.csv", "a.csv", ["", "x", "y"]),
    ],
)
def test_files_of_one_name_in_two_folders_do_not_share_a_row(sheet, cell, labels):
    files = np.array(["May/a.csv", "June/a.csv", "June/b.csv"], dtype=object)
    spectra = spectra_of(np.eye(3), names=["May/a", "June/a", "b"], metadata={"file": files})
    found = joined(csv_of(["name", "class", "File"], [cell, "x", "p.jpg"], ["b", "y", "q.jpg"]), spectra, name=sheet)
    assert list(found.spectra.metadata["class"]) == labels
    assert list(found.spectra.metadata["file"]) == list(files)


def test_a_sheet_is_read_in_the_encoding_that_was_chosen_for_the_spectra():
    found = joined("sample,class\n004,масло\n".encode("cp1251"), encoding="cp1251")
    assert found.spectra.metadata["class"][2] == "масло"
