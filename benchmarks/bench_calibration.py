"""Cross-validated PLS for 1 to 20 components in ten folds, against ikpls, and `calibrate` against a script.

ikpls is timed with both of its algorithms, and the quicker counts. Ours also finds each held-out spectrum's T² and Q.
The script is pandas and scikit-learn's `cross_val_predict` for each number of components. It and the command run as new
processes, so the imports count. All times are processor time on one thread.
"""

import contextlib
import io
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from ikpls.fast_cross_validation.numpy import PLS

from benchmarks.bench_command import COMMAND
from benchmarks.timing import command_seconds, print_table
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.regression.cross_validation import cross_validate
from spectral_pca.analysis.regression.fitting import CalibrationSet
from spectral_pca.analysis.regression.references import find_references
from tests.support.synthetic_calibration import assayed
from tests.support.synthetic_spectra import to_csv

SIZES = [(80, 700), (2_000, 1_000)]
COMPONENTS = 20
RIVAL = """
import sys
import joblib, numpy as np, pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import cross_val_predict

table = pd.read_csv(sys.argv[1], index_col=0)
y, X = table.pop("fat").to_numpy(), table.to_numpy()
errors = [np.mean((cross_val_predict(PLSRegression(k, scale=False), X, y, cv=10) - y) ** 2) for k in range(1, 21)]
joblib.dump(PLSRegression(int(np.argmin(errors)) + 1, scale=False).fit(X, y), sys.argv[2])
"""


def least_time(job, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def against_ikpls(n, p):
    spectra, folds = assayed(n=n, p=p), np.arange(n) % 10
    references = find_references(spectra, "fat", Recipe(), "-")

    def ours():
        return cross_validate(CalibrationSet.of(spectra, references, Recipe()), folds, "pls", COMPONENTS).rmsecv

    def squares(measured, predicted):
        return np.sum((predicted - measured) ** 2, axis=(1, 2))

    def theirs(algorithm):
        model = PLS(algorithm, scale_X=False, scale_Y=False)
        with contextlib.redirect_stdout(io.StringIO()):
            found = model.cross_validate(spectra.values, references.response, COMPONENTS, folds, squares, None, 1, 0)
        return np.sqrt(sum(found.values()) / n)

    np.testing.assert_allclose(ours(), theirs(1), rtol=1e-6)
    repeats = 20 if n < 500 else 3
    rival = min(least_time(lambda algorithm=algorithm: theirs(algorithm), repeats) for algorithm in (1, 2))
    return row("Cross-validation, against ikpls", n, p, least_time(ours, repeats), rival, 1)


def against_script(n, p):
    spectra = assayed(n=n, p=p)
    spectra.values.round(6, out=spectra.values)
    with tempfile.TemporaryDirectory() as folder:
        path = to_csv(spectra, Path(folder) / "spectra.csv")
        command = COMMAND, "calibrate", path, "--response", "fat", "--model", path.with_name("ours")
        script = sys.executable, "-c", RIVAL, path, path.with_name("theirs")
        ours, rival = command_seconds([command, script], 7 if n < 500 else 1)
    return row("The command, against the script", n, p, ours, rival, 5)


def row(job, n, p, ours, rival, goal):
    return job, f"{n:,} × {p:,}", f"{ours:.3g} s", f"{rival:.3g} s", f"{rival / ours:.1f}", goal


def run():
    rows = [job(*size) for job in (against_ikpls, against_script) for size in SIZES]
    print_table(["Job", "Size", "Ours", "The rival", "Times as fast", "Goal"], rows)
