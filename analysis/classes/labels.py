"""What a data set's columns and values tell of its classes: the replicates, and the spectra that a library holds."""

from collections import Counter

import numpy as np

from analysis.arrays import Indices
from analysis.classes.training import FEWEST_SPECIMENS
from analysis.recipe import Recipe
from analysis.spectra import Spectra, as_text, is_numeric


def replicate_column(spectra: Spectra, class_column: str) -> str | None:
    """The column of text that looks like the specimens' names, if there is one.

    Its labels recur, none in two classes, and they leave every class enough specimens to be trained.
    """
    classes = as_text(spectra.column(class_column))
    for name, column in spectra.metadata.items():
        if name == class_column or is_numeric(column) or not all(column):
            continue
        pairs = set(zip(classes, column, strict=True))
        nested = len(pairs) == len(set(column)) < len(spectra)
        if nested and min(Counter(label for label, _ in pairs).values()) >= FEWEST_SPECIMENS:
            return name
    return None


def untrainable_rows(spectra: Spectra, column: str, recipe: Recipe) -> Indices:
    """The recipe's samples that have no label, or one that too few share, in whatever case it is written."""
    rows = recipe.training_rows(spectra)
    labels = [" ".join(label.casefold().split()) for label in as_text(spectra.column(column)[rows])]
    sizes = Counter(filter(None, labels))
    return rows[np.array([sizes[label] < FEWEST_SPECIMENS for label in labels], dtype=bool)]


def rows_in(spectra: Spectra, members: Spectra) -> Indices:
    """The row of `spectra` that has each member's name and values, or −1."""
    rows = np.full(len(members), -1)
    if np.array_equal(spectra.x, members.x):
        row_of = {name: row for row, name in enumerate(spectra.names)}
        for member, name in enumerate(members.names):
            if name in row_of and np.array_equal(spectra.values[row_of[name]], members.values[member], equal_nan=True):
                rows[member] = row_of[name]
    return rows
