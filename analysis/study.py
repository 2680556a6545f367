"""A finished PCA with all that can be said of it: what Diagnose shows, the command prints and the exports hold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.associations import Associations, associations
from analysis.distances import Distances
from analysis.memo import Remember, afresh
from analysis.outliers import Flags, flag
from analysis.pca import PcaModel
from analysis.rank import Evidence, Suggestion, evidence, suggest
from analysis.recipe import Recipe
from analysis.samples import Samples
from analysis.spectra import Spectra


@dataclass(frozen=True, eq=False)
class Study:
    """`samples` stand on the model as fitted to `spectra` and then flipped, of which k components are kept.

    Each result is worked out when it is first asked for. `notes` leave out those of such results.
    """

    name: str
    spectra: Spectra
    unknowns: Spectra | None
    samples: Samples
    k: int
    flips: tuple[int, ...]
    notes: tuple[str, ...]
    remember: Remember = afresh

    @property
    def recipe(self) -> Recipe:
        return self.model.treatment.recipe

    @cached_property
    def model(self) -> PcaModel:
        return self.samples.model.first(self.k)

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest(self.samples.model)

    @cached_property
    def evidence(self) -> Evidence:
        return self.remember(("evidence", self.recipe), lambda: evidence(self.samples.model, self.spectra))

    @cached_property
    def flags(self) -> Flags:
        return self.remember(("flags", self.recipe), lambda: flag(self.model, self.spectra))

    @cached_property
    def associations(self) -> Associations:
        return associations(self.model, self.spectra)

    @cached_property
    def distances(self) -> Distances:
        """T² and Q of all the samples."""
        return self.samples.distances(np.arange(len(self.samples)), self.k)

    @cached_property
    def given_names(self) -> tuple[str, ...]:
        """The samples' names as their files give them: `samples` numbers an unknown whose name the data set has."""
        return self.spectra.names + (self.unknowns.names if self.unknowns else ())

    @cached_property
    def limits_passed(self) -> list[str]:
        """For each sample, which 95 % limits it lies beyond, in words."""
        apart = self.distances
        words = np.array(["neither", "T²", "Q", "T² and Q", "too many gaps"])
        passed = (apart.t2 > apart.t2_limit) + 2 * (apart.q > apart.q_limit)
        return list(words[np.where(np.isnan(apart.q), 4, passed)].tolist())
