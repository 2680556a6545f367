"""Recognises, by its heading, a column along which a series was measured: a time, a pH or a temperature."""

import re

import numpy as np

from spectral_pca.analysis.core.spectra import Spectra, is_numeric

_FEWEST_STEPS = 3  # two values are two conditions, and not a series
_TIME_UNITS = "ms|s|secs?|seconds|mins?|minutes|h|hrs?|hours|days?"
_HEADINGS = {
    "time": re.compile(rf"(?i:\b(time|elapsed|seconds|minutes|hours|days?)\b)|^[tT] ({_TIME_UNITS})$|^t$"),
    "pH": re.compile(r"(?i:\bph\b)"),
    "temperature": re.compile(r"(?i:\btemp(erature)?\b)|^T (deg ?)?[CKF]$|^deg ?[CF]$"),
}
_SETTINGS = re.compile(r"(?i:\b(integration|exposure|dwell|detector|ccd)\b)")  # of the instrument, not of the sample


def series_columns(spectra: Spectra) -> dict[str, str]:
    """For each of 'time', 'pH' and 'temperature' that varies among the samples, the first column that holds it."""
    found: dict[str, str] = {}
    for name, column in spectra.metadata.items():
        for quantity in quantities_named(name):
            if is_numeric(column) and len(np.unique(column[~np.isnan(column)])) >= _FEWEST_STEPS:
                found.setdefault(quantity, name)
    return found


def quantities_named(heading: str) -> list[str]:
    """Which of 'time', 'pH' and 'temperature' a column's heading names."""
    words = " ".join(re.findall("[A-Za-z]+", re.sub("(?<=[a-z]{2})(?=[A-Z])", " ", heading)))
    return [] if _SETTINGS.search(words) else [quantity for quantity, each in _HEADINGS.items() if each.search(words)]
