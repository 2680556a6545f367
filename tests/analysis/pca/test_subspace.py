import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from spectral_pca.analysis.pca.similar_spectra import connected_components
from spectral_pca.analysis.pca.subspace import Subspace, components_above_white_noise, held_out_distances, qr_reduced
from spectral_pca.analysis.validation.folds import group_k_fold
from tests.support.synthetic_spectra import mixed


def test_held_out_distances_agree_with_scikit_learn():
    values = mixed(n=12).values
    d2, q = held_out_distances(qr_reduced(values), group_k_fold(np.arange(12) // 2, 6), 3)
    rival = PCA(3, svd_solver="full").fit(values[2:])
    scores = rival.transform(values[:2])
    np.testing.assert_allclose(d2[:2], np.sum(scores**2 / rival.explained_variance_, axis=1))
    np.testing.assert_allclose(q[:2], np.sum((values[:2] - rival.inverse_transform(scores)) ** 2, axis=1))


def test_narrowing_keeps_every_distance():
    values = mixed(n=9).values
    assert qr_reduced(values).shape == (9, 9)
    np.testing.assert_allclose(pdist(qr_reduced(values)), pdist(values))


@pytest.mark.parametrize(("n", "p"), [(20, 500), (60, 60), (400, 15)])
@pytest.mark.parametrize("rank", [0, 1, 4])
@pytest.mark.parametrize("noise", [0.1, 1e-9])
def test_structured_factors_stop_at_white_noise(n, p, rank, noise):
    rng = np.random.default_rng(3)
    values = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p)) + rng.normal(0, noise, (n, p))
    assert components_above_white_noise(Subspace.of(values, 6).eigenvalues, n, p, 6) == rank


@pytest.mark.parametrize("seed", range(5))
def test_linked_rows_are_the_connected_components(seed):
    these, those = np.random.default_rng(seed).integers(200, size=(2, 150))
    expected = csgraph.connected_components(coo_array((np.ones(150), (these, those)), shape=(200, 200)), False)[1]
    assert connected_components(200, these, those).tolist() == expected.tolist()


@pytest.mark.parametrize("k", [2, 12], ids=["clear components", "into the noise"])
@pytest.mark.parametrize("far", [0, 1e7], ids=["centred", "far from the origin"])
def test_a_subset_fitted_from_the_gram_matrix_agrees_with_scikit_learn(k, far):
    values, rows = mixed(n=300, p=320).values, np.arange(300) % 5 > 0
    values = values - values.mean(axis=0) + far
    space, rival = Subspace.of_subset(values, rows, k, values @ values.T), PCA(k, svd_solver="full").fit(values[rows])
    np.testing.assert_allclose(space.mean, rival.mean_, atol=1e-12)
    np.testing.assert_allclose(space.eigenvalues[:k], rival.explained_variance_, rtol=1e-7)
    np.testing.assert_allclose(space.loadings, rival.components_, atol=1e-6)
