"""What is combined, and what comes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from analysis.spectra import Spectra
from analysis.wording import listed


@dataclass(frozen=True, eq=False)
class Part:
    """Spectra on one axis from one source, such as a file.

    `weight` is the part's vote where parts disagree on range or quantity. An anchor outvotes all the others.
    `place` tells which part a converted one came from.
    """

    source: str
    spectra: Spectra
    weight: float
    anchor: bool = False
    is_whole: bool = True
    place: int = 0

    @property
    def subject(self) -> str:
        """The source, with the samples' names where it has other parts too."""
        return self.source if self.is_whole else f"{self.source} ({listed(self.spectra.names, 3)})"


@dataclass(frozen=True)
class Loaded:
    """One data set. `refused` has a sentence for each file that is not in it, and `summary` says what is.

    `how` is the part of the summary that tells where the spectra were: 'in columns', or 'from 20 files'.
    """

    spectra: Spectra
    notes: tuple[str, ...]
    refused: tuple[str, ...]
    summary: str
    how: str = ""


@dataclass
class Remarks:
    """Gathers what is said of each source, so that a thousand files with one note make one sentence."""

    sources_of: dict[str, dict[str, None]] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)

    def note(self, source: str, *notes: str) -> None:
        """What concerns all the spectra has "" as its source."""
        for note in notes:
            self.sources_of.setdefault(note, {})[source] = None

    def take_notes(self, other: "Remarks") -> None:
        for note, sources in other.sources_of.items():
            self.sources_of.setdefault(note, {}).update(sources)

    def refuse(self, source: str, reason: str) -> None:
        self.refused.append(f"{source}: {reason}")

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"{listed(sources)}: {note}".removeprefix(": ") for note, sources in self.sources_of.items())


def total_weight(parts: Iterable[Part]) -> float:
    return sum(float("inf") if part.anchor else part.weight for part in parts)
