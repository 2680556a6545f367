"""A library's cross-validated figures, as counts and as sentences."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Indices, Mask
from analysis.classes.library import Library
from analysis.classes.pool import member_classes
from analysis.distances import LEVEL, check_level
from analysis.errors import UserError
from analysis.wording import count, listed, number, percent

_OVERLAP = 0.1  # of a class's spectra, accepted by another class
_MOST_SENTENCES = 8
_SMALL_CLASS = 10  # specimens


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def rate(self) -> float | None:
        return self.count / self.of if self.of else None

    def __str__(self) -> str:
        return f"{self.count:,} of {self.of:,} ({percent(self.count / self.of)})" if self.of else "not tested"


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Counts of held-out spectra. A row is their true class, and a column the class that judged them.

    `confusion` (C, C) counts the nearest class, whether or not it accepts. `accepted` (C, C) is out of `tested`
    (C, C). `by_none` and `by_several` (C,) count the spectra that no class accepts, and that more than one does.
    """

    classes: tuple[str, ...]
    confusion: Indices
    accepted: Indices
    tested: Indices
    by_none: Indices
    by_several: Indices

    def own(self, name: str | None = None) -> Share:
        """How many of its own spectra that class accepts, or all classes."""
        return self._share(np.eye(len(self.classes), dtype=bool), name)

    def others(self, name: str | None = None) -> Share:
        """How many of other classes' spectra that class accepts, or all classes."""
        return self._share(~np.eye(len(self.classes), dtype=bool), name)

    def nearest_right(self, name: str | None = None) -> Share:
        rows = self._chosen(name) & (len(self.classes) > 1)  # a class alone is always the nearest
        return Share(int(self.confusion.diagonal()[rows].sum()), int(self.confusion[rows].sum()))

    @property
    def closest_pair(self) -> tuple[str, str]:
        """The two classes that accept or are nearest to most of each other; the first two if none do."""
        mixed = (self.accepted + self.confusion) / np.maximum(self.tested, 1)
        pairs = np.column_stack(np.triu_indices(len(self.classes), 1))
        one, other = pairs[(mixed + mixed.T)[tuple(pairs.T)].argmax()]
        return self.classes[one], self.classes[other]

    def _share(self, cells: Mask, name: str | None) -> Share:
        cells = cells & self._chosen(name)
        return Share(int(self.accepted[cells].sum()), int(self.tested[cells].sum()))

    def _chosen(self, name: str | None) -> Mask:
        return np.array([name in (None, each) for each in self.classes])


@dataclass(frozen=True, eq=False)
class Figures:
    """`overlaps` say where classes can't be told apart, and `cautions` what the counts can't vouch for."""

    level: float
    per_class: Scorecard
    pooled: Scorecard | None
    overlaps: tuple[str, ...]
    cautions: tuple[str, ...]

    @property
    def cards(self) -> dict[str, Scorecard]:
        """By the title of the method."""
        return {"One model a class": self.per_class} | ({"Pooled": self.pooled} if self.pooled else {})

    @property
    def summary(self) -> str:
        card = self.per_class
        own = f"At the {number(100 * self.level)} % level, {card.own()} held-out spectra pass their own class's test"
        if len(card.classes) == 1:
            return f"{own}."
        return f"{own}. Other classes accept in {card.others()}, and the nearest is right in {card.nearest_right()}."

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header, a row for each class and one for all, with the two kinds of model side by side."""
        cards = self.cards
        measures = "own accepted", "others accepted", "nearest right"
        header = ["Class", *(f"{title}: {measure}" for title in cards for measure in measures)]
        return header, [
            [
                "All" if name is None else name,
                *(str(share(name)) for card in cards.values() for share in (card.own, card.others, card.nearest_right)),
            ]
            for name in (*self.per_class.classes, None)
        ]


def figures(library: Library, level: float = LEVEL) -> Figures:
    check_level(level)
    if library.validation is None:
        raise UserError(f"The library “{library.name}” is empty. Train a class first.")
    names, truth = library.names, member_classes([model.training for model in library.classes])
    ratios = library.validation.ratios(level)
    per_class = _scorecard(names, truth, library.validation.nearest, ratios <= 1, ~np.isnan(ratios))
    pooled = None
    if (found := library.pooled_validation) is not None:
        accepted = (found.nearest[:, None] == np.arange(len(names))) & (found.p_value >= 1 - level)[:, None]
        tested = np.broadcast_to((found.nearest >= 0)[:, None], accepted.shape)
        pooled = _scorecard(names, truth, found.nearest, accepted, tested)
    return Figures(level, per_class, pooled, _overlaps(per_class), _cautions(library, per_class))


def _scorecard(names: tuple[str, ...], truth: Indices, nearest: Indices, accepted: Mask, tested: Mask) -> Scorecard:
    def by_class(marks: Mask) -> Indices:
        return np.array([marks[truth == each].sum(axis=0) for each in range(len(names))])

    takers = accepted.sum(axis=1)
    confusion = by_class(nearest[:, None] == np.arange(len(names)))
    by_none, by_several = by_class((takers == 0) & (nearest >= 0)), by_class(takers > 1)
    return Scorecard(names, confusion, by_class(accepted), by_class(tested), by_none, by_several)


def _overlaps(card: Scorecard) -> tuple[str, ...]:
    rates = card.accepted / np.maximum(card.tested, 1)
    worse = np.triu(np.maximum(rates, rates.T), 1)
    pairs = sorted(np.argwhere(worse >= _OVERLAP).tolist(), key=lambda pair: -worse[pair[0], pair[1]])
    sentences = []
    for one, other in pairs[:_MOST_SENTENCES]:
        ways = [
            f"{card.classes[judge]} accepts {Share(int(card.accepted[true, judge]), int(card.tested[true, judge]))}"
            f" unseen {card.classes[true]} spectra"
            for true, judge in sorted([(one, other), (other, one)], key=lambda cell: -rates[cell])
            if card.accepted[true, judge]
        ]
        sentences.append(f"{card.classes[one]} and {card.classes[other]} overlap: {', and '.join(ways)}.")
    if rest := len(pairs[_MOST_SENTENCES:]):
        sentences.append(f"The table shows less overlap in {count(rest, 'more pair')}.")
    return tuple(sentences)


def _cautions(library: Library, card: Scorecard) -> tuple[str, ...]:
    cautions = []
    if len(card.classes) == 1:
        cautions.append("With one class, nothing shows how often other things are accepted. Add a class of them.")
    if small := [each.name for each in library.classes if each.training.specimens_in(each.kept) < _SMALL_CLASS]:
        cautions.append(f"Limits and figures are rough with fewer than {_SMALL_CLASS} specimens: {listed(small)}.")
    sizes = np.array([len(model.training.spectra) for model in library.classes])
    missed = sizes[:, None] - card.tested
    if pairs := [f"{card.classes[true]} against {card.classes[judge]}" for true, judge in np.argwhere(missed)]:
        cautions.append(
            f"{count(int(missed.sum()), 'test')} could not be made, since spectra lack wavelengths that a model needs:"
            f" {listed(pairs)}."
        )
    return tuple(cautions)
