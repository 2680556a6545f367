"""Reads the files of an upload one by one, each as it is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from analysis import quantities
from analysis.combining.part import Remarks
from analysis.errors import UserError
from analysis.limits import MEGABYTE, Limits
from analysis.names import distinct_by_file
from analysis.readers.archive import Refusal, unpacked
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.formats import read_file
from analysis.spectra import Spectra

AS_FOUND = Corrections()
_IN_PERCENT = {
    quantities.TRANSMITTANCE: quantities.PERCENT_TRANSMITTANCE,
    quantities.REFLECTANCE: quantities.PERCENT_REFLECTANCE,
}


@dataclass(frozen=True)
class Reading:
    """The name of each file that was read, with what it holds, and the files that were refused."""

    files: tuple[tuple[str, Found], ...]
    refused: tuple[Refusal, ...]

    @property
    def blocks(self) -> tuple[Spectra, ...]:
        """The spectra as stored, in file order, with names that are distinct across the files."""
        stored = [(path, block) for path, found in self.files for block in found.blocks]
        given = [name for _, block in stored for name in block.names]
        names = iter(distinct_by_file(given, [path for path, block in stored for _ in block.names]))
        return tuple(replace(block, names=tuple(next(names) for _ in block.names)) for _, block in stored)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.remarks().notes

    def remarks(self) -> Remarks:
        remarks = Remarks(refused=[refusal.reason for refusal in self.refused])
        for path, found in self.files:
            remarks.note(path, *found.notes)
        return remarks


class _PastLimitError(UserError):
    """The files together are too much, which is no one file's fault."""


@dataclass(frozen=True)
class _RemainingLimits(Limits):
    """Limits that count what the earlier files of an upload hold."""

    spectra_taken: int = 0
    values_taken: int = 0

    def check_shape(self, source: str, spectra: int, points: int) -> None:
        super().check_shape(source, spectra, points)
        self.check_total(source, spectra, spectra * points)

    def check_total(self, source: str, spectra: int, values: int) -> None:
        for total, limit, what in (
            (self.spectra_taken + spectra, self.spectra, "spectra"),
            (self.values_taken + values, self.values, "values"),
        ):
            if total > limit:
                raise _PastLimitError(
                    f"With {source} the files have {total:,} {what}, and the limit is {limit:,}. Use fewer of them."
                )


def read(files: Sequence[File], limits: Limits, corrections: Corrections = AS_FOUND) -> Reading:
    """A file that can't be read is listed with its reason. Only a limit that the files pass together is raised."""
    if (size := sum(len(file.content) for file in files)) > limits.upload_bytes:
        what = f"{files[0].name} has" if len(files) == 1 else "The files have"
        raise UserError(
            f"{what} {size / MEGABYTE:,.4g} MB, and the limit is {limits.upload_bytes / MEGABYTE:,.4g} MB."
            " Use a smaller part of the data."
        )
    remaining = _RemainingLimits(**asdict(limits))
    taken, refused = [], []
    for file in unpacked(files, limits):
        if isinstance(file, Refusal):
            refused.append(file)
            continue
        try:
            found = _with_quantities(read_file(file, remaining, corrections), corrections)
            for block in found.blocks:
                limits.check_shape(file.name, *block.values.shape)
        except _PastLimitError:
            raise
        except UserError as error:
            refused.append(_refusal(file.name, str(error)))
            continue
        spectra, values = sum(map(len, found.blocks)), sum(block.values.size for block in found.blocks)
        remaining.check_total(file.name, spectra, values)
        remaining = replace(
            remaining, spectra_taken=remaining.spectra_taken + spectra, values_taken=remaining.values_taken + values
        )
        taken.append((file.name, found))
    return Reading(tuple(taken), tuple(refused))


def _refusal(name: str, reason: str) -> Refusal:
    is_named = reason.startswith((f"{name} ", f"{name},")) or ("." in name and name in reason)
    return Refusal(name, reason if is_named else f"{name}: {reason}")


def _with_quantities(found: Found, corrections: Corrections) -> Found:
    blocks = (
        replace(
            block,
            x_quantity=corrections.x_quantity or block.x_quantity,
            y_quantity=corrections.y_quantity or _measured(block),
        )
        for block in found.blocks
    )
    return replace(found, blocks=tuple(blocks))


def _measured(block: Spectra) -> quantities.Quantity:
    """Many files say 'Transmittance' and mean per cent. Noise at a scan's ends can pass 1, but not this often."""
    if block.y_quantity in _IN_PERCENT:
        values = block.values
        present = values.size - np.count_nonzero(np.isnan(values))
        if np.count_nonzero(values > 2) > present / 2 or np.count_nonzero(values > 10) > present / 10:
            return _IN_PERCENT[block.y_quantity]
    return block.y_quantity
