"""Which of the columns beside an axis are samples, and which are only stages or by-products of a measurement."""

import re
from collections import Counter, defaultdict
from itertools import permutations

import numpy as np

from analysis.arrays import Vector
from analysis.readers.labels import CIRCULAR_DICHROISM, plain, x_quantity, y_quantity
from analysis.readers.table.blocks import Block
from analysis.readers.table.headings import Stage, is_by_product, is_general, own_name, spread_of, stage
from analysis.readers.table.settings import lines_above, states_a_second_unit
from analysis.wording import listed

MOST_CHANNELS = 8
_STATISTIC = re.compile(r"mean|average|median|sum|min(?:imum)?|max(?:imum)?", re.IGNORECASE)
_INITIALS = {"D": "Dark", "R": "Reference", "S": "Sample", "P": "Processed"}


def samples_among(block: Block, labels: dict[int, str]) -> tuple[list[int], list[str]]:
    """The columns to read, and a note on the others."""
    if len(labels) < 2:
        return list(labels), []
    if {"S", "P"} <= set(labels.values()) <= _INITIALS.keys():
        labels = {column: _INITIALS[label] for column, label in labels.items()}
    if lone := _only_one_counts(block, labels):
        return lone
    has_deviations = any(spread_of(label) is not None for label in labels.values())
    headings = Counter(map(plain, labels.values()) if has_deviations else ())
    measured = {
        column: label
        for column, label in labels.items()
        if not is_by_product(label) and not _is_deviation(label, headings) and not _is_setting(block, column, label)
    } or labels
    dichroic = [column for column, label in measured.items() if is_general(label) and stage(label) == Stage.DICHROISM]
    kept = dichroic or _most_processed(block, measured)
    others = [f"“{labels[column]}”" for column in sorted(labels.keys() - set(kept))]
    if not others:
        return kept, []
    names = dict.fromkeys(f"“{labels[column]}”" for column in kept)
    verdict = "is not a sample" if len(others) == 1 else "are not samples"
    taken = f"Took {listed(names)} and left out" if len(names) == 1 else "Left out"
    return kept, [f"{taken} {listed(dict.fromkeys(others))}, which {verdict}."]


def _is_deviation(label: str, headings: Counter[str]) -> bool:
    """`headings` counts the plain forms of all the labels."""
    subject = spread_of(label)
    if subject is None:
        return False
    if not subject:
        return headings.total() == 2 or headings[plain(label)] > 1
    return is_general(subject) or any(f"{subject}{middle}" in headings for middle in ("", " mean", " avg", " average"))


def _is_setting(block: Block, column: int, label: str) -> bool:
    """One wavelength throughout, such as the excitation's."""
    return label.endswith((")", "]")) and bool(x_quantity(label)) and not _varies(block.column(column))


def _only_one_counts(block: Block, labels: dict[int, str]) -> tuple[list[int], list[str]] | None:
    """Of a few columns that name no samples, the one that the others merely accompany."""
    columns = list(labels)
    means = [column for column, label in labels.items() if label.lower() in ("mean", "average")]
    if len(means) == 1 and all(_STATISTIC.fullmatch(label) for label in labels.values()):
        return means, [f"Took “{labels[means[0]]}” and left out the other statistics of the same readings."]
    is_unlabelled = not any(labels.values())
    if is_unlabelled and len(columns) <= MOST_CHANNELS and _are_channels(block, columns):
        return columns[:1], [f"Took column {columns[0] + 1}: those after it are other channels of the instrument."]
    if len(columns) > 4 or any(len(label) > 1 and own_name(label) for label in labels.values()):
        return None
    if all(len(label) < 2 for label in labels.values()) and _last_is_ratio(block, columns):
        return columns[-1:], ["Took the last column: it is the ratio of the sample and reference before it."]
    varying = [column for column in columns if _varies(block.column(column))]
    if is_unlabelled and len(varying) == 1:
        return varying, [f"Took column {varying[0] + 1}: the others hold one value throughout."]
    if len(columns) == 2 and _is_rescaled(*(block.column(column) for column in columns)):
        return columns[:1], ["Left out the last column: it is the one before, relative to its highest peak."]
    if len(columns) == 2 and _is_counting_error(*(block.column(column) for column in columns)):
        return columns[:1], ["Left out the last column: it is the square root of the counts before it, their error."]
    return None


def _are_channels(block: Block, columns: list[int]) -> bool:
    """Whether settings give the second column its own unit, or it is the detector's voltage beside an ellipticity."""
    if states_a_second_unit(block):
        return True
    volts = block.column(columns[1])
    return any(y_quantity(line) == CIRCULAR_DICHROISM for line in lines_above(block)) and bool(
        ((volts > 100) & (volts < 1500)).all()
    )


def _is_rescaled(heights: Vector, relative: Vector) -> bool:
    top = relative.max()
    return top in (100, 999, 1000) and bool(np.allclose(top * heights / heights.max(), relative, atol=top / 500))


def _is_counting_error(counts: Vector, errors: Vector) -> bool:
    return counts.max() > 100 and bool(np.allclose(errors, np.sqrt(counts), rtol=0.01, atol=0.5))


def _most_processed(block: Block, labels: dict[int, str]) -> list[int]:
    """Of the columns that share a sample's name, or have none, those of the last stage that varies."""
    by_sample: dict[str, list[int]] = defaultdict(list)
    for column, label in labels.items():
        by_sample["" if is_general(label) else own_name(label) or str(column)].append(column)
    kept = []
    for columns in by_sample.values():
        stages = {column: stage(labels[column]) for column in columns} if len(columns) > 1 else {}
        if len(set(stages.values())) > 1:
            last = max((stages[column] for column in columns if _varies(block.column(column))), default=Stage.RAW)
            columns = [column for column in columns if stages[column] == last] or columns
        kept += columns
    return sorted(kept)


def _varies(values: Vector) -> bool:
    present = values[np.isfinite(values)]
    return bool(len(present) and (present != present[0]).any())


def _last_is_ratio(block: Block, columns: list[int]) -> bool:
    """Whether the last column is (sample − dark) / (reference − dark), perhaps in per cent or with no dark."""
    if len(columns) not in (3, 4) or len(block.rows) < 20:
        return False
    *readings, last = (block.column(column) for column in columns)
    for sample, reference, *dark in permutations(readings):
        ratio = (sample - sum(dark)) / (reference - sum(dark))
        if any((np.abs(scale * ratio - last) < 0.005 * np.abs(last)).mean() > 0.8 for scale in (1, 100)):
            return _varies(last) and np.nanstd(last) > 0.02 * abs(np.nanmean(last))
    return False
