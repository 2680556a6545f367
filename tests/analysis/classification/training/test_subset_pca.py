import numpy as np
import pytest
from sklearn.decomposition import PCA

from spectral_pca.analysis.classification.training.subset_pca import fit_subset
from spectral_pca.analysis.classification.training.training_set import preprocessing_cache
from spectral_pca.analysis.preprocessing.fitted import learn
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.steps import parse_step
from tests.support.synthetic_spectra import mixed

RECIPES = [Recipe(), Recipe((parse_step("snv"),)), Recipe((parse_step("msc"),)), Recipe(scale="auto")]


@pytest.mark.parametrize("recipe", RECIPES, ids=["no step", "snv", "msc", "autoscaled"])
@pytest.mark.parametrize("fault", [1, 1e8, np.nan], ids=["sound", "a gross outlier", "a missing value"])
def test_each_fold_gets_the_pca_of_its_own_spectra_whatever_the_others_hold(recipe, fault):
    spectra, cached = mixed(n=220, p=240), preprocessing_cache(recipe)
    spectra.values[1, 100] *= fault
    for fold in range(3):  # the fault is in the first fit and the last, and is held out of the second
        kept = np.arange(220) % 3 != fold
        pca = fit_subset(spectra, recipe, kept, 5, cached).pca
        alone = learn(spectra.take(np.flatnonzero(kept)), recipe)[1]
        rival = PCA(5, svd_solver="full").fit(alone)
        np.testing.assert_allclose(pca.eigenvalues[:5], rival.explained_variance_, rtol=1e-7)
        np.testing.assert_allclose(pca.loadings, rival.components_, atol=1e-6)
