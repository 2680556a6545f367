"""`spectral-pca pca`, from file to answer, against a script of pandas.read_csv and scikit-learn's full solver.

Both run as new processes, so the imports count. Ours also suggests a number of components and flags outliers.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.bench_page import exported
from benchmarks.timing import print_table, seconds

SIZES = [(500, 1_500), (5_000, 1_500)]
COMMAND = Path(sys.executable).with_name("spectral-pca")
RIVAL = """
import json, sys
import pandas as pd
from sklearn.decomposition import PCA

table = pd.read_csv(sys.argv[1], index_col=0)
pca = PCA(3, svd_solver="full")
scores = pca.fit_transform(table.to_numpy())
print(json.dumps({"scores": scores.tolist(), "loadings": pca.components_.tolist()}))
"""


def timed(*command):
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return seconds(lambda: subprocess.run(command, env=one_thread, check=True, stdout=subprocess.DEVNULL), repeats=3)


def compared(n, p):
    with tempfile.TemporaryDirectory() as folder:
        path = exported(n, p, folder)
        ours, rival = timed(COMMAND, "pca", path, "--json"), timed(sys.executable, "-c", RIVAL, path)
    return f"{n:,} × {p:,}", f"{ours:.2f} s", f"{rival:.2f} s", f"{ours / rival:.2f}"


def run():
    print_table(
        ["Size", "spectral-pca pca", "The script", "Ratio (goal: at most 1)"], [compared(*size) for size in SIZES]
    )
