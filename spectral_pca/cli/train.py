"""`spectral-pca train`: trains class models into a library file, and reports their cross-validation."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.library_file.document import library_from_bytes, library_to_bytes
from spectral_pca.analysis.classification.performance.cross_validated import Performance, library_performance
from spectral_pca.analysis.classification.search import ClassSearch, Results, search_recipes
from spectral_pca.analysis.classification.training.labels import chosen_or_guessed_replicates
from spectral_pca.analysis.classification.training.training_set import from_column
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.threads import one_blas_thread
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.io.disk import file_at, refuse_to_overwrite_inputs, write
from spectral_pca.analysis.preprocessing.shortlist import steps_in_words
from spectral_pca.analysis.validation.metrics import MEASURES, Scorecard
from spectral_pca.cli.answer import Answer, table
from spectral_pca.cli.inputs import RecipeOptions, data_set_name, load_spectra_and_recipe, matching_name, with_recipe
from spectral_pca.cli.options import PATH, Paths, replicate_column_option, with_files_and_json
from spectral_pca.cli.progress import progress_line

_MOST_COLUMNS = 12  # our choice, so that the table fits a wide terminal


@click.command()
@with_files_and_json
@with_recipe
@click.option("--class-column", required=True, metavar="COLUMN", help="The column that names each spectrum's class.")
@replicate_column_option
@click.option(
    "--library", "path", required=True, type=PATH, metavar="FILE", help="The library file to create or to add to."
)
@click.option("--search", is_flag=True, help="Try SNV and derivatives, and use them if they are clearly better.")
def train(
    files: Paths,
    limits: Limits,
    options: RecipeOptions,
    class_column: str,
    replicate_column: str | None,
    path: Path,
    search: bool,
) -> Answer:
    """Train a library of classes, and cross-validate its verdicts. The file changes only if the training succeeds."""
    refuse_to_overwrite_inputs([path], [*files, *filter(None, [options.file])])
    before = _existing_library(path, limits)
    loaded, saved = load_spectra_and_recipe(files, options, limits)
    class_column = matching_name(class_column, loaded.spectra.metadata)
    replicate_column = replicate_column and matching_name(replicate_column, loaded.spectra.metadata)
    column, on_replicates = chosen_or_guessed_replicates(
        loaded.spectra, class_column, replicate_column, "--replicate-column"
    )
    classes, notes = from_column(loaded.spectra, class_column, saved.recipe, column, listed(map(str, files), 3))
    notes += on_replicates
    with progress_line() as progress, one_blas_thread():
        if searched := search_recipes(classes, progress=progress) if search else None:
            classes = [replace(each, recipe=searched.chosen) for each in classes]
        library = before.trained(classes, progress, limits)
    if searched:
        library = replace(library, notes=(searched.summary, *library.notes))
    found = library_performance(library)
    write({path: library_to_bytes(library)})

    trained = [each.name for each in classes]
    if replaced := [name for name in trained if name in before.names]:
        notes.append(f"The library's earlier model of {listed(replaced)} was replaced.")
    if saved.components:
        notes.append("Each class chooses its own number of components, so the recipe's number isn't used.")
    return Answer(
        lambda: _json_entries(library, found) | {"search": searched and _search_entries(searched)},
        lambda: [*(_search_lines(searched) if searched else []), *_summary_lines(library, found, trained, path)],
        [*loaded.notes, *notes, *library.notes, *found.overlaps, *found.cautions],
    )


def _existing_library(path: Path, limits: Limits) -> Library:
    """The library at that path, or an empty one. Any other file there is refused, so that it is not overwritten."""
    if path.exists() and (file := file_at(path, limits)).content:
        return library_from_bytes(file.content, file.name, limits)
    return Library(data_set_name([path]))


def _json_entries(library: Library, found: Performance) -> dict[str, Any]:
    classes = [
        {"name": model.name, "factors": model.components, "spectra": len(model.pca.rows), "set_aside": model.set_aside}
        | _counts(found.card, model.name)
        for model in library.classes
    ]
    simca = library_performance(library, method="simca").card
    pooled = library.pooled and library_performance(library, method="pooled").card
    totals = {"all": _counts(found.card), "simca": _counts(simca), "pooled": pooled and _counts(pooled)}
    confusion = {"all": found.card.confusion, "per_class": simca.confusion, "pooled": pooled and pooled.confusion}
    return {"classes": classes, "level": found.level, **totals, "confusion": confusion}


def _search_entries(search: ClassSearch) -> dict[str, Any]:
    def entries(results: Results) -> dict[str, Any]:
        return {"right": asdict(results.right), **_counts(results.card)}

    ranking = [{"steps": list(map(str, recipe.steps)), **entries(each)} for recipe, each in search.ranking.items()]
    return {"steps": list(map(str, search.chosen.steps)), "expected": entries(search.expected), "ranking": ranking}


def _search_lines(search: ClassSearch) -> list[str]:
    rows = (
        [steps_in_words(recipe), str(each.right), str(each.card.false_acceptance()), "kept" * (recipe == search.chosen)]
        for recipe, each in search.ranking.items()
    )
    return [*table(["Recipe", "Right verdicts", "False acceptance", ""], rows, len(search.ranking))[1:], ""]


def _counts(card: Scorecard, name: str | None = None) -> dict[str, Any]:
    shares = {
        "own_accepted": card.sensitivity,
        "others_accepted": card.false_acceptance,
        "nearest_right": card.nearest_right,
    }
    return {key: asdict(share(name)) for key, share in shares.items()}


def _summary_lines(library: Library, found: Performance, trained: list[str], path: Path) -> Iterator[str]:
    yield f"Saved {path}, which holds {count(len(library.classes), 'class', 'classes')}."
    yield from (library.model(name).summary for name in trained)
    yield ""
    yield found.summary
    if len(library.classes) > 1:
        yield from _tables(found.card)


def _tables(card: Scorecard) -> Iterator[str]:
    names = card.classes
    rows = ([name, *map(str, card.shares(name))] for name in names)
    yield from table(["Class", *MEASURES], rows, len(names))
    if len(names) <= _MOST_COLUMNS:
        counts = ([name, *map(str, row)] for name, row in zip(names, card.confusion.tolist(), strict=True))
        yield from table(["True class, by nearest class", *names], counts, len(names))
