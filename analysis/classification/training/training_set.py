"""What a class is trained from: its spectra, which of them are replicates, its recipe, and the user's choices."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask
from spectral_pca.analysis.core.caching import ResultCache, recent_results
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra, as_text
from spectral_pca.analysis.core.wording import comparable_label, count, listed
from spectral_pca.analysis.pca.similar_spectra import connected_components, row_signatures
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.subsets import for_subsets

FEWEST_SPECIMENS = 4  # one for the outer fold, one for the inner fold that sets the limit, and two for a component
MOST_CLASSES = 100  # our choice
_LONGEST_NAME = 200  # characters; our choice
_CACHE_ENTRIES_PER_STEP = 6  # one fit caches three results for each step, and those of the last two fits are kept


@dataclass(frozen=True)
class Overrides:
    """The user's choices for one class: the number of components, and the names of spectra to keep or to set aside.

    With `trim`, gross outliers are set aside too.
    """

    components: int | None = None
    keep: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    trim: bool = True

    def keeping(self, names: tuple[str, ...]) -> "Overrides":
        return replace(self, keep=_with_names(self.keep, names), set_aside=_without_names(self.set_aside, names))

    def setting_aside(self, names: tuple[str, ...]) -> "Overrides":
        return replace(self, keep=_without_names(self.keep, names), set_aside=_with_names(self.set_aside, names))


def _with_names(names: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*names, *more]))


def _without_names(names: tuple[str, ...], gone: tuple[str, ...]) -> tuple[str, ...]:
    unwanted = set(gone)
    return tuple(name for name in names if name not in unwanted)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The n spectra of one class, as measured. Replicates have the same number in `specimens` (n,)."""

    name: str
    spectra: Spectra
    specimens: Indices
    recipe: Recipe
    overrides: Overrides = field(default_factory=Overrides)

    @property
    def offered(self) -> Mask:
        """The spectra that the user has not set aside."""
        return ~self.named(self.overrides.set_aside)

    def named(self, names: tuple[str, ...]) -> Mask:
        mask = np.zeros(len(self.spectra), dtype=bool)
        if names:
            mask[self.spectra.rows_named(names)] = True
        return mask

    def specimens_in(self, rows: Mask) -> int:
        return len(np.unique(self.specimens[rows]))

    def check(self) -> None:
        """Refuses a class that can't be trained as the user asks."""
        if not 0 < len(self.name.strip()) <= _LONGEST_NAME:
            raise UserError(f"A class needs a name of 1 to {_LONGEST_NAME} characters, not “{self.name[:40]}”.")
        try:
            offered, _ = self.offered, self.named(self.overrides.keep)
        except UserError as error:
            raise self.refusal(str(error)) from error
        if both := [name for name in self.overrides.keep if name in self.overrides.set_aside]:
            raise self.refusal(f"{listed(both)} can't be both kept and set aside.")
        spectra, specimens = int(offered.sum()), self.specimens_in(offered)
        if specimens < FEWEST_SPECIMENS:
            has = count(spectra, "spectrum") + ("" if offered.all() else " left")
            if specimens < spectra:
                has += f" of only {count(specimens, 'specimen')} (replicates and identical spectra count once)"
            raise self.refusal(f"It has {has}, and needs at least {FEWEST_SPECIMENS}. Add more, or leave it out.")

    def refusal(self, reason: str) -> UserError:
        return UserError(f"The class “{self.name}” can't be trained. {reason}")


def class_recipe(recipe: Recipe) -> Recipe:
    """The recipe as a class stores it: without excluded samples, and without steps that are switched off."""
    return Recipe(recipe.active_steps, recipe.wavelengths, recipe.scale)


def from_rows(
    name: str, spectra: Spectra, rows: Indices, recipe: Recipe, replicate_column: str | None = None
) -> TrainingSet:
    """The training set of one class, from those rows. The recipe's excluded samples are ignored."""
    members = spectra.take(np.unique(rows).astype(np.intp))
    labels = as_text(members.column(replicate_column)) if replicate_column else [""] * len(members)
    return TrainingSet(
        " ".join(name.split()),
        replace(members, metadata={}),
        _specimen_numbers(members, labels),
        class_recipe(for_subsets(recipe, spectra)),
    )


def from_column(
    spectra: Spectra, column: str, recipe: Recipe, replicate_column: str | None = None, source: str = "the data set"
) -> tuple[list[TrainingSet], list[str]]:
    """A training set for each label among the recipe's samples, and notes. Errors call the spectra `source`."""
    rows = recipe.training_rows(spectra)
    labels = [" ".join(label.split()) for label in as_text(spectra.column(column)[rows])]
    if not labels:
        raise UserError(f"Every spectrum of {source} is left out, so there is nothing to train.")
    if unlabelled := [spectra.names[row] for row, label in zip(rows, labels, strict=True) if not label]:
        raise UserError(
            f"In {source}, the column “{column}” gives no class for {count(len(unlabelled), 'spectrum')}:"
            f" {listed(unlabelled)}. Fill in the class, or exclude what has none."
        )
    spelling = _spellings(Counter(labels))
    members: dict[str, list[int]] = {}
    for row, label in zip(rows.tolist(), labels, strict=True):
        members.setdefault(spelling[label], []).append(row)
    if len(members) > MOST_CLASSES:
        raise UserError(
            f"In {source}, the column “{column}” has {len(members):,} different values ({listed(members, 4)}), and a"
            f" library holds at most {MOST_CLASSES} classes. Choose the column that names each spectrum's class."
        )
    notes = [f"The label “{label}” was read as “{name}”." for label, name in spelling.items() if label != name]
    recipe = for_subsets(recipe, spectra)
    classes = [from_rows(name, spectra, np.array(rows), recipe, replicate_column) for name, rows in members.items()]
    return classes, notes


def _spellings(labels: Counter[str]) -> dict[str, str]:
    """Maps labels that differ only in letter case to their commonest spelling.

    Short symbols, such as Co and CO, stay apart if there are enough spectra to train them.
    """
    commonest: dict[str, str] = {}
    spelling = {}
    for label, members in labels.most_common():
        first = commonest.setdefault(label.casefold(), label)
        spelling[label] = label if len(label) <= 2 and members >= FEWEST_SPECIMENS else first
    return spelling


def _specimen_numbers(spectra: Spectra, labels: list[str]) -> Indices:
    """The specimen number (n,) of each spectrum. Spectra with the same label are one specimen.

    So are identical spectra, or cross-validation would test a model on a copy of its training spectrum.
    """
    keys = [comparable_label(label) or row for row, label in enumerate(labels)]
    first_row: dict[str | int, int] = {}
    replicate = np.array([first_row.setdefault(key, row) for row, key in enumerate(keys)], dtype=np.intp)
    _, first, inverse = np.unique(row_signatures(np.nan_to_num(spectra.values)), return_index=True, return_inverse=True)
    return connected_components(
        len(spectra), np.tile(np.arange(len(spectra)), 2), np.concatenate([replicate, first[inverse]])
    )


def preprocessing_cache(recipe: Recipe) -> ResultCache:
    """A cache for the many fits of one set of spectra, so that a preprocessing step that learns nothing runs once."""
    return recent_results(_CACHE_ENTRIES_PER_STEP * len(recipe.active_steps) + 1)  # and one for the Gram matrix
