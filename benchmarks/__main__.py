"""Runs every benchmark in this folder, or those named: `make bench ONLY="fit reading"`.

A benchmark is a module with a `run()` that prints its figures.
"""

import importlib
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in names:
    benchmark = importlib.import_module(f"benchmarks.bench_{name}")
    print(f"\n## {benchmark.__doc__.splitlines()[0]}\n", flush=True)
    with threadpool_limits(1):
        benchmark.run()
