"""A finished PCA with all that is said about it: what the command prints, and what the exports hold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.distances import Distances
from analysis.outliers import Flags
from analysis.pca import PcaModel
from analysis.rank import Suggestion, suggest
from analysis.samples import Samples
from analysis.spectra import Spectra


@dataclass(frozen=True, eq=False)
class Study:
    """`samples` stand on the model as fitted, of which k components are kept. `notes` leave out the flags' own."""

    name: str
    samples: Samples
    k: int
    flags: Flags
    notes: tuple[str, ...]
    unknowns: Spectra | None = None

    @cached_property
    def model(self) -> PcaModel:
        return self.samples.model.first(self.k)

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest(self.samples.model)

    @cached_property
    def distances(self) -> Distances:
        """T² and Q of all the samples."""
        return self.samples.distances(np.arange(len(self.samples)), self.k)

    @cached_property
    def given_names(self) -> tuple[str, ...]:
        """The samples' names as their files give them: `samples` numbers an unknown whose name the data set has."""
        unknowns = self.unknowns.names if self.unknowns else ()
        return self.samples.names[: len(self.samples) - len(unknowns)] + unknowns
