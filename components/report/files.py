"""The files of the Export menu, which `spectral-pca pca --out` writes too."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from spectral_pca.analysis.core.names import unused_name
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.io.corrections.instructions import SavedCorrections
from spectral_pca.analysis.io.disk import has_content, refuse_to_overwrite_inputs, write
from spectral_pca.analysis.io.export.aligned import aligned_csv
from spectral_pca.analysis.io.export.tables import csv_bytes, workbook_bytes
from spectral_pca.analysis.pca.results import tables
from spectral_pca.analysis.pca.results.result import PcaResult
from spectral_pca.analysis.preprocessing.recipe_file import RecipeFile, command_line
from spectral_pca.components.report.document import report
from spectral_pca.components.report.notebook import ALIGNED, NOTEBOOK, UNKNOWNS, Chapter, is_unedited, notebook_files
from spectral_pca.components.report.plots import PlotOptions

RECIPE, COMMAND = "recipe.json", "command.txt"


def _preprocessed_csv(result: PcaResult, looks: PlotOptions) -> bytes:
    """Every sample after the steps, at the model's wavelengths, before centring and scaling.

    Unless all the samples are training spectra, a column gives each one's role.
    """
    samples, spectra = result.samples, result.samples.preprocessed
    metadata = dict(spectra.metadata)
    if len(samples) > len(result.model.rows):
        metadata[unused_name("Role", metadata)] = np.array([str(role) for role in samples.roles], dtype=object)
    values = spectra.values[:, result.model.preprocessor.fitted]
    return aligned_csv(replace(spectra, x=result.model.x, values=values, metadata=metadata))


RESULTS: dict[str, Callable[[PcaResult, PlotOptions], bytes]] = {
    "report.html": report,
    "results.xlsx": lambda result, _: workbook_bytes(tables.results_sheets(result)),
    "scores.csv": lambda result, _: csv_bytes(
        *tables.scores_table(result.samples, result.k, result.model_with_plotted.components)
    ),
    "loadings.csv": lambda result, _: csv_bytes(*tables.loadings_table(result.model_with_plotted)),
    "variance.csv": lambda result, _: csv_bytes(*tables.variance_table(result.model)),
    "preprocessed.csv": _preprocessed_csv,
}


def every_file(
    result: PcaResult,
    looks: PlotOptions,
    corrections: SavedCorrections,
    made: Mapping[str, bytes],
    chapters: Sequence[Chapter] = (),
) -> dict[str, bytes]:
    """The results, and all that is needed to repeat them: the recipe, the spectra, the command and the notebook.

    Files that are already `made` are added, or take the place of those with the same name.
    """
    unknowns = [UNKNOWNS] if result.unknowns else []
    recipe = RecipeFile(result.recipe, result.k, result.flips, corrections=corrections).made_for(result.spectra)
    return {
        **{name: make(result, looks) for name, make in RESULTS.items() if name not in made},
        **made,
        RECIPE: recipe.to_bytes(),
        COMMAND: f"{command_line([ALIGNED], RECIPE, unknowns, result.replicate_column)}\n".encode(),
        **notebook_files(result, looks, chapters),
    }


def save(result: PcaResult, corrections: SavedCorrections, folder: Path, inputs: Sequence[Path]) -> str:
    """Writes every file, or none if that would change one of the inputs. Returns a note on what it wrote."""
    files = every_file(result, PlotOptions.usual(result.spectra), corrections, {})
    files[_free_notebook_name(folder)] = files.pop(NOTEBOOK)
    changed = {folder / name: content for name, content in files.items() if not has_content(folder / name, content)}
    refuse_to_overwrite_inputs(changed, inputs)
    write(changed)
    return f"{folder} now holds {listed(files, len(files))}."


def _free_notebook_name(folder: Path) -> str:
    """People work in notebooks, so one that was edited is kept, and the new one gets a numbered name."""
    names = chain([NOTEBOOK], (f"notebook-{number}.ipynb" for number in count(2)))
    return next(name for name in names if not os.path.lexists(folder / name) or is_unedited(folder / name))


def zipped(files: dict[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        for name, content in files.items():
            members.writestr(name, content)
    return archive.getvalue()
