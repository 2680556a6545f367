"""Axes and labels that stand apart from their values, and signals that come with a spectrum without being one."""

import numpy as np
import pytest

from analysis import quantities
from analysis.errors import UserError
from tests.tables import NAMES, X, Y, assert_holds, down, line, names_of, read

LAMP = 40 + np.sin(X)
ENDS = f"{X[0]}\n{X[-1]}\n"
LONG_X = np.linspace(400, 1000, 61)
LONG_Y = np.round(np.random.default_rng(2).random(61), 4)

ONE_SPECTRUM = {
    "unnamed settings": f"scan\n1.1\nnm\n{ENDS}2.5\n24\n%R\n1\n0\n0\n#DATA\n" + down(Y[0]),
    "start, step and stop": f"Start: {X[0]} nm\nStep: 2.5 nm\nStop: {X[-1]} nm\nData\n" + down(Y[0]),
    "a unit for each column": '"_UNITX"\t"nm"\n"_UNITY1"\t"mdeg"\n"_UNITY2"\t"Volt"\n"_DATA"\n'
    + down(X, Y[0], LAMP, sep="\t"),
    "initials": "W,D,S,P\n" + down(X, LAMP, Y[1], Y[0]),
    "a label a line": "loop_\n_spectrum.wavelength\n_spectrum.raw\n_spectrum.intensity\n"
    + down(X, Y[1], Y[0], sep=" "),
    "numbered labels": "# Column 1: wavelength (nm)\n# Column 2: counts\n# Column 3: std dev\n"
    + down(X, Y[0], Y[1], sep=" "),
    "a pair for each signal": "nm,Dark,nm,Reference,nm,Absorbance\n" + down(X, Y[1], X, LAMP, X, Y[0]),
    "a time for each point": "Wavelength,Absorbance,Measurement time(s)\n" + down(X, Y[0], (X - 400) / 50),
}


@pytest.mark.parametrize("kind", ONE_SPECTRUM)
def test_only_the_spectrum_is_read(kind):
    assert_holds(read(ONE_SPECTRUM[kind]), Y[0], names=["run"])


def test_settings_that_make_another_count_of_points_are_no_axis():
    with pytest.raises(UserError, match="no wavelengths"):
        read(f"nm\n{ENDS}2\n#DATA\n" + down(Y[0]))


@pytest.mark.parametrize("quote", ['"', ""])
def test_values_in_one_line_take_their_axis_from_the_settings(quote):
    values = f"Intensities,{quote}{line(LONG_Y).strip()}{quote}\n"
    assert_holds(read("Name,oil\nFirstWavenumber,400\nLastWavenumber,1000\n" + values), LONG_Y, LONG_X, ["run"])
    with pytest.raises(UserError):
        read("Name,oil\n" + values)


def test_named_pairs_stay_samples_though_their_quantities_differ():
    found = read("oil,,wax,\nnm,Abs,nm,%T\n" + down(X, Y[0], X, 100 * Y[1]))
    assert names_of(found) == ("oil", "wax")


def test_names_are_found_above_settings_that_have_a_number_for_each_spectrum():
    settings = "".join(line(key, [value] * 3) for key, value in (("Start", 400), ("Stop", 457.5), ("Step", 2.5)))
    found = read(line("Labels", NAMES) + settings + line("Detector", ["PMT"] * 3) + "\n" + down(X, *Y))
    assert_holds(found, Y, names=NAMES)


def side_by_side(first, second):
    titles = line("Well", [first] * len(X), [second] * len(X))
    return titles + line("nm", X, X) + "".join(line(name, y + 1, y) for name, y in zip(NAMES, Y, strict=True))


def test_of_stages_side_by_side_the_last_is_read():
    found = read(side_by_side("Raw Data (Abs)", "Blank corrected (Abs)"))
    assert_holds(found, Y, names=NAMES)
    assert found.blocks[0].y_quantity == quantities.ABSORBANCE


def test_conditions_side_by_side_are_all_read():
    names = [f"{name} {title}" for title in ("raw milk", "boiled") for name in NAMES]
    assert_holds(read(side_by_side("raw milk", "boiled")), np.vstack([Y + 1, Y]), names=names)
