"""Maps as instruments export them in text."""

import numpy as np
import pytest

from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.io.common.contract import File
from spectral_pca.analysis.io.loading import load
from spectral_pca.analysis.maps.positions import map_of

AXIS = np.round(np.linspace(1800, 200, 40), 2)
LINES, COLUMNS = np.indices((3, 4)).reshape(2, -1)
X, Y = 2.5 * COLUMNS - 4, 10.0 * LINES + 100
VALUES = np.round(np.random.default_rng(0).uniform(500, 900, (12, 40)), 1)
LABSPEC = "#Acq. time (s)=\t1\n#AxisType[1]=Spectr\n#AxisUnit[1]=1/cm\n"
LABSPEC += "#AxisType[2]={}\n#AxisUnit[2]=µm\n#AxisType[3]={}\n#AxisUnit[3]=µm\n"


def text(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def wide(*columns, corner=None):
    return text([*[""] * (len(columns) if corner is None else corner), *AXIS], *np.column_stack([*columns, VALUES]))


def in_columns(*header):
    return text(*header, *np.column_stack([AXIS, VALUES.T]))


def named(pattern):
    names = [pattern.format(x=x, y=y, i=i, j=j) for x, y, i, j in zip(X, Y, COLUMNS, LINES, strict=True)]
    return in_columns(["rel. 1/cm", *names])


LONG = text(*np.column_stack([X.repeat(40), Y.repeat(40), np.tile(AXIS, 12), VALUES.ravel()]))
EXPORTS = {
    "unnamed columns": (wide(X, Y), ""),
    "no empty corner": (wide(X, Y, corner=0), ""),
    "a constant third column": (wide(X, Y, 0 * X + 7), ""),
    "LabSpec": (LABSPEC.format("X", "Y") + wide(X, Y), "µm"),
    "LabSpec, y first": (LABSPEC.format("YA", "XA") + wide(Y, X), "µm"),
    "WiRE": ("#X\t\t#Y\t\t#Wave\t\t#Intensity\n" + LONG, ""),
    "WiRE without headings": (LONG, ""),
    "lines of positions": (in_columns(["X (µm)", *X], ["Y (µm)", *Y]), "µm"),
    **{
        f"unnamed lines, with {corner or 'nothing'} in the corner": (in_columns([corner, *X], [corner, *Y]), "")
        for corner in ("", "0", "NaN")
    },
    "unnamed lines, with no corner": (in_columns(X, Y), ""),
    "WITec": (named("Scan_000_Spec.Data 1({i}/{j})"), "pixel"),
    "pairs in names": (named("Point ({x}, {y})"), ""),
    "labels in names": (named("X={x} µm Y={y} µm"), "µm"),
    "rows and columns in names": (named("leaf_row{j}_col{i}"), "pixel"),
    "their initials in names": (named("map_r{j}_c{i}"), "pixel"),
    "bare pairs in names": (named("Map_{i}_{j}"), "pixel"),
    "pairs with a unit in names": (named("Position (X,Y): {x} µm, {y} µm"), "µm"),
}


def loaded(files):
    return load([File(name, content.encode()) for name, content in files.items()], Limits(), strict=True).spectra


def assert_mapped(spectra, unit):
    found = map_of(spectra)
    np.testing.assert_array_equal(spectra.values[found.raster.rows], VALUES[:, ::-1].reshape(3, 4, 40))
    assert found.unit == unit


@pytest.mark.parametrize("kind", EXPORTS)
def test_each_spectrum_of_an_export_lies_on_its_pixel(kind):
    assert_mapped(loaded({"map.txt": EXPORTS[kind][0]}), EXPORTS[kind][1])


@pytest.mark.parametrize("pattern", ["wax 50x_{n}__X_{x}__Y_{y}__Time_{n}.txt", "x{x}y{y}.txt"])
def test_a_folder_of_files_with_positions_in_their_names_is_a_map(pattern):
    files = {pattern.format(n=n, x=X[n], y=Y[n]): text(*np.column_stack([AXIS, VALUES[n]])) for n in range(12)}
    assert_mapped(loaded(files), "")


@pytest.mark.parametrize(
    "pattern", ["Cu/Ni ({x}/{y})", "x {i} mM y {j} mM", "wax{i}_day{j}", "{i}_{j}", "c{i}_r{j}", "scan_{i}_{j}"]
)
def test_other_numbers_in_names_are_not_positions(pattern):
    assert loaded({"design.txt": named(pattern)}).metadata == {}


def test_unnamed_columns_that_form_no_grid_stay_as_they_are():
    columns = np.round(np.random.default_rng(1).random((2, 12)), 3)
    assert list(loaded({"set.txt": wide(*columns)}).metadata) == ["Column 1", "Column 2"]


@pytest.mark.parametrize(("start", "pitch"), [(0, 1), (100, 2.5), (1000, 10)])
@pytest.mark.parametrize("corner", [["x", "y"], ["X [µm]", "Y [µm]"], ["", ""], ["NaN", "NaN"], [], None])
def test_the_even_steps_along_a_line_of_the_scan_are_not_taken_for_the_axis(corner, start, pitch):
    """Without a corner, the spectra are in columns, under their names and two lines of positions."""
    y, x = start + pitch * np.indices((4, 30)).reshape(2, -1)
    values = np.round(np.random.default_rng(0).uniform(0, 1, (120, 40)), 3)
    if corner is None:
        names = ["name", *(f"s{row}" for row in range(120))]
        table = text(names, ["x (µm)", *x], ["y (µm)", *y], *np.column_stack([AXIS, values.T]))
    else:
        table = text([*corner, *AXIS], *np.column_stack([x, y, values]))
    spectra = loaded({"map.txt": table})
    np.testing.assert_array_equal(spectra.values[map_of(spectra).raster.rows], values[:, ::-1].reshape(4, 30, 40))
