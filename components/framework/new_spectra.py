"""Unknowns and references. A link lists their data sets' ids, and each file goes onto the model's axis by itself."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.editing.replay import AXIS_EDITS, Edit, with_axis_edits
from spectral_pca.analysis.io.combining.part import Loaded, Part, Remarks
from spectral_pca.analysis.io.combining.separately import align_separately
from spectral_pca.analysis.preprocessing.axis_alignment import AxisAlignment
from spectral_pca.components.framework.notices import notify
from spectral_pca.service import cache
from spectral_pca.service.access import DataSet, visitor
from spectral_pca.service.access.records import summary_of

MOST_SETS = 50  # with as many references, a view still names no more ids than a kept link may
_MOST_REASONS_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Models:
    """What new spectra are compared with: the training sets, and what each one's model needs of a spectrum.

    `id` is that of the data set or library. `edits` are those of the data set, whose axis new spectra have to follow.
    """

    id: str
    training: Sequence[Spectra]
    intakes: Sequence[AxisAlignment]
    edits: Sequence[Edit] = ()


def ids_in(text: str) -> list[str]:
    ids = list(dict.fromkeys(filter(None, text.split(","))))
    if len(ids) > MOST_SETS:
        raise UserError(f"At most {MOST_SETS} uploads can be compared at once. Upload their files together.")
    return ids


def with_id(text: str, id_: str) -> str:
    """Adds a data set to a list. It replaces another version of itself, so that no spectrum is listed twice."""
    current = visitor().current_id(id_)
    ids = [id_ if current and visitor().current_id(each) == current else each for each in ids_in(text)]
    return ",".join(ids_in(",".join([*ids, id_])))


def new_spectra(text: str, models: Models) -> DataSet:
    """The listed data sets as one. Spectra that lack what a model needs are named in `refused`, and in the notes.

    Its id serves as a key for the cache. If no spectrum would be left, all stay, and the model gives its reason.
    """
    sets = [visitor().open(id_) for id_ in ids_in(text)]
    if not sets:
        raise UserError(f"This link is damaged: “{text[:40]}” names no data set.")
    if [each.id for each in sets] == [models.id]:
        return sets[0]
    edits = tuple(edit for edit in models.edits if isinstance(edit, AXIS_EDITS))
    mixed = [each.id for each in sets if visitor().lineage(each.id).is_mixed]
    # An owner also gets the spectra of left-out files, so an owner's result must never come from the cache for others.
    key = f"{text} {models.id} {[visitor().sees_files(id_) for id_ in mixed]}"
    joined = cache.cached(("new spectra", key, edits), lambda: _combined(sets, models, edits))
    needs = tuple(zlib.crc32(alignment.needed.tobytes()) for alignment in models.intakes)
    spectra, short = cache.cached(
        ("usable spectra", key, edits, needs), lambda: _usable(joined.spectra, models.intakes)
    )
    refused = (*joined.refused, *short)
    is_as_stored = len(sets) == 1 and not (short or edits or mixed)
    return replace(
        sets[0],
        id=sets[0].id if is_as_stored else f"{key} {zlib.crc32(repr((edits, short)).encode())}",
        name=listed(dict.fromkeys(each.name for each in sets), 2),
        spectra=spectra,
        notes=(*(f"Left out: {reason}" for reason in refused), *joined.notes),
        summary=summary_of(spectra),
        simulated=all(each.simulated for each in sets),
        refused=refused,
    )


def tell_of_new(noun: str, after: DataSet | None, before: DataSet | None) -> None:
    """Tells the user how many unknowns or references were added, and which were left out.

    An addition of which nothing can be used is refused, so that the wrong file doesn't stay among them.
    """
    if after is None:
        return
    refused = [reason for reason in after.refused if not before or reason not in before.refused]
    if before and refused and len(after.spectra) == len(before.spectra):
        raise UserError(f"Nothing was added. {refused[0]}")
    if before and (added := len(after.spectra) - len(before.spectra)) > 0:
        notify(f"Added {count(added, noun)}. There are now {len(after.spectra):,}.")
    notify(*(f"Left out: {reason}" for reason in refused[:_MOST_REASONS_SHOWN]))
    if len(refused) > _MOST_REASONS_SHOWN:
        notify(f"{len(refused) - _MOST_REASONS_SHOWN:,} more were left out. The notes name them.")


def each_row_by_itself(dataset: DataSet, models: Models) -> Spectra:
    """The rows of an open data set as new spectra, without the interpolation that brought its files together."""

    def compute() -> Spectra:
        found = visitor().beside_models(dataset.id, models.training, ())
        return found.loaded.spectra.take(found.places) if found and found.places.min() >= 0 else dataset.spectra

    return cache.cached(("rows by themselves", dataset.id, models.id), compute)


def _combined(sets: list[DataSet], models: Models, edits: Sequence[Edit]) -> Loaded:
    each = [_aligned(dataset, models, edits) for dataset in sets]
    if len(each) == 1:
        return each[0]
    parts = [
        Part(dataset.name, loaded.spectra, len(loaded.spectra), is_added=dataset is not sets[0])
        for dataset, loaded in zip(sets, each, strict=True)
    ]
    remarks = Remarks(refused=[reason for loaded in each for reason in loaded.refused])
    remarks.note("", *(note for loaded in each for note in loaded.notes))
    return align_separately(parts, models.training, visitor().instance.settings.limits, remarks)


def _aligned(dataset: DataSet, models: Models, edits: Sequence[Edit]) -> Loaded:
    if found := visitor().beside_models(dataset.id, models.training, edits):
        return found.loaded
    spectra = with_axis_edits(dataset.spectra, edits)
    is_converted = not np.array_equal(spectra.x, dataset.spectra.x)
    notes = [f"{dataset.name}: Converted the axis to {spectra.x_quantity.unit}, like the data set's."] * is_converted
    return Loaded(spectra, (*dataset.notes, *notes), dataset.refused, dataset.summary)


def _usable(spectra: Spectra, intakes: Sequence[AxisAlignment]) -> tuple[Spectra, tuple[str, ...]]:
    reasons: dict[int, str] = {}
    try:
        for alignment in {(each.axis.tobytes(), each.needed.tobytes()): each for each in intakes}.values():
            reasons = alignment.shortfalls(spectra) | reasons
    except UserError:
        return spectra, ()
    if len(reasons) in (0, len(spectra)):
        return spectra, ()
    kept = np.setdiff1d(np.arange(len(spectra)), list(reasons))
    return spectra.take(kept), tuple(reasons[row] for row in sorted(reasons))
