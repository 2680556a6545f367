"""Writes and reads a calibration file. docs/reference/calibration-file.md defines the format.

Every later release must read it, so each key is written out here, where renaming in the code can't change it. A reader
ignores entries that it doesn't know, so an optional entry needs no new version. Any other change needs one, and
tests/analysis/regression/version-1.calibration must still open.
"""

import numpy as np

from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.model_file.archive import FileKind, pack
from spectral_pca.analysis.model_file.entries import opened, require
from spectral_pca.analysis.model_file.preprocessor import preprocessor_entries, read_preprocessor
from spectral_pca.analysis.pca.hotelling_t2_and_q import DistanceLimits
from spectral_pca.analysis.regression.fitting import METHODS
from spectral_pca.analysis.regression.model import Calibration

CALIBRATION_FILE = FileKind("calibration", 1, remake="calibrate again")
_DEFAULT_LIMITS = Limits()


def calibration_to_bytes(calibration: Calibration) -> bytes:
    return pack(
        {
            "name": calibration.name,
            "response": calibration.response,
            "method": calibration.method,
            "preprocessing": preprocessor_entries(calibration.preprocessor),
            "rotations": calibration.rotations,
            "loadings": calibration.loadings,
            "score_variances": calibration.score_variances,
            "slopes": calibration.slopes,
            "mean": calibration.mean,
            "expected_error": calibration.expected_error,
            "half_width": calibration.half_width,
            "beats_the_mean": calibration.beats_the_mean,
            "limits": np.array([calibration.limits.t2, calibration.limits.q]),
            "span": np.array(calibration.span),
            "n_spectra": calibration.n_spectra,
            "n_specimens": calibration.n_specimens,
            "typical_value": calibration.typical_value,
            **({"unit": calibration.unit} if calibration.unit else {}),
        },
        CALIBRATION_FILE,
    )


def calibration_from_bytes(content: bytes, name: str, limits: Limits = _DEFAULT_LIMITS) -> Calibration:
    """Reads a calibration. A damaged, newer or oversized file is refused, with its `name` in the message."""
    with opened(content, name, limits, CALIBRATION_FILE) as document:
        preprocessor, slopes = read_preprocessor(document, "preprocessing", limits), document.floats("slopes", None)
        k, p = len(slopes), len(preprocessor.x)
        require(0 < k <= p, "slopes")
        methods = [method for method in METHODS if method == document.text("method")]
        require(methods, "method")
        low, high = document.floats("span", 2).tolist()
        require(low < high, "span")
        return Calibration(
            document.text("name"),
            document.text("response"),
            methods[0],
            preprocessor,
            document.floats("rotations", k, p),
            document.floats("loadings", k, p),
            document.positives("score_variances", k),
            slopes,
            document.number("mean"),
            document.number("expected_error", least=0),
            document.number("half_width", least=0),
            document.boolean("beats_the_mean"),
            DistanceLimits(*document.positives("limits", 2).tolist()),
            (low, high),
            document.positive_integer("n_spectra"),
            document.positive_integer("n_specimens"),
            document.number("typical_value"),
            document.text("unit") if document.has("unit") else "",
        )
