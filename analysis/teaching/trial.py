"""Compares the pooled model with SIMCA for a lesson, on spectra that neither has seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.classification.discriminant.pooled_pca import PooledModel, fit_pooled
from spectral_pca.analysis.classification.discriminant.pooled_spectra import pool_classes
from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.simca.model import train_class
from spectral_pca.analysis.classification.training.subset_pca import fit_subset
from spectral_pca.analysis.classification.training.training_set import FEWEST_SPECIMENS, from_rows
from spectral_pca.analysis.classification.verdict.classify import (
    PooledVerdicts,
    Verdicts,
    classify_pooled,
    classify_simca,
)
from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.caching import no_cache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.model import COMPONENTS_FITTED
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.validation.folds import group_k_fold
from spectral_pca.analysis.validation.metrics import accepted_by_own_class, accepted_by_wrong_class

MOST_CLASSES = 6  # This and the next bound keep the lesson quick (our choice).
MOST_MEMBERS = 48
FEWEST_MEMBERS = FEWEST_SPECIMENS + 1  # enough to train on after one is held out


@dataclass(frozen=True, eq=False)
class Trial:
    """The verdicts of the pooled model and of SIMCA (`separate`). `truth` (m,) is each tested spectrum's class."""

    classes: tuple[str, ...]
    truth: Indices
    pooled_model: PooledModel
    pooled: PooledVerdicts
    separate: Verdicts

    def recognised(self, verdicts: Verdicts) -> int:
        """How many of the tested spectra are accepted by their own class."""
        return accepted_by_own_class(self.truth, verdicts.accepted).count

    def mistaken(self, verdicts: Verdicts) -> int:
        """How many of the tested spectra are accepted by a wrong class."""
        return accepted_by_wrong_class(self.truth, verdicts.accepted).count


def hold_trial(spectra: Spectra, classes: Mapping[str, Indices], recipe: Recipe) -> Trial:
    """Tests on every fourth spectrum of the largest classes, which are given by their rows, and trains on the rest."""
    large = [name for name, rows in classes.items() if len(rows) >= FEWEST_MEMBERS]
    largest = sorted(large, key=lambda name: -len(classes[name]))[:MOST_CLASSES]
    if len(largest) < 2:
        raise UserError(
            f"It takes two classes of at least {FEWEST_MEMBERS} spectra, and the data have {len(largest) or 'none'}."
            " Classes come from the column that colours the plots on Explore."
        )
    training, tested = [], []
    names = tuple(name for name in large if name in largest)
    for name in names:
        rows = np.sort(np.random.default_rng(0).permutation(classes[name])[:MOST_MEMBERS])
        tested.append(rows[group_k_fold(rows, 4) == 2])
        training.append(from_rows(name, spectra, np.setdiff1d(rows, tested[-1]), recipe))
    models = tuple(map(train_class, training))
    pool, kept = pool_classes(training), np.concatenate([model.kept for model in models])
    pooled = fit_pooled(pool, fit_subset(pool.spectra, pool.recipe, kept, COMPONENTS_FITTED, no_cache))
    library, unknowns = Library("Lesson", models, pooled=pooled), spectra.take(np.concatenate(tested))
    return Trial(
        names,
        np.repeat(np.arange(len(tested)), [len(rows) for rows in tested]),
        pooled,
        classify_pooled(library, unknowns),
        classify_simca(library, unknowns),
    )
