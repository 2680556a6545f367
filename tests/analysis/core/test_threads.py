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
