"""Threads, forks, progress, Ctrl-C and memory."""

import ctypes
import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from problems import regression

import regfit


def endless_call():
    """Many minutes of work, unless it is cancelled."""
    regfit.cv_learning_curve(regfit.LassoCV(), *regression(2000, 100), trials=5000)


def test_ctrl_c_cancels(data, capfd):
    # The timer's thread can run only because the call has released the GIL.
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        endless_call()
    signal.signal(signal.SIGINT, handler)
    assert capfd.readouterr().err == ""
    assert regfit.Ridge().fit(*data).score(*data) > 0.5


def test_progress_can_fit_and_cancel(data):
    fractions, scores = [], []

    def progress(fraction):
        fractions.append(fraction)
        scores.append(regfit.Ridge().fit(*data).score(*data))
        if len(fractions) == 3:
            raise TimeoutError

    with regfit.Context(progress=progress), pytest.raises(TimeoutError):
        endless_call()
    assert 0 <= fractions[0] <= fractions[1] <= fractions[2] < 1
    assert scores == [regfit.Ridge().fit(*data).score(*data)] * 3


def test_verbose_draws_a_bar_and_settings_do_not_linger(data, capsys):
    regfit.LassoCV(verbose=True, n_jobs=1).fit(*data)
    output = capsys.readouterr()
    assert (output.out, output.err[-8:]) == ("", "#] 100%\n")
    context = regfit.core.current_context()
    assert (context.threads, context.progress) == (0, None)


def test_threads_keep_their_own_results_and_messages(data):
    x, y = data

    def fit(row):
        with pytest.raises(ValueError, match=f"row {row}$"):
            regfit.LassoCV().fit(x, np.where(np.arange(120) == row, np.nan, y))
        return regfit.LassoCV().fit(x, y * row).coef_

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(fit, range(1, 40))), [fit(row) for row in range(1, 40)])


def threaded_fit():
    return regfit.LassoCV().fit(*regression(20_000, 40)).coef_


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_fits():
    expected = threaded_fit()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(threaded_fit).get(60), expected)


def test_the_allocator_gets_everything_back_without_the_cycle_collector(data):
    blocks = {}

    def allocate(size):
        block = ctypes.create_string_buffer(size + 16)
        address = (ctypes.addressof(block) + 15) // 16 * 16
        blocks[address] = block
        return address

    gc.disable()
    try:
        with regfit.Context(allocator=(allocate, blocks.pop)):
            fitted = regfit.ElasticNetCV(l1_ratio=[0.5, 1]).fit(*data)
            assert (len(fitted.mse_path_), len(fitted.coef_)) == (2, 8)
        assert blocks
        del fitted
        assert not blocks
    finally:
        gc.enable()


def test_a_refusing_allocator_raises_memory_error(data):
    with regfit.Context(allocator=(lambda size: None, print)), pytest.raises(MemoryError):
        regfit.Ridge().fit(*data)
