"""Labelled spectra with a known make-up: three bands that all classes share, and one mark for each."""

import numpy as np

from analysis.classes.library import Library
from analysis.classes.training import from_column
from analysis.recipe import Recipe
from tests.made import peaks, spectra_of

X = np.linspace(400, 800, 81)
MARKS = {"ash": 430, "beech": 540, "cedar": 650, "deal": 770}


def woods(names=("ash", "beech", "cedar"), each=16, seed=0, x=X, noise=0.002, mark=0.2, **fields):
    rng, labels = np.random.default_rng(seed), np.repeat(np.array(names, dtype=object), each)
    values = rng.normal(1, 0.2, (len(labels), 3)) @ peaks(x, [480, 590, 710], 30)
    values += mark * peaks(x, [MARKS[label] for label in labels], 8) + rng.normal(0, noise, values.shape)
    samples = [f"{label}{row % each + 1}" for row, label in enumerate(labels)]
    return spectra_of(values, x, samples, metadata={"class": labels}, **fields)


def library_of(spectra, recipe=None, onto=None, **options):
    return (onto or Library("woods")).trained(from_column(spectra, "class", recipe or Recipe(), **options)[0])
