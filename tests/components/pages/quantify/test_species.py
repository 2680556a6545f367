from unittest.mock import patch

import numpy as np
import pytest

from spectral_pca.analysis.examples import EXAMPLES, titration
from spectral_pca.analysis.mixtures.curve_resolution import Resolved
from spectral_pca.components.framework.view import View
from tests.support.identify_page import entry, records, traces
from tests.support.synthetic_species import slow_reaction
from tests.support.tab import unpacked

DYE = EXAMPLES["titration"].spectra()
FRACTIONS = titration.fractions(DYE.column("pH"))
PAGE = "/quantify/species"
REASON = "2 components after centring, so 3 species whose amounts sum to a constant"


@pytest.fixture
def dye(tab):
    return tab.go(f"{PAGE}?data=example-titration")


def test_it_opens_with_the_species_and_their_amounts_against_ph(dye):
    assert REASON in dye.text("species-summary")
    middle = traces(dye, "species-amounts-graph")["Species 2"]
    np.testing.assert_allclose(unpacked(middle["x"]), DYE.column("pH"), rtol=1e-6)
    assert np.corrcoef(unpacked(middle["y"]), FRACTIONS[:, 1])[0, 1] > 0.98
    assert middle["meta"]["rows"] == list(range(len(DYE)))


def test_many_species_are_shown_before_their_bands_are_sought(dye):
    assert "species-spectra-graph" not in dye.reply["later"]
    with patch.object(Resolved, "ambiguity") as search:
        reply = dye.client.post("/draw", json={"shown": dye.link, "changes": {"species": "5", "selected": "3"}}).json
    search.assert_not_called()
    assert len(reply["props"]["species-spectra-graph"]["figure"]["data"]) == 5
    assert {"species-spectra-graph", "species-amounts-graph", "species-list"} <= set(reply["later"])
    assert "…" not in dye.edit(species="5").text("species-list")
    assert len(dye.props["species-spectra-graph"]["figure"]["data"]) == 10


def test_without_data_it_offers_the_titration(tab):
    assert f"{PAGE}?data=example-titration" in str(tab.go(PAGE).props["species-start"])


def test_diagnose_gives_the_same_count_only_while_the_spectra_add_up(tab):
    assert REASON in tab.go("/diagnose/components?data=example-titration").text("suggestion")
    assert "species" not in tab.edit(steps="snv").text("suggestion")


def test_snv_is_refused_with_a_button_that_removes_it(dye):
    assert "can't be found after SNV" in dye.edit(steps="savgol~snv").text("species-empty")
    assert "Remove SNV" in dye.text("species-empty")
    assert dye.props["species-list"]["hidden"]


@pytest.mark.parametrize("held_out", ["", "30"])
def test_a_selected_sample_is_the_sum_of_its_parts_and_the_residual(dye, held_out):
    drawn = traces(dye.edit(selected="30", held_out=held_out), "species-parts-graph")
    pieces = [unpacked(drawn[name]["y"]) for name in ("Species 1", "Species 2", "Species 3", "Residual")]
    np.testing.assert_allclose(np.sum(pieces, axis=0), DYE.values[30], atol=1e-6)
    assert np.abs(pieces[-1]).max() < 0.004


def test_names_reach_the_plots_the_files_and_the_report_as_text(dye):
    dye.edit(closure="1", unimodal="1").act("name-species", index=1, value="=<b>HA")
    assert "=&lt;b&gt;HA" in traces(dye, "species-spectra-graph")
    saved = records(dye.download("species-amounts"))
    assert [float(row["'=<b>HA"]) for row in saved] == pytest.approx(FRACTIONS[:, 1], abs=0.04)
    assert [float(row["pH"]) for row in saved] == DYE.column("pH").tolist()
    assert len(records(dye.download("species-spectra"))) == len(DYE.x)
    report = dye.download("report").decode()
    assert REASON in report
    assert "=<b>HA" not in report
    assert "species-names" not in dye.act("name-species", index=1, value=" ").link


def test_references_are_compared_and_one_is_held_fixed(dye):
    dye.act("take-references", id="example-titration-references")
    assert "Reference HA⁻" in traces(dye, "species-spectra-graph")
    fixed = traces(dye.edit(fixed="HA⁻"), "species-spectra-graph")["HA⁻"]
    np.testing.assert_allclose(unpacked(fixed["y"]), EXAMPLES["titration"].references().values[1], atol=1e-6)
    assert "Species 1" in traces(dye.edit(references=""), "species-spectra-graph")


def test_the_species_serve_as_references_for_other_samples(dye):
    dye.edit(closure="1", unimodal="1").act("species-as-references")
    assert View.parse(dye.link).path == "/quantify/mixtures"
    assert entry(dye, "references")
    saved = records(dye.act("take-samples", id="example-titration-unknowns").download("amounts"))
    at_ph = titration.fractions(np.array([5.55]))[0]
    assert [float(saved[2][f"Species {number}"]) for number in (1, 2, 3)] == pytest.approx(at_ph, abs=0.04)


def test_the_same_species_are_stored_as_references_once(dye):
    before = dye.link
    ids = [entry(dye.go(before + more).act("species-as-references"), "references") for more in ("", "&unimodal=1", "")]
    assert ids[0] == ids[2] != ids[1]


def test_a_map_shows_an_image_of_each_species(tab):
    tablet = EXAMPLES["tablet"].spectra()
    tab.go(f"{PAGE}?data=example-tablet&references=example-tablet-references&fixed=Aspirin&species-map=1")
    image = unpacked(tab.props["species-amounts-graph"]["figure"]["data"][0]["z"])
    assert np.mean((image.ravel() > 0.5) == (tablet.column("main substance") == "Aspirin")) > 0.9
    assert tab.edit(species_map="").props["species-amounts-graph"]["figure"]["data"][0]["type"] == "image"
    assert "Aspirin" in traces(tab.edit(along="X (µm)"), "species-amounts-graph")


def test_an_amount_can_colour_explore(tab):
    assert "Species 2" in str(tab.go("/?data=example-titration&closure=1&colour=:amount:2").props["scores-graph"])


def test_a_reactant_that_comes_back_gets_the_offer_of_one_maximum(tab, store):
    assert "rise again along time (s)" in tab.go(f"{PAGE}?data={store(slow_reaction())}").text("species-summary")
    assert "rise again" not in tab.edit(unimodal="1").text("species-summary")
