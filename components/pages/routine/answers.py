"""The answer for one spectrum: a library's verdict, a pass or a fail, or a calibration's value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.verdict.classify import classify
from spectral_pca.analysis.classification.verdict.explanation import explain
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import FILE, Spectra
from spectral_pca.analysis.core.wording import listed
from spectral_pca.components.figures.base import Figure
from spectral_pca.components.figures.colouring import looks_like
from spectral_pca.components.figures.numerals import significant_figures
from spectral_pca.components.figures.spectrum_fits import explanation_figure
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import MethodContext
from spectral_pca.components.framework.new_spectra import Models, ids_in, new_spectra
from spectral_pca.components.framework.view import text
from spectral_pca.components.workspace.named_spectra import first_selected_index
from spectral_pca.components.workspace.prediction_context import PredictionContext
from spectral_pca.components.workspace.recipe_words import recipe_in_words
from spectral_pca.components.workspace.saved_models import (
    CALIBRATIONS,
    LIBRARIES,
    SavedModels,
    open_library,
)
from spectral_pca.service.access import DataSet, visitor

EXPECTED = text("expected")
"""The class that the spectrum should be."""
ANSWER_PARAMS = (params.LIBRARY, params.CALIBRATION, params.UNKNOWNS, params.SELECTED, params.LEVEL, EXPECTED)


@dataclass(frozen=True)
class Answer:
    """`headline` is the answer to the `question`, `reason` gives its grounds, and `caution` is set if it is in doubt.

    `facts` are for the record, beside those that every record has.
    """

    question: str
    headline: str
    tone: Literal["good", "bad", "doubtful", "plain"]
    reason: str
    caution: str
    facts: Sequence[tuple[str, str]]
    notes: Sequence[str]
    figure: Figure


class RoutineContext(MethodContext):
    @property
    def models(self) -> SavedModels | None:
        """The kind of the model that the link opens."""
        return next((each for each in (LIBRARIES, CALIBRATIONS) if self.view[each.entry]), None)

    @cached_property
    def library(self) -> Library:
        return open_library(self.view[params.LIBRARY])

    @property
    def model_name(self) -> str:
        return (self.library if self.models is LIBRARIES else PredictionContext.of(self.context).calibration).name

    @cached_property
    def batch(self) -> DataSet:
        """All the spectra of the upload. The record is of one of them."""
        if self.models is CALIBRATIONS:
            return new_spectra(self.view[params.UNKNOWNS], PredictionContext.of(self.context).models)
        classes = self.library.classes
        training, alignments = [c.training.spectra for c in classes], [c.pca.preprocessor.alignment for c in classes]
        return new_spectra(self.view[params.UNKNOWNS], Models(self.view[params.LIBRARY], training, alignments))

    @property
    def index(self) -> int:
        return first_selected_index(self.view, np.arange(len(self.batch.spectra)))

    @property
    def spectrum(self) -> Spectra:
        return self.batch.spectra.take(np.array([self.index]))

    @property
    def file_name(self) -> str:
        """Only whoever uploaded a table of spectra is told its file's name. Others get the data set's."""
        if FILE in self.spectrum.metadata and (name := self.spectrum.metadata[FILE][0]):
            return str(name)
        ids = ids_in(self.view[params.UNKNOWNS])
        own = [id_ for id_ in ids if self.spectrum.names[0] in visitor().open(id_).spectra.names]
        files = [file.name for id_ in own or ids for file in visitor().originals(id_)]
        return listed(files) if files else self.batch.name

    @cached_property
    def answer(self) -> Answer:
        return self._verdict() if self.models is LIBRARIES else self._prediction()

    def _verdict(self) -> Answer:
        library, expected, level = self.library, self.view[EXPECTED], self.view[params.LEVEL]
        if expected and expected not in library.names:
            raise UserError(f"The library “{library.name}” has no class “{expected[:60]}”.")
        verdicts = classify(library, self.spectrum, level / 100)
        accepting = verdicts.accepted_by(0)
        found = explain(library, self.spectrum, verdicts, 0, expected or None)
        index = library.index(found.class_name)
        colour = looks_like(library.names, {}, self.view[params.CLASS_COLOURS])[index].colour
        facts = [
            ("Should be", expected),
            ("Accepted by", ", ".join(accepting) or "No class"),
            ("Nearest class", verdicts.classes[verdicts.nearest[0]]),
            ("Method", "SIMCA" if library.discriminant is None else "SIMCA and discriminant analysis"),
            ("Confidence", f"{level} %: a class accepts this share of its true members"),
        ]
        figure = explanation_figure(found, library.classes[index].pca.preprocessor, colour)
        question = f"Is it {expected}?" if expected else "What is it?"
        headline, tone, caution = _outcome(accepting, expected)
        return Answer(question, headline, tone, found.sentence, caution, facts, verdicts.notes, figure)

    def _prediction(self) -> Answer:
        """Outside the calibration the interval doesn't hold, so the headline has none."""
        predicting = PredictionContext.of(self.context)
        calibration = predicting.calibration
        found, limits = calibration.predict(self.spectrum), calibration.limits
        low, high = calibration.rounded(found.low[0]), calibration.with_unit(found.high[0])
        warning = found.warnings[0] and f"{found.warnings[0]}. Don't trust this value."
        caution = " ".join(filter(None, [warning, *calibration.cautions]))
        reason = f"The 95 % interval is {low} to {high}. The spectrum is like those of the calibration set."
        facts = [
            ("Method", calibration.summary),
            ("Recipe", recipe_in_words(calibration.preprocessor.recipe)),
            ("T²", f"{significant_figures(found.t2[0])}, where the limit is {significant_figures(limits.t2)}"),
            ("Q", f"{significant_figures(found.q[0])}, where the limit is {significant_figures(limits.q)}"),
            ("Confidence", "95 %: the interval holds the true value for 19 samples in 20"),
        ]
        return Answer(
            calibration.response,
            calibration.with_unit(found.value[0]) if warning else found.in_words(0),
            "doubtful" if caution else "plain",
            f"The usual interval of ± {calibration.with_unit(calibration.half_width)} may not hold."
            if warning
            else reason,
            caution,
            facts,
            found.notes,
            predicting.fit_figure(self.index),
        )


def _outcome(accepting: Sequence[str], expected: str) -> tuple[str, Literal["good", "bad", "doubtful"], str]:
    """The headline, its tone and any caution, given the classes that accept the spectrum."""
    others = listed(name for name in accepting if name != expected)
    if not accepting:
        return ("Fail" if expected else "No match"), "bad", "No class of the library accepts it."
    if expected and expected not in accepting:
        return "Fail", "bad", f"It is accepted as {others} instead."
    if len(accepting) == 1:
        return ("Pass" if expected else accepting[0]), "good", ""
    if expected:
        return "Pass", "doubtful", f"It is also accepted as {others}, so this test doesn't rule that out."
    return " or ".join(accepting), "doubtful", "Several classes accept it, and the library can't tell which is right."
