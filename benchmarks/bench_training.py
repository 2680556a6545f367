"""Training and validating four classes of large square data sets

The goals are 4.8 s and 33 s. The pooled model needs every eigenvalue and 50 eigenvectors of six Gram matrices, one of
all the spectra and one for each fold. The table also gives the time that LAPACK takes for those alone.
"""

import time

from benchmarks.bench_classes import labelled
from benchmarks.timing import print_table
from spectral_pca.analysis.classification.discriminant.regularised import MOST_COMPONENTS
from spectral_pca.analysis.classification.library.cross_validation import FOLDS
from spectral_pca.analysis.pca.decomposition import eigenvectors
from spectral_pca.analysis.preprocessing.recipe import Recipe
from tests.support.class_acceptance import library_of


def processor_seconds(job, *arguments):
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def row(n):
    spectra = labelled(n, n, 4)
    centred = spectra.values - spectra.values.mean(axis=0)
    whole, fold = (
        processor_seconds(eigenvectors, (each @ each.T).T, MOST_COMPONENTS, 0)
        for each in (centred, centred[n // FOLDS :])
    )
    return f"{n:,} × {n:,}", f"{processor_seconds(library_of, spectra, Recipe()):.1f}", f"{whole + FOLDS * fold:.1f}"


def run():
    print_table(["Size", "Training, s", "The six decompositions, s"], map(row, (2_500, 5_000)))
