from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.examples import EXAMPLES, titration
from spectral_pca.analysis.mixtures import match
from spectral_pca.analysis.mixtures.curve_resolution import Constraints, Settings, resolve, wording
from spectral_pca.analysis.mixtures.curve_resolution.ambiguity import ambiguity
from spectral_pca.analysis.mixtures.curve_resolution.naming import species_names, typical_samples
from spectral_pca.analysis.mixtures.curve_resolution.nnls import nnls
from spectral_pca.analysis.mixtures.curve_resolution.references import as_references, closest_references
from spectral_pca.analysis.mixtures.curve_resolution.series import returning_species
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.steps import parse_step
from tests.support.synthetic_species import KINDS, inside_the_bands, paired, planted, slow_reaction
from tests.support.synthetic_spectra import spectra_of

DYE = EXAMPLES["titration"]


def resolved(data, *steps, known=None, **settings):
    return resolve(data, Recipe(tuple(map(parse_step, steps))), Settings(**settings), known)


def shifted(data, change):
    return replace(data, values=data.values + change)


@given(st.integers(0, 10_000), st.integers(1, 8))
def test_many_non_negative_fits_at_once_are_scipys(seed, k):
    rng = np.random.default_rng(seed)
    curves, targets = rng.uniform(size=(15, k)), rng.normal(0.3, 1, (15, 20))
    guess = rng.uniform(size=(k, 20)) < 0.5
    expected = np.transpose([optimize.nnls(curves, each)[0] for each in targets.T])
    np.testing.assert_allclose(nnls(curves.T @ curves, curves.T @ targets, guess), expected, atol=1e-8)
    # A heavily weighted equation holds the sum at 1.
    weighted = np.vstack([curves, np.full(k, 1e5)])
    closed = np.transpose([optimize.nnls(weighted, np.append(each, 1e5))[0] for each in targets.T])
    np.testing.assert_allclose(nnls(curves.T @ curves, curves.T @ targets, sum_to_one=True), closed, atol=1e-6)


@pytest.mark.parametrize("closure", [False, True])
def test_rounding_errors_do_not_choose_among_solutions_that_fit_equally_well(closure):
    """They differ between computers, and with the number of threads, as between the page and a notebook."""
    rng, x, time = np.random.default_rng(2), np.linspace(300, 500, 60), np.linspace(0.1, 8, 50)
    first, second = np.exp(-time), (np.exp(-0.2 * time) - np.exp(-time)) / 0.8
    pure = np.exp(-(((x - np.array([[355], [385], [370]])) / 45) ** 2))
    values = np.column_stack([first, second, 1 - first - second]) @ pure + rng.normal(0, 2e-4, (50, 60))
    copies = [spectra_of(values * (1 + 2e-16 * rng.normal(size=values.shape))) for _ in range(5)]
    amounts = [resolved(copy, species=3, closure=closure).amounts for copy in copies]
    assert np.ptp(amounts, axis=0).max() < 1e-8


@pytest.mark.parametrize("k", [2, 3, 4])
@pytest.mark.parametrize("kind", KINDS)
def test_planted_species_are_counted_found_and_inside_their_bands(kind, k):
    truth = planted(kind, k)
    found = resolved(truth.data, **asdict(truth.constraints))
    assert (len(found.spectra), found.suggested.sums_to_a_constant) == (k, truth.constraints.closure)
    assert paired(found.spectra, truth.spectra)[1].min() > 0.95
    assert wording.warnings_about(found) == []
    assert all(inside.mean() > 0.99 for inside in inside_the_bands(found, truth))


def test_the_lacks_of_fit_are_those_of_the_result_and_of_an_uncentred_svd():
    data = planted("mixtures", 3).data
    found, size = resolved(data), np.linalg.norm(data.values)
    assert found.lack_of_fit == pytest.approx(np.linalg.norm(data.values - found.amounts @ found.spectra) / size)
    assert found.pca_lack_of_fit == pytest.approx(np.linalg.norm(np.linalg.svdvals(data.values)[3:]) / size, rel=1e-4)


def test_the_titration_gives_its_fractions_and_the_same_result_every_time():
    data = DYE.spectra()
    first, again = (resolved(data, closure=True, unimodal=True) for _ in range(2))
    assert first.suggested.reason == "2 components after centring, so 3 species whose amounts sum to a constant."
    np.testing.assert_allclose(first.amounts, titration.fractions(data.column("pH")), atol=0.04)
    np.testing.assert_allclose(first.amounts.sum(axis=1), 1, atol=1e-12)
    for profile in first.amounts.T:
        steps = np.diff(profile)
        assert min(steps[: profile.argmax()].min(initial=0), -steps[profile.argmax() :].max(initial=0)) > -1e-6
    np.testing.assert_array_equal(first.spectra, again.spectra)
    np.testing.assert_array_equal(first.ambiguity().amounts.high, again.ambiguity().amounts.high)


def test_a_shuffled_series_is_put_in_order_by_its_column():
    rows = np.random.default_rng(0).permutation(len(DYE.spectra()))
    plain, shuffled = (resolved(data, unimodal=True) for data in (DYE.spectra(), DYE.spectra().take(rows)))
    np.testing.assert_allclose(shuffled.amounts, plain.amounts[rows], atol=0.01)
    np.testing.assert_allclose(shuffled.ambiguity().amounts.high, plain.ambiguity().amounts.high[rows], atol=0.02)
    assert wording.fits_poorly(resolved(DYE.spectra().take(rows), unimodal=True, order_by=""))


@pytest.mark.parametrize("factor", [1e-20, 1e20])
def test_the_unit_of_the_spectra_changes_nothing_else(factor):
    data = planted("chromatogram", 3).data
    plain, scaled = resolved(data), resolved(replace(data, values=data.values * factor))
    np.testing.assert_allclose(scaled.amounts, plain.amounts, atol=1e-5)
    np.testing.assert_allclose(scaled.ambiguity().widths, plain.ambiguity().widths, rtol=0.01)


def without_noise(truth):
    n, p = truth.data.values.shape
    spectra = truth.spectra + 0.05
    areas = spectra.sum(axis=1)
    amounts, spectra = (truth.amounts + 0.05) * areas, spectra / areas[:, None]
    return amounts, spectra, ambiguity(amounts, spectra, (np.full(n, 1e-10), np.full(p, 1e-10)), 0, Constraints())


@pytest.mark.parametrize("seed", range(5))
def test_the_bands_of_two_species_are_lawton_and_sylvestres(seed):
    """A spectrum a·s₁ + (1 − a)·s₂ lies between the purest sample and the last that is non-negative."""
    amounts, (one, two), bands = without_noise(planted("mixtures", 2, seed))
    shares, zeros = amounts[:, 0] / amounts.sum(axis=1), two / (two - one)
    firsts, seconds = (shares.max(), zeros[one < two].min()), (shares.min(), zeros[one > two].max())
    curves = np.array([[a * one + (1 - a) * two for a in ends] for ends in (firsts, seconds)])
    np.testing.assert_allclose(bands.spectra.low, curves.min(axis=1), atol=1e-5 * one.max())
    np.testing.assert_allclose(bands.spectra.high, curves.max(axis=1), atol=1e-5 * one.max())
    profiles = np.array([amounts @ np.linalg.inv([[a, 1 - a], [b, 1 - b]]) for a in firsts for b in seconds])
    np.testing.assert_allclose(bands.amounts.low, profiles.min(axis=0), atol=1e-4 * amounts.max())
    np.testing.assert_allclose(bands.amounts.high, profiles.max(axis=0), atol=1e-4 * amounts.max())


def test_the_bands_of_three_species_hold_solutions_that_a_random_walk_finds():
    amounts, spectra, bands = without_noise(planted("mixtures", 3, n=20, p=40))
    rng, rotations = np.random.default_rng(0), np.tile(np.eye(3), (300, 1, 1))
    for _ in range(300):
        change = rng.normal(0, 0.02, rotations.shape)
        trial = rotations + change - change.mean(axis=2, keepdims=True)
        fits = np.all(trial @ spectra >= 0, axis=(1, 2)) & np.all(amounts @ np.linalg.inv(trial) >= 0, axis=(1, 2))
        rotations[fits] = trial[fits]
    walked, slack = rotations @ spectra, 0.01 * spectra.max()
    assert np.all((bands.spectra.low - slack <= walked) & (walked <= bands.spectra.high + slack))
    assert np.sum(bands.spectra.high - bands.spectra.low) < 2 * np.ptp(walked, axis=0).sum()


def test_true_constraints_and_known_spectra_narrow_the_bands():
    truth = planted("reaction", 3, noise=0.0003)
    known = spectra_of(truth.spectra[[2]], truth.data.x, ["product"])
    plain, unimodal, with_known = (resolved(truth.data, **each) for each in ({}, {"unimodal": True}, {"known": known}))
    assert max(each.ambiguity().widths.sum() for each in (unimodal, with_known)) < 0.9 * plain.ambiguity().widths.sum()
    assert with_known.names == ("product", "Species 2", "Species 3")
    np.testing.assert_allclose(with_known.spectra[0], truth.spectra[2], atol=1e-12)


def test_under_closure_a_known_spectrum_may_have_another_concentration():
    known = DYE.references().take(np.array([1]))
    found = resolved(DYE.spectra(), known=replace(known, values=4 * known.values), closure=True)
    np.testing.assert_allclose(found.amounts[:, 0], titration.fractions(DYE.spectra().column("pH"))[:, 1], atol=0.03)
    assert "multiplied by 0.25" in found.notes[0]


def test_a_known_spectrum_that_is_absent_takes_no_species_place():
    found = resolved(DYE.spectra(), known=DYE.references().take(np.array([3])))
    assert (len(found.spectra), wording.warnings_about(found)) == (4, [])
    assert found.amounts[:, 0].max() < 0.02
    assert "Another dye: it may be absent" in found.notes[0]


@pytest.mark.parametrize(("constraint", "named"), [("closure", "closure"), ("unimodal", "single maximum")])
def test_a_wrong_constraint_shows_in_the_lack_of_fit(constraint, named):
    (warning,) = wording.warnings_about(resolved(planted("mixtures", 3).data, **{constraint: True}))[-1:]
    assert named in warning


def test_no_convergence_is_said():
    found = resolved(planted("reaction", 3, noise=1e-4).data, most_rounds=3)
    assert "did not converge" in wording.warnings_about(found)[0]


def test_derivatives_may_be_negative_and_then_have_no_bands():
    found = resolved(DYE.spectra(), "savgol:derivative=1")
    assert not found.constraints.non_negative
    assert not wording.fits_poorly(found)
    assert found.ambiguity() is None


def test_a_negative_offset_is_named_as_the_cause_of_a_poor_fit():
    found = resolved(shifted(DYE.spectra(), -0.02))
    assert "below zero" in wording.warnings_about(found)[0]


@pytest.mark.parametrize("noise", [0, 0.003])
@pytest.mark.parametrize("k", [1, 4, 12])
@pytest.mark.parametrize("constrained", [False, True])
def test_a_wrong_number_of_species_gives_numbers_or_a_refusal(noise, k, constrained):
    data = planted("titration", 3, noise=noise, n=14, p=30).data
    if not noise and k > 3:
        with pytest.raises(UserError, match="sums of at most 3"):
            resolved(data, species=k)
        return
    found = resolved(data, species=k, closure=constrained, unimodal=constrained, most_rounds=20)
    assert np.isfinite(found.amounts @ found.spectra).all()
    if bands := found.ambiguity():
        assert np.all((bands.spectra.low <= found.spectra * (1 + 1e-9)) & (found.spectra <= bands.spectra.high))


@pytest.mark.parametrize(
    ("steps", "settings", "cause"),
    [
        (["snv"], {}, "after SNV"),
        ([], {"species": 13}, "allow 1 to 12"),
        ([], {"species": 0}, "allow 1 to 12"),
        ([], {"order_by": "main form"}, "no column of numbers"),
        ([], {"species": 2, "known": DYE.references()}, "at least 4 species"),
        ([], {"known": spectra_of(DYE.references().values[[0, 0]], DYE.spectra().x)}, "a copy or a sum"),
        ([], {"known": spectra_of(0 * DYE.references().values[:1], DYE.spectra().x)}, "no signal"),
    ],
)
def test_a_refusal_names_its_cause(steps, settings, cause):
    with pytest.raises(UserError, match=cause):
        resolved(DYE.spectra(), *steps, **settings)


def test_each_species_is_paired_with_its_own_reference():
    likenesses = closest_references(resolved(DYE.spectra()), DYE.references())
    assert [each.name for each in likenesses.values()] == ["H₂A", "HA⁻", "A²⁻"]


@pytest.mark.parametrize("steps", [[], ["savgol:derivative=1"]])
def test_as_references_the_species_give_their_amounts_back_under_the_same_recipe(steps):
    data, recipe = DYE.spectra(), Recipe(tuple(map(parse_step, steps)))
    found = resolve(data, recipe, Settings(3))
    matched = match(data, as_references(found, "abc", data), recipe)
    np.testing.assert_allclose(matched.fit.amounts, found.amounts, atol=0.01)


def test_a_name_stays_with_its_species_when_their_order_changes():
    names = dict(zip(typical_samples(resolved(DYE.spectra())), ["acid", "middle", "base"], strict=True))
    reordered = resolved(DYE.spectra(), known=DYE.references().take(np.array([2])))
    assert species_names(reordered, names) == ("base", "acid", "middle")


@pytest.mark.parametrize("kind", KINDS)
def test_a_faintly_drifting_baseline_is_no_species(kind):
    truth = planted(kind, 3, noise=0.001, drift=0.002)
    count = resolved(truth.data).suggested
    assert (count.species, count.drift, count.sums_to_a_constant) == (3, 2, truth.constraints.closure)


def test_as_references_the_species_hold_the_blank_once():
    truth, solvent = planted("mixtures", 3), np.linspace(0, 1, 120) ** 4
    data = spectra_of(np.vstack([truth.data.values + solvent, solvent]), truth.data.x, [*truth.data.names, "blank"])
    found = resolved(data, "blank:sample=blank")
    np.testing.assert_allclose(as_references(found, "abc", data).values - solvent, found.spectra, atol=0.02)


@pytest.mark.parametrize("unimodal", [False, True])
def test_the_reactant_is_the_first_species_even_if_it_seems_to_come_back(unimodal):
    amounts = resolved(slow_reaction(), species=3, unimodal=unimodal).amounts
    assert amounts[0].argmax() == 0
    assert (0 in returning_species(amounts)) != unimodal
