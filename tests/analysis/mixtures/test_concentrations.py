from dataclasses import replace

import numpy as np
import pytest

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.mixtures import match
from spectral_pca.analysis.mixtures.concentrations import compare, known_values
from spectral_pca.analysis.preprocessing.recipe import Recipe
from tests.support.synthetic_spectra import from_csv, peaks, spectra_of

X = np.linspace(400, 800, 201)
PURE = peaks(X, [470, 600, 720], 25)
REFERENCES = spectra_of(PURE, X, ["Cu", "Co", "Ni"])
AMOUNTS = np.random.default_rng(0).uniform(0.1, 1, (12, 3)) * [1, 1, 0]
MIXED = spectra_of(AMOUNTS @ PURE + np.random.default_rng(1).normal(0, 0.001, (12, len(X))), X)


def compared(columns, references=REFERENCES, asked=None, rows=range(12)):
    spectra = replace(MIXED, metadata=columns).take(np.array(rows))
    found = match(spectra, references, Recipe())
    return compare(found, known_values(spectra, found.samples), references, asked)


def pairs(comparisons):
    return {name: each.column for name, each in comparisons.items()}


def test_columns_are_paired_by_their_values_and_unrelated_ones_are_not():
    found = compared({"run": np.arange(12.0), "b": 50 * AMOUNTS[:, 1], "a": 2 * AMOUNTS[:, 0], "pH": np.full(12, 7.0)})
    assert pairs(found) == {"Cu": "a", "Co": "b"}
    assert (found["Co"].factor, found["Co"].factor_source) == (pytest.approx(50, rel=0.002), "fitted")
    assert found["Co"].rmse < 0.05


def test_a_time_that_an_amount_follows_is_paired_only_on_request():
    columns = {"time (s)": 600 * AMOUNTS[:, 0]}
    assert pairs(compared(columns)) == {}
    assert pairs(compared(columns, asked={"Cu": "time (s)"})) == {"Cu": "time (s)"}


def test_a_heading_that_names_the_reference_is_paired_even_if_its_values_are_wrong():
    found = compared({"concCu": AMOUNTS[:, 1], "Co (mol/L)": AMOUNTS[:, 0], "Conc": np.arange(12.0)})
    assert pairs(found) == {"Cu": "concCu", "Co": "Co (mol/L)"}
    assert found["Cu"].rmse > 0.1


def test_a_references_own_concentration_sets_the_scale_so_that_a_bias_shows():
    references = replace(REFERENCES, metadata={"a": np.array([0.05, 0, np.nan])})
    found = compared({"a": 0.04 * AMOUNTS[:, 0]}, references, rows=[3])["Cu"]
    assert (found.factor, found.factor_source, found.within_intervals) == (0.05, "reference", 0)
    assert found.rmse == pytest.approx(0.01 * AMOUNTS[3, 0], rel=0.02)


def test_one_known_value_is_not_fitted_into_agreement():
    found = compared({"Cu": 2 * AMOUNTS[:, 0]}, rows=[0])["Cu"]
    assert (found.factor_source, found.rmse) == ("assumed", pytest.approx(AMOUNTS[0, 0], rel=0.01))


def test_samples_without_a_value_are_left_out_of_the_comparison():
    found = compared({"a": np.where(np.arange(12) < 4, np.nan, AMOUNTS[:, 0]), "Co": np.full(12, np.nan)})
    assert pairs(found) == {"Cu": "a"}
    assert found["Cu"].places.tolist() == list(range(4, 12))


def test_a_pairing_can_be_changed_or_taken_away():
    columns = {"a": AMOUNTS[:, 0], "b": AMOUNTS[:, 1]}
    assert pairs(compared(columns, asked={"Cu": ""})) == {"Co": "b"}
    assert pairs(compared(columns, asked={"Ni": "b"})) == {"Cu": "a", "Ni": "b"}


@pytest.mark.parametrize(("asked", "words"), [({"Fe": "a"}, "No reference is named “Fe”"), ({"Cu": "kind"}, "“kind”")])
def test_a_pairing_that_names_nothing_is_refused(asked, words):
    with pytest.raises(UserError, match=words):
        compared({"a": AMOUNTS[:, 0], "kind": np.array(["x"] * 12, dtype=object)}, asked=asked)


def test_real_standards_are_paired_with_their_ions_columns(public_data):
    spectra = from_csv(public_data / "data" / "metal-ions.csv")
    standards = spectra.take(np.arange(0, 20, 5))
    found = match(spectra.take(np.arange(20, 70)), standards, Recipe())
    comparisons = compare(found, known_values(spectra, found.samples), standards).values()
    expected = [("concCu", 0.05), ("concCo", 0.1), ("concCr", 0.0375), ("concNi", 0.13)]
    assert [(each.column, each.factor) for each in comparisons] == expected
