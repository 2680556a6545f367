"""`spectral-pca pca`: the decomposition, its distances and outliers, and new samples on it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from analysis.arrays import Indices
from analysis.commands.answer import Answer, table
from analysis.commands.inputs import RecipeOptions, inputs, name_of, new_spectra
from analysis.limits import Limits
from analysis.memo import Remember
from analysis.pca import fit
from analysis.rank import default_components
from analysis.samples import Role, place
from analysis.study import Study
from analysis.treatment import treated
from analysis.wording import count, percent


def study_of(
    paths: Sequence[Path], options: RecipeOptions, components: int | None, project: Sequence[Path], limits: Limits
) -> Study:
    loaded, saved = inputs(paths, options, limits)
    unknowns = new_spectra(project, [loaded.spectra], limits) if project else None
    spectra, remember = loaded.spectra, _remembering()
    wanted = saved.components if components is None else components
    model = fit(spectra, saved.recipe, 1 if wanted is None else wanted, remember).flipped(saved.flips)
    notes, new = [*loaded.notes, *model.treatment.notes], unknowns.spectra if unknowns else None
    samples = place(model, spectra, treated(spectra, saved.recipe, remember), new)
    if unknowns:
        notes += [*unknowns.notes, *model.treatment.notes_on(unknowns.spectra)]
    k = wanted or default_components(model)
    return Study(name_of(paths), spectra, new, samples, k, saved.flips, tuple(notes))


def answer(study: Study, *notes: str) -> Answer:
    return Answer(lambda: _entries(study), lambda: _lines(study), [*study.notes, *study.flags.notes, *notes])


def _remembering() -> Remember:
    """So that the steps run once, for the fit and for the samples that it leaves out."""
    kept: dict[Hashable, Any] = {}

    def remember(key: Hashable, compute: Callable[[], Any], /) -> Any:
        return kept[key] if key in kept else kept.setdefault(key, compute())

    return remember


def _entries(study: Study) -> dict[str, Any]:
    model, apart = study.model, study.distances
    return {
        **_placed(study, model.rows),
        "x": model.x,
        "mean": model.treatment.mean,
        "n_components": study.k,
        "suggested_components": study.suggestion.components,
        "eigenvalues": model.eigenvalues,
        "explained": model.explained,
        "loadings": model.loadings,
        "t2_limit": apart.t2_limit,
        "q_limit": apart.q_limit,
        "outliers": study.flags.outliers,
        "extremes": study.flags.extremes,
        "projected": _placed(study, study.samples.rows(Role.HELD_OUT, Role.UNKNOWN)),
    }


def _placed(study: Study, rows: Indices) -> dict[str, Any]:
    return {
        "samples": [study.given_names[row] for row in rows],
        "scores": study.samples.scores[rows, : study.k],
        "t2": study.distances.t2[rows],
        "q": study.distances.q[rows],
    }


def _lines(study: Study) -> Iterator[str]:
    model, apart, suggestion = study.model, study.distances, study.suggestion
    yield f"{count(len(model.rows), 'spectrum')} at {count(len(model.x), 'point')}, {count(study.k, 'component')} kept."
    yield f"Suggested: {suggestion.components}. {suggestion.reason}"
    shown = min(max(study.k, suggestion.components) + 2, len(model.eigenvalues))
    deviations, shares, cumulative = np.sqrt(model.eigenvalues), model.explained, np.cumsum(model.explained)
    variances = (
        [f"PC{a + 1}", f"{deviations[a]:.5g}", percent(shares[a]), percent(cumulative[a])] for a in range(shown)
    )
    yield from table(["", "Standard deviation", "Proportion", "Cumulative"], variances, shown)
    yield ""
    beyond = int(apart.beyond[model.rows].sum())
    yield f"Limits at 95 %: T² {apart.t2_limit:.4g}, Q {apart.q_limit:.4g}. Beyond one: {count(beyond, 'spectrum')}."
    if study.flags.judged:
        yield f"Outliers: {len(study.flags.outliers) or 'none'}."
    if len(new := study.samples.rows(Role.HELD_OUT, Role.UNKNOWN)):
        verdicts = study.limits_passed
        rows = ([study.given_names[i], verdicts[i], f"{apart.t2[i]:.4g}", f"{apart.q[i]:.4g}"] for i in new)
        yield from table(["Projected", "Beyond", "T²", "Q"], rows, len(new), words=2)
