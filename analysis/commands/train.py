"""`spectral-pca train`: class models into a library file, with what cross-validation says of them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from analysis.classes.figures import Figures, Scorecard, figures
from analysis.classes.file import library_from_bytes, library_to_bytes
from analysis.classes.library import Library, Progress
from analysis.classes.training import from_column
from analysis.commands.answer import Answer, table
from analysis.commands.inputs import RecipeOptions, inputs, name_of
from analysis.disk import check_spared, file_at, write
from analysis.limits import Limits
from analysis.wording import count, listed


def answer(
    paths: Sequence[Path],
    options: RecipeOptions,
    class_column: str,
    replicate_column: str | None,
    path: Path,
    progress: Progress,
    limits: Limits,
) -> Answer:
    """The file changes only when all has gone well."""
    check_spared([path], [*paths, *filter(None, [options.file])])
    before = _opened(path, limits)
    loaded, saved = inputs(paths, options, limits)
    source = listed(map(str, paths), 3)
    classes, notes = from_column(loaded.spectra, class_column, saved.recipe, replicate_column, source)
    library = before.trained(classes, progress, limits)
    found = figures(library)
    write({path: library_to_bytes(library)})

    trained = [each.name for each in classes]
    if replaced := [name for name in trained if name in before.names]:
        notes.append(f"The library's earlier model of {listed(replaced)} was replaced.")
    if saved.components:
        notes.append("Each class chooses its own number of factors, so the recipe's number of components isn't used.")
    return Answer(
        lambda: _entries(library, found),
        lambda: _lines(library, found, trained, path),
        [*loaded.notes, *notes, *library.notes, *found.overlaps, *found.cautions],
    )


def _opened(path: Path, limits: Limits) -> Library:
    """A file that is there and is no library is refused, and never written over."""
    if path.exists() and (file := file_at(path, limits)).content:
        return library_from_bytes(file.content, file.name, limits)
    return Library(name_of([path]))


def _entries(library: Library, found: Figures) -> dict[str, Any]:
    classes = [
        {"name": model.name, "factors": model.factors, "spectra": len(model.pca.rows), "set_aside": model.set_aside}
        | _counts(found.per_class, model.name)
        for model in library.classes
    ]
    pooled = found.pooled and _counts(found.pooled)
    return {"classes": classes, "level": found.level, "all": _counts(found.per_class), "pooled": pooled}


def _counts(card: Scorecard, name: str | None = None) -> dict[str, Any]:
    shares = {"own_accepted": card.own, "others_accepted": card.others, "nearest_right": card.nearest_right}
    return {key: asdict(share(name)) for key, share in shares.items()}


def _lines(library: Library, found: Figures, trained: list[str], path: Path) -> Iterator[str]:
    yield f"Saved {path}, which holds {count(len(library.classes), 'class', 'classes')}."
    yield from (library.model(name).summary for name in trained)
    yield ""
    yield found.summary
    card = found.per_class
    rows = ([name, str(card.own(name)), str(card.others(name)), str(card.nearest_right(name))] for name in card.classes)
    if len(card.classes) > 1:
        yield from table(["Class", "Own accepted", "Others accepted", "Nearest right"], rows, len(card.classes))
