"""The slowest steps on large data: a baseline against a script, and smoothing on a long rounded axis.

The script is pandas.read_csv, a loop over pybaselines' `asls` and scikit-learn's PCA. Both it and our command run as
new processes. Times are processor time on one thread, unless the table says otherwise.
"""

import sys
import tempfile
import time

import numpy as np

from benchmarks.bench_command import COMMAND
from benchmarks.bench_page import exported
from benchmarks.timing import command_seconds, print_table
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.preprocessing.fitted import preprocessed
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.steps import parse_step

RIVAL = """
import json, sys
import numpy as np
import pandas as pd
from pybaselines import Baseline
from sklearn.decomposition import PCA

values, fitter = pd.read_csv(sys.argv[1], index_col=0).to_numpy(), Baseline()
pca = PCA(3)
scores = pca.fit_transform(np.array([y - fitter.asls(y, lam=1e6, p=0.01)[0] for y in values]))
print(json.dumps({"scores": scores.tolist(), "loadings": pca.components_.tolist()}))
"""


def baseline():
    with tempfile.TemporaryDirectory() as folder:
        path = exported(20_000, 1_000, folder)
        commands = (COMMAND, "pca", path, "--step", "baseline", "--json"), (sys.executable, "-c", RIVAL, path)
        for clock, wall_clock in ("Processor, one thread", False), ("Wall clock, default threads", True):
            ours, rival = command_seconds(commands, 2, wall_clock)
            yield clock, f"{ours:.1f} s", f"{rival:.1f} s", f"{rival / ours:.1f}"


def smoothing_seconds(n, x, step):
    spectra = Spectra(x, np.random.default_rng(0).random((n, len(x))), tuple(map(str, range(n))))
    times = []
    for _ in range(3):
        start = time.process_time()
        preprocessed(spectra, Recipe((parse_step(step),)))
        times.append(time.process_time() - start)
    return min(times)


def smoothing(step):
    long = smoothing_seconds(250, np.round(np.linspace(400, 4000, 100_000), 3), step)
    many = smoothing_seconds(50_000, np.linspace(400, 4000, 500), step)
    return f"`{step}`", f"{long:.2f} s", f"{many:.2f} s", f"{long / many:.1f}"


def run():
    print_table(["20,000 × 1,000", "`pca --step baseline`", "The script", "Times as fast (goal: 2)"], baseline())
    print()
    header = ["Step", "250 × 100,000, rounded axis", "50,000 × 500, even axis", "Ratio (goal: at most 2)"]
    print_table(header, [smoothing(step) for step in ("savgol", "savgol:window=31,order=3,derivative=2")])
