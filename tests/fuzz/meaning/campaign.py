"""Put drawn statements to `prove`, and each verdict to the oracle."""

import time
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from symagg import prove
from symagg.errors import SymaggError
from tests.fuzz.meaning import generator, oracle
from tests.fuzz.meaning.models import Abstain
from tests.fuzz.meaning.theories import generator as theory_generator
from tests.fuzz.meaning.theories import oracle as theory_oracle

OUTCOMES = ("proved", "wrong", "undecided", "refused", "unchecked", "crashed")


class Fuzzer(NamedTuple):
    draw: Callable
    dispute: Callable
    trials: tuple[int, int]  # The models to try for a doubtful statement, and for a true one.


SCALARS = Fuzzer(generator.draw, oracle.dispute, (45, 5))
THEORIES = Fuzzer(theory_generator.draw, theory_oracle.dispute, (12, 2))


class Result(NamedTuple):
    seed: int
    family: str
    arguments: dict
    true: bool  # By construction.
    outcome: str  # "unchecked" is a proof or a counterexample that the oracle cannot evaluate.
    objection: str | None
    seconds: float  # Of CPU time in `prove`.


def attempts(fuzzer, seeds):
    """The result for each seed whose statement is new."""
    seen = set()
    for seed in seeds:
        family, statement, arguments = fuzzer.draw(seed)
        if (key := statement._replace(true=False)) not in seen:
            seen.add(key)
            yield _attempt(fuzzer, seed, family, statement, arguments)


def _attempt(fuzzer, seed, family, statement, arguments):
    start, objection = time.process_time(), None
    try:
        verdict = prove(**arguments)
        outcome = verdict.status
    except SymaggError:
        outcome = "refused"
    except Exception as error:
        outcome, objection = "crashed", repr(error)
    seconds = time.process_time() - start
    if outcome in ("proved", "wrong"):
        try:
            objection = fuzzer.dispute(
                statement, verdict, Random(seed), fuzzer.trials[statement.true]
            )
        except Abstain:
            outcome = "unchecked"
        except Exception as error:
            outcome, objection = "unchecked", f"the oracle failed: {error!r}"
    return Result(seed, family, arguments, statement.true, outcome, objection, seconds)


def table(results):
    """The count of each outcome by family, and for the statements that are true by construction."""
    tally = Counter()
    for result in results:
        for row in (result.family, "~ all", *["~ true"] * result.true):
            tally[row, result.outcome] += 1
            tally[row, "disputed"] += bool(result.objection)
    columns = (*OUTCOMES, "disputed")
    lines = [" " * 16 + "".join(f"{column:>10}" for column in columns)]
    for row in sorted({row for row, _ in tally}):
        lines.append(f"{row:16}" + "".join(f"{tally[row, column]:10}" for column in columns))
    return "\n".join(lines)
