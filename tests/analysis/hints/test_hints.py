from dataclasses import replace

import numpy as np
import pytest

from spectral_pca.analysis.core import quantities
from spectral_pca.analysis.core.wavelength_selection import WavelengthSelection
from spectral_pca.analysis.examples import EXAMPLES
from spectral_pca.analysis.hints import hints
from spectral_pca.analysis.pca.model import fit
from spectral_pca.analysis.preprocessing.recipe import MOST_STEPS, Recipe
from spectral_pca.analysis.preprocessing.steps import parse_step
from tests.support.faulty_spectra import FAULTS, KINDS, sound, with_fault
from tests.support.synthetic_spectra import from_csv, mixed, peaks, spectra_of

PLAIN = Recipe()


def hints_for(spectra, recipe=PLAIN, k=4):
    return hints(spectra, fit(spectra, recipe).first(k))


def kinds(found):
    return [hint.key.partition(":")[0] for hint in found]


@pytest.mark.parametrize("kind", KINDS)
def test_sound_spectra_get_no_hint(kind):
    for seed in range(12):
        spectra, rank = sound(seed, kind)
        assert hints_for(spectra, k=max(rank, 2)) == []


@pytest.mark.parametrize(
    ("spectra", "recipe"),
    [
        (mixed(noise=0), PLAIN),
        (mixed(), Recipe(scale="auto")),
        (mixed(), Recipe(wavelengths=WavelengthSelection.parse("450-490"))),
        (mixed(), Recipe(wavelengths=WavelengthSelection.parse("470"))),
        (mixed(n=2), PLAIN),
        (mixed(p=3), PLAIN),
        (spectra_of(mixed(p=2000, noise=0).values.round(2)), PLAIN),
        (spectra_of(100 * mixed().values / mixed().values.max(axis=1, keepdims=True)), PLAIN),
        (spectra_of(np.random.default_rng(0).normal(size=(40, 200))), PLAIN),
        (spectra_of(np.random.default_rng(0).normal(90, 1, size=(40, 200))), PLAIN),
    ],
    ids=["exact", "scaled", "narrow", "one point", "two", "short", "rounded", "normalised", "noise", "noise at 90"],
)
def test_what_only_resembles_a_fault_gets_no_hint(spectra, recipe):
    assert hints_for(spectra, recipe) == []


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("gap", [False, True])
def test_a_fault_gets_its_hint_and_the_remedy_clears_it(fault, gap):
    spectra = with_fault(mixed(), fault, seed=1)
    spectra.values[3, 100] = np.nan if gap else spectra.values[3, 100]
    (hint,) = hints_for(spectra, Recipe(exclude=("s1",)))
    assert kinds([hint]) == [fault]
    assert "s1" in hint.recipe.exclude
    assert fault not in kinds(hints_for(spectra, hint.recipe))


@pytest.mark.parametrize(
    ("fault", "named"), [("spike", "s16"), ("lone", "s16"), ("identical", "s2 and s30"), ("noisy", "–800")]
)
def test_a_hint_names_the_sample_or_the_band_under_a_stable_key(fault, named):
    spectra = with_fault(mixed(), fault, seed=1)
    (hint,), (later,) = hints_for(spectra), hints_for(spectra, Recipe(exclude=("s5",)), k=5)
    assert named in hint.text
    assert later.key == hint.key


def test_a_ceiling_under_noise_is_saturation_too():
    values = np.minimum(mixed(noise=0).values, 1.1) + np.random.default_rng(0).normal(0, 0.002, (30, 201))
    assert kinds(hints_for(spectra_of(values))) == ["saturated"]


@pytest.mark.parametrize("seed", range(4))
def test_the_remedy_for_a_ragged_saturated_band_leaves_out_one_range(seed):
    """Near its limit a detector is noisy, so only some points of the band reach the ceiling."""
    random, x = np.random.default_rng(seed), np.arange(400.0, 801)
    true = np.outer(random.uniform(1, 5, 6), np.exp(-(((x - 600) / 50) ** 2)))
    true[0] *= 6 / true[0].max()
    values = np.minimum(true + random.normal(0, 0.002, true.shape), 3)
    values[(true > 3) & (np.abs(x - 600) < 25) & (random.random(true.shape) < 0.5)] -= 0.2
    values[:, np.abs(x - 600) < 25] -= 0.2 * (x[np.abs(x - 600) < 25] % 3 == 0)
    (hint,) = (each for each in hints_for(spectra_of(values, x)) if each.key.startswith("saturated"))
    left_out = x[~hint.recipe.wavelengths.mask(x)]
    np.testing.assert_array_equal(left_out, x[true[0] > 3])


def test_a_spike_is_found_in_a_large_set_and_behind_a_smoothing_step():
    spectra = mixed(n=1500)
    spectra.values[1234, 77] += 0.3
    (hint,) = hints_for(spectra, Recipe((parse_step("savgol"),)))
    assert "s1235" in hint.text
    assert [step.name for step in hint.recipe.steps] == ["despike", "savgol"]


def test_a_line_that_many_spectra_share_is_no_spike():
    spectra = mixed()
    spectra.values[::3] += peaks(spectra.x, 540, 0.1)
    assert hints_for(spectra) == []


def test_stated_transmittance_is_hinted_unless_the_recipe_is_full():
    spectra = replace(mixed(), y_quantity=quantities.TRANSMITTANCE)
    (hint,) = hints_for(spectra, Recipe((parse_step("absorbance:off"),)))
    assert hint.recipe.steps == (parse_step("absorbance"),)
    assert hints_for(spectra, Recipe((parse_step("snv:off"),) * MOST_STEPS)) == []


@pytest.mark.parametrize(
    ("name", "expected"), [("ions", []), ("powders", ["scatter"]), ("raman", ["spike", "background"])]
)
def test_the_examples_get_hints_for_what_was_put_into_them(name, expected):
    assert kinds(hints_for(EXAMPLES[name].spectra(), k=3)) == expected


@pytest.mark.parametrize("name", ["metal-ions", "aromatics", "sugars", "octane", "mass-spectra"])
def test_real_spectra_get_no_hint_until_they_are_in_transmittance(public_data, name):
    spectra = from_csv(public_data / "data" / f"{name}.csv")
    assert hints_for(spectra) == []
    passed = replace(spectra, values=100 * 10 ** -(spectra.values / spectra.values.max()))
    assert kinds(hints_for(passed)) == ["transmittance"]


def test_pixels_that_were_filled_with_zeros_are_all_excluded_and_not_called_copies():
    spectra = mixed()
    spectra.values[[0, 4, 9]] = 0
    first = hints_for(spectra)[0]
    assert (first.key, first.recipe.exclude) == ("empty", ("s1", "s5", "s10"))
    assert hints_for(spectra, first.recipe) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_what_is_kept_from_other_recipes_changes_no_hint(fault):
    spectra, kept = with_fault(mixed(), fault, seed=2), {}

    def cached(key, compute):
        if key not in kept:
            kept[key] = compute()
        return kept[key]

    recipes = [
        *(Recipe(wavelengths=WavelengthSelection.parse(text)) for text in ("400-600", "all", "600-800")),
        Recipe(exclude=spectra.names[::2]),
        Recipe(exclude=spectra.names[1::2]),
        Recipe(steps=(parse_step("despike"),)),
    ]
    for recipe in recipes:
        assert hints(spectra, fit(spectra, recipe).first(4), cached) == hints_for(spectra, recipe)
