import multiprocessing
import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import flint
import mpmath
import pytest
import sympy

import symagg
from symagg import Problem, prove
from symagg.exact.digits import decimal_text
from symagg.exact.precision import _lock, precision, series_length

SOURCES = sorted(Path(symagg.__file__).parent.rglob("*.py"))


def state():
    return flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec


@pytest.fixture
def quick_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    yield
    sys.setswitchinterval(before)


def problem(k):
    return Problem([3, 0, k], [[3, "-7.01", 1], [0, 1, "2.5"], [0, -2, k + 1], [4, "0.3", -1]])


def best(k):
    found = problem(k).best_temperature()
    values = found.temperature, found.risk, *found.weights
    return found.status, [decimal_text(v, 20 + 9 * k) for v in values if v.is_finite]


def table(k):
    return problem(k).table(["1/7", 1, 5, 90], digits=10 + 30 * k).render("csv")


def sampled(k):
    coin = Problem([0, 1], [[0, 0], [1, 1]], probabilities=[f"1/{k + 3}", f"{k + 2}/{k + 3}"])
    sampling = coin.sampling(3, "exponential_weights")
    return sampling.at(k + 1).quantile("1/2"), decimal_text(sampling.best_temperature().risk, 30)


def proved(k):
    return [prove(rf"e^{{1/{k + 2}}} {sign} 1 + 1/{k + 2}").render() for sign in "<>"]


def in_sympy(k):
    """SymPy asks whether these data are real at two bits of mpmath's global precision."""
    roots = (sympy.sqrt(sympy.exp(sympy.Rational(k + 1, t)) - 1) for t in range(7, 40))
    return [decimal_text(Problem([0], [[root]]).risks[0]) for root in roots]


def test_eight_threads_give_the_serial_answers_and_restore_every_precision(quick_switches):
    kinds = best, table, sampled, proved, in_sympy
    jobs, before = [(work, k) for k in range(6) for work in kinds], state()
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(lambda job: job[0](job[1]), jobs))
    assert state() == before
    assert threaded == [work(k) for work, k in jobs]


def test_sympy_sets_the_precision_of_mpmath_only_under_the_lock(monkeypatch):
    held, workprec = [], mpmath.workprec
    monkeypatch.setattr(
        mpmath, "workprec", lambda bits: held.append(_lock._is_owned()) or workprec(bits)
    )
    in_sympy(1009)
    assert set(held) == {True}


def test_threads_share_one_lazy_result(quick_switches):
    def digits(found, count):
        return [decimal_text(v, count) for v in (found.temperature, found.risk, *found.weights)]

    shared, counts = problem(1).best_temperature(), range(10, 330, 20)
    assert not shared.closed_form
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(lambda count: digits(shared, count), counts))
    alone = problem(1).best_temperature()
    assert threaded == [digits(alone, count) for count in counts]


def test_answers_do_not_depend_on_the_callers_precision():
    usual = [work(1) for work in (best, table, sampled)]
    with precision(2), series_length(1), mpmath.workprec(2):
        assert [work(1) for work in (best, table, sampled)] == usual
        assert state() == (2, 1, 2)


def test_an_error_restores_the_precision():
    before = state()
    with pytest.raises(ZeroDivisionError), precision(500), series_length(70):
        raise ZeroDivisionError
    assert state() == before


def test_a_lazy_property_does_not_wait_for_another_threads():
    entered = threading.Event()

    class Lazy:
        @cached_property
        def value(self):
            entered.set()
            with precision(64):
                return 1

    with ThreadPoolExecutor(1) as pool:
        with precision(64):
            waiting = pool.submit(lambda: Lazy().value)
            entered.wait()
            assert Lazy().value == 1
        assert waiting.result() == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_take_the_precision():
    entered = threading.Event()

    def hold():
        with precision(999):
            entered.set()
            threading.Event().wait(0.1)

    threading.Thread(target=hold).start()
    entered.wait()
    child = multiprocessing.get_context("fork").Process(target=table, args=(0,), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_no_other_module_touches_a_global_precision():
    touches = re.compile(
        r"import .*\bctx\b|flint\.ctx|\bctx\.(prec|dps|cap)|(work|extra)(prec|dps)|\bmp\.(prec|dps)"
    )
    found = [path.name for path in SOURCES if touches.search(path.read_text(encoding="utf-8"))]
    assert found == ["precision.py"]
