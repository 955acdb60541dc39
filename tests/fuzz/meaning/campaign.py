"""Put drawn statements to `prove`, and each verdict to the oracle."""

import time
from collections import Counter
from random import Random
from typing import NamedTuple

from symagg import prove
from symagg.errors import SymaggError
from tests.fuzz.meaning.generator import draw
from tests.fuzz.meaning.models import Abstain
from tests.fuzz.meaning.oracle import dispute

OUTCOMES = ("proved", "wrong", "undecided", "refused", "unchecked", "crashed")


class Result(NamedTuple):
    seed: int
    family: str
    arguments: dict
    true: bool  # By construction.
    outcome: str  # "unchecked" is a proof or a counterexample that the oracle cannot evaluate.
    objection: str | None
    seconds: float  # Of CPU time in `prove`.


def attempt(seed):
    family, statement, arguments = draw(seed)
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
            objection = dispute(statement, verdict, Random(seed), 5 if statement.true else 45)
        except Abstain:
            outcome = "unchecked"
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
