import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.support.command_line import answered, printed, refused
from tests.support.synthetic_calibration import assayed, with_fat
from tests.support.synthetic_spectra import to_csv


@pytest.fixture
def model(tmp_path):
    return tmp_path / "fat.calibration"


def command(spectra, model):
    return "calibrate", to_csv(spectra, model.with_name("train.csv")), "--response", "Fat", "--model", model


def test_a_saved_calibration_predicts_new_spectra_within_its_intervals(model):
    found, new = answered(*command(assayed(), model)), assayed(1, n=100)
    assert found["expected_error"] == pytest.approx(found["rmsecv"][found["n_components"] - 1])
    results = answered("predict", to_csv(new, model.with_name("new.csv")), "--model", model)["results"]
    low, value, high = (np.array([each[key] for each in results]) for key in ("low", "value", "high"))
    np.testing.assert_allclose(value, new.values @ found["coefficients"] + found["intercept"])
    assert np.mean((low <= new.metadata["fat"]) & (new.metadata["fat"] <= high)) > 0.88


def test_the_summary_leads_with_the_error_and_names_doubtful_and_missing_values(model):
    text = printed(*command(with_fat(assayed(), {2: 1000, 5: np.nan}), model), "--folds", "LOO")
    assert "mistyped: s3 (1000, where" in text
    assert "s6 has no number in “fat”" in text
    sentence = printed(*command(assayed(), model)).splitlines()[1]
    stated = re.fullmatch(r"Expect predictions within ± (\S+) for 19 samples in 20\.", sentence)[1]
    assert float(stated) == pytest.approx(1.96 * 0.05, rel=0.3)


def test_a_search_saves_the_recipe_that_it_chose(model):
    found = answered(*command(assayed(scatter=0.3), model), "--search", "--components", 3)
    assert "derivative=2" in found["steps"][-1]
    assert [each["rmsecv"] for each in found["search"]] == sorted(each["rmsecv"] for each in found["search"])
    new = assayed(1, scatter=0.3)
    results = answered("predict", to_csv(new, model.with_name("new.csv")), "--model", model)["results"]
    np.testing.assert_allclose([each["value"] for each in results], new.metadata["fat"], atol=0.3)


def test_a_failed_run_and_another_kind_of_file_lose_nothing(model):
    answered(*command(assayed(), model))
    before = model.read_bytes()
    assert "Too few samples" in refused(*command(assayed(n=4), model))
    assert model.read_bytes() == before
    model.write_text("my notes")
    assert "would be overwritten" in refused(*command(assayed(), model))
    assert model.read_text() == "my notes"


def test_files_in_the_wrong_place_or_on_another_axis_are_named(model):
    answered(*command(assayed(), model))
    far = to_csv(replace(assayed(), x=assayed().x + 1000), model.with_name("far.csv"))
    assert "the model needs 400–700" in refused("predict", far, "--model", model)
    assert "far.csv is not a Spectral PCA calibration" in refused("predict", far, "--model", far)
    assert "is a Spectral PCA calibration, not a file of spectra" in refused("predict", model, "--model", model)


def test_a_small_calibration_loads_no_library_that_it_does_not_use_and_leaves_python_working(model):
    script = (
        "import gc, sys; from spectral_pca import cli; cli.main(standalone_mode=False); print(*sys.modules);"
        "from numpy.testing import assert_equal; assert_equal(gc.isenabled(), True)"
    )
    arguments = map(str, command(assayed(n=80), model))
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    unused = {"pandas", "scipy.sparse", "sklearn", "charset_normalizer", "numpy.f2py.f2py2e", "unittest"}
    assert model.exists()
    assert unused.isdisjoint(done.stdout.split())
