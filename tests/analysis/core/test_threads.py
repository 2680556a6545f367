import os
import subprocess
import sys

from threadpoolctl import threadpool_info, threadpool_limits

from spectral_pca.analysis.core.threads import one_blas_thread


def threads():
    return {library["num_threads"] for library in threadpool_info()}


def test_the_limit_lasts_until_the_last_of_two_overlapping_jobs_ends():
    with threadpool_limits(2):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == before


def test_the_limit_holds_for_scipy_even_if_the_job_is_the_first_to_use_it():
    script = (
        "from spectral_pca.analysis.core.threads import one_blas_thread; from threadpoolctl import threadpool_info\n"
        "with one_blas_thread(): import scipy.linalg; print(*{each['num_threads'] for each in threadpool_info()})"
    )
    two_threads = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=two_threads, text=True).split() == ["1"]
