import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.editing.sample_sheet import join_sample_sheet
from analysis.errors import UserError
from analysis.exports.tables import workbook_bytes
from analysis.limits import Limits
from analysis.readers.contract import File
from tests.made import spectra_of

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


def joined(content, spectra=SPECTRA):
    return join_sample_sheet(spectra, File("sheet.csv", content), Limits())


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
    ],
)
def test_a_sheet_that_cannot_be_joined_says_why(content, complaint):
    with pytest.raises(UserError, match=complaint):
        joined(content)
