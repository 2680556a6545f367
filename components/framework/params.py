"""The entries of the query that describe the open data. Users' saved links depend on these names and formats."""

import re
from urllib.parse import parse_qsl, urlencode

from spectral_pca.analysis.core.bands import format_bands, parse_bands
from spectral_pca.analysis.core.wavelength_selection import WavelengthSelection
from spectral_pca.analysis.preprocessing.recipe import MOST_STEPS, SCALES
from spectral_pca.analysis.preprocessing.steps import parse_step
from spectral_pca.analysis.preprocessing.steps.step import Step
from spectral_pca.components.framework.rows import rows_param
from spectral_pca.components.framework.view import Param, View, choice, flag, text, whole_number


def _steps(text: str) -> tuple[Step, ...]:
    return tuple(parse_step(step) for step in text.split("~") if step)


def _class_colours(text: str) -> dict[str, str]:
    colours = dict(parse_qsl(text))
    if not all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for colour in colours.values()):
        raise ValueError(text)
    return colours


DATA = text("data")
UNKNOWNS = text("unknowns")
REFERENCES = text("references")
LIBRARY = text("library")
CALIBRATION = text("calibration")  # a saved one
LEVELS = (95, 90, 99, 99.9)
LEVEL = choice("level", LEVELS)  # of a library's verdicts, in per cent
STORED_LINK = text("link")  # the token of a short link, whose full query is in the store
REOPEN = flag("reopen")  # asks for the data set's current version, with the view in which it was left

STEPS = Param("steps", _steps, lambda steps: "~".join(map(str, steps)))
WAVELENGTHS = Param("wavelengths", WavelengthSelection.parse, lambda wavelengths: str(wavelengths).replace(", ", ","))
SCALE = choice("scale", SCALES)
EXCLUDED = rows_param("excluded")
HELD_OUT = rows_param("held-out")

COLOUR = text("colour")  # the name of a variable, as in variables.py
BANDS = Param("bands", parse_bands, format_bands)  # marked in every plot along the spectra's axis
LABELS = flag("labels")  # writes each sample's name beside its point
RAW = flag("raw")  # plots the spectra without preprocessing
SELECTED = rows_param("selected")
REFERENCE_ROWS = rows_param("reference-rows")  # the samples that serve as the references of a mixture analysis
# An earlier recipe, whose score plot is shown for comparison:
PINNED = Param("pinned", lambda text: View.parse(text) if text else None, lambda view: view.link if view else "")
EDITING = whole_number("editing", 1, MOST_STEPS)  # the preprocessing step whose form is open
DISMISSED = Param("dismissed", lambda text: tuple(text.splitlines()), "\n".join)  # hints that the user has closed
FROZEN = flag("frozen")  # shows a class's pool without later contributions, as a hand-in does

CLASS_COLOURS = Param("colours", _class_colours, urlencode)  # by the name of the class
TITLES = Param("titles", lambda text: dict(parse_qsl(text)), urlencode)  # of axes, by the title that each replaces

STYLE = (CLASS_COLOURS, TITLES)
"""Any plot may depend on these, so every part follows them without saying so."""
RECIPE = (STEPS, WAVELENGTHS, SCALE, EXCLUDED, HELD_OUT)
ROWS = (SELECTED, EXCLUDED, HELD_OUT, REFERENCE_ROWS)  # the entries that name samples by their rows

NO_COLOUR = "-"
