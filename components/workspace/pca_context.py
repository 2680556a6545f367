"""The PCA of the open data set: its model, the number of components, and every sample's scores and distances."""

from functools import cached_property, partial

import numpy as np

from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.hotelling_t2_and_q import Distances
from spectral_pca.analysis.pca.model import PcaModel, fit
from spectral_pca.analysis.pca.rank import Suggestion, default_components, suggest_components
from spectral_pca.analysis.pca.results.result import PcaResult
from spectral_pca.analysis.pca.samples import Samples, project_samples
from spectral_pca.analysis.pca.specimens import NO_REPLICATES
from spectral_pca.analysis.preprocessing.fitted import preprocessed
from spectral_pca.components.figures.colouring import Colouring, colouring
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context, MethodContext
from spectral_pca.components.framework.notices import progress
from spectral_pca.components.framework.variables import kind_and_which, variable
from spectral_pca.components.framework.view import View, text
from spectral_pca.components.workspace import pca_params

REPLICATES = text("replicates")


class PcaContext(MethodContext):
    @cached_property
    def unflipped(self) -> PcaModel:
        """The fitted model with its default signs, which are those that the command line gives."""
        fitting = partial(fit, self.context.spectra, self.context.recipe, cached=self.context.cached, progress=progress)
        return self.context.cached(("fit", self.context.recipe), fitting)

    @cached_property
    def fit(self) -> PcaModel:
        """All the fitted components, with any signs that the user has flipped."""
        return self.unflipped.flipped(self.view[pca_params.FLIPS])

    @cached_property
    def suggestion(self) -> Suggestion:
        suggesting = partial(suggest_components, self.unflipped, self.context.spectra, self.context.cached)
        return self.context.cached(("suggested components", self.context.recipe), suggesting)

    @property
    def default_k(self) -> int:
        return default_components(self.suggestion, self.unflipped)

    @cached_property
    def k(self) -> int:
        """The number of components that are kept: the user's choice, or else the default."""
        return min(self.view[pca_params.COMPONENTS] or self.default_k, self.unflipped.components)

    @cached_property
    def model(self) -> PcaModel:
        """The k components that are kept."""
        return self.fit.first(self.k)

    @cached_property
    def samples(self) -> Samples:
        """Every sample with its scores, including those that are excluded, held out or unknown."""
        context = self.context
        unknowns = context.unknowns.spectra if context.unknowns else None
        return project_samples(
            self.fit, context.spectra, preprocessed(context.spectra, context.recipe, context.cached), unknowns
        )

    @property
    def plotted_spectra(self) -> Spectra:
        """What the spectra plot shows: all samples, preprocessed unless the view asks for the raw spectra."""
        return self.samples.measured if self.view[params.RAW] else self.samples.preprocessed

    @cached_property
    def distances(self) -> Distances:
        """T² and Q of all the samples."""
        key = ("distances", self.context.recipe, self.k, self.context.unknowns and self.context.unknowns.id)
        return self.context.cached(key, lambda: self.samples.distances(np.arange(len(self.samples)), self.k))

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The two or three components on the score plot, counted from 0, or one if the model has no more."""
        wanted = self.view[pca_params.AXES][:3]
        available = [component for component in wanted if component < self.fit.components]
        return tuple(dict.fromkeys([*available, *range(self.fit.components)]))[: max(len(wanted), 2)]

    @cached_property
    def shown_components(self) -> tuple[int, ...]:
        """The components whose loadings are shown: those on the score plot, and any that the user has added."""
        added = (component for component in self.view[pca_params.ADDED_LOADINGS] if component < self.fit.components)
        return tuple(sorted({*self.axes, *added}))

    @cached_property
    def colouring(self) -> Colouring:
        """Each sample's colour."""
        return self.colouring_by(self.colour_name)

    def colouring_by(self, name: str) -> Colouring:
        """The colours that a variable gives. A column's don't depend on the fit, so they are cached across refits."""
        context, chosen = self.context, self.view[params.CLASS_COLOURS]
        if kind_and_which(name)[0]:
            return colouring(self.samples, variable(context, name)).recoloured(chosen)
        left_out = self.view.text(params.EXCLUDED), self.view.text(params.HELD_OUT)
        key = "colouring", context.unknowns and context.unknowns.id, left_out, name
        return context.cached(key, lambda: colouring(self.samples, variable(context, name))).recoloured(chosen)

    @cached_property
    def colour_name(self) -> str:
        """The name of the variable that colours the samples, or `NO_COLOUR`."""
        name = self.view[params.COLOUR]
        if kind_and_which(name)[0] and variable(self.context, name):
            return name
        return self.context.colour_column or params.NO_COLOUR

    @property
    def notes(self) -> list[str]:
        """The notes on everything that was decided or changed between reading the files and computing the scores."""
        preprocessor, unknowns = self.unflipped.preprocessor, self.context.unknowns
        on_unknowns = [*unknowns.notes, *preprocessor.notes_on(unknowns.spectra)] if unknowns else []
        return [*self.context.dataset.notes, *preprocessor.notes, *on_unknowns]

    def view_with_signs_of(self, earlier: PcaModel) -> View:
        """This view, with signs flipped so that each plotted component points as it did in an earlier model."""
        plotted = {*range(self.k), *self.shown_components}
        flips = [component for component in self.unflipped.opposed_to(earlier) if component in plotted]
        return self.view.having(pca_params.FLIPS, tuple(flips))

    @property
    def result(self) -> PcaResult:
        """The whole analysis, as Diagnose, the report and the exported files read it."""
        dataset, unknowns = self.context.dataset, self.context.unknowns
        return PcaResult(
            dataset.name,
            dataset.spectra,
            unknowns.spectra if unknowns else None,
            self.samples,
            self.k,
            self.view[pca_params.FLIPS],
            (*(["These spectra are simulated."] if dataset.simulated else []), *self.notes),
            self.context.cached,
            replicates_asked(self.context),
            self.shown_components,
        )


def replicates_asked(context: Context) -> str | None:
    """The column that the link names as marking replicates, or None if this data set has no such column."""
    column = context.view[REPLICATES]
    return column if column == NO_REPLICATES or column in context.spectra.metadata else None
