"""Dispute a verdict: search for a model against a proof, and replay a counterexample."""

from contextlib import suppress
from fractions import Fraction

from symagg import terms
from tests.fuzz.meaning.formulas import RANDOM, SIGNS, free, latex, walk
from tests.fuzz.meaning.models import (
    FAR,
    Abstain,
    Model,
    NoValue,
    Unpicked,
    add,
    divide,
    settled,
    sorts,
    subtract,
)
from tests.fuzz.meaning.verdicts import closed, formula_of, range_of


def dispute(statement, verdict, rng, trials):
    """What is false about the verdict, or None. This raises Abstain if it cannot be checked."""
    if verdict.status == "proved":
        return _against_proof(statement, verdict, rng, trials)
    if verdict.status == "wrong":
        found = _against_counterexample(statement, verdict.counterexample, rng)
        return found or ("refuted, but true by construction" if statement.true else None)
    return None


def _against_proof(statement, verdict, rng, trials):
    known = set().union(*map(free, statement.formulas))
    conditions = [closed(formula_of(each), known) for each in verdict.conditions]
    hypotheses = [*statement.hypotheses, *_memberships(statement, verdict)]
    # As docs/prove.md says, a claim about a_2 beside a sum to M may assume that 2 <= M.
    numbered = {i for part in walk(statement.claim) if part[0] == "sym" for i in part[2:]}
    hypotheses += [c for c in conditions if c[0] == "<=" and c[1][0] == "num" and c[1] in numbered]
    for model, has_value in countermodels(statement, hypotheses, rng, trials):
        excused = model.unusual and statement.claim[0] == "="
        if all(model.truth(each, {}) for each in conditions):
            return f"proved, but {'false' if has_value else 'without a value'} at {_shown(model)}"
        if has_value and not excused:
            return f"a side condition hides that it is false at {_shown(model)}"
    return None


def countermodels(statement, hypotheses, rng, trials):
    """Models of the hypotheses in which the claim does not hold, and whether it has a value."""
    integers = sorts(statement)
    for _ in range(trials):
        model = Model(statement, integers, rng)
        with suppress(Abstain):
            if not _repair(model, hypotheses) or model.truth(statement.claim, {}):
                continue
            model.window = FAR
            repaired, model.unusual = _repair(model, hypotheses), False
            is_model = repaired and all(model.truth(each, {}) for each in hypotheses)
            if is_model and not (truth := model.truth(statement.claim, {})):
                yield model, truth is not None


def _against_counterexample(statement, counterexample, rng):
    integers = sorts(statement)
    model = Model(statement, integers, rng)
    model.window, model.follows = FAR, [None]
    _load(model, counterexample)
    given = set(model.cells)
    for (name, _, _), value in model.cells.items():
        restricted = any(name in free(each) for each in statement.hypotheses)
        if name in integers and (value % 1 or (value < min(integers[name]) > 0 and not restricted)):
            return f"the counterexample gives {name} the value {value}"
    # What the counterexample leaves out, such as a defined symbol, is filled in.
    complete = _repair(model, statement.hypotheses, given)
    for hypothesis in statement.hypotheses:
        for body, bound in model.instances(hypothesis, {}):
            model.read = []
            if not model.truth(body, bound):
                if given.issuperset(model.read):
                    return f"the counterexample does not meet {latex(hypothesis)}"
                complete = False
    model.read = []
    truth = model.truth(statement.claim, {})
    if truth is not False and (complete or given.issuperset(model.read)):
        return f"the claim {'holds' if truth else 'has no value'} at the counterexample"
    if not complete:
        raise Abstain
    return None


def _load(model, counterexample):
    for symbol, value in counterexample.values:
        _, name, *indices = formula_of(symbol)
        indices = tuple(model.value(each, {}, {}) for each in indices)
        items = value.items if isinstance(value, terms.Tuple) else [value]
        values = [model.value(formula_of(item), {}, {}) for item in items]
        if symbol in counterexample.sets:
            model.cells[name, (), 0] = tuple(values)
            continue
        if name in RANDOM and values[1:]:
            model.outcomes[(name, indices) if name in model.independent else None] = len(values)
        elif name in RANDOM:
            values *= 12
        model.cells.update({(name, indices, i): each for i, each in enumerate(values)})


def _repair(model, hypotheses, fixed=frozenset()):
    """Change values until each hypothesis has held. A later change may undo an earlier one."""
    for hypothesis in hypotheses:
        for body, bound in model.instances(hypothesis, {}):
            for attempt in range(10):
                model.read, known = [], set(model.cells)
                if model.truth(body, bound):
                    break
                cells = [key for key in model.read if key not in fixed]
                if not cells or attempt == 9:
                    return False
                fresh = [key for key in cells if key not in known]
                _move(model, model.rng.choice(fresh or cells[-2:] + cells), body, bound)
    return True


def _move(model, key, formula, bound):
    """Give a cell a new value: at random, or where a secant says that the two sides meet."""
    start = model.cells[key] = model.draw(key[0])
    if formula[0] not in SIGNS or key[0] in model.integers or isinstance(start, tuple):
        return
    if formula[0] == "=" or model.rng.random() < 0.5:
        with suppress(NoValue, Unpicked):
            first = model.gap(formula, bound, {})
            model.cells[key] = start + 1
            slope = subtract(model.gap(formula, bound, {}), first)
            root = settled(subtract(start, divide(first, slope)))
            margin = 0 if formula[0] == "=" else model.rng.choice((0, 1, Fraction(1, 2)))
            if not isinstance(root, Fraction) or root.denominator + abs(root) < 10**4:
                start = add(
                    root, Fraction(margin if (slope > 0) == (">" in formula[0]) else -margin)
                )
        model.cells[key] = start


def _memberships(statement, verdict):
    """The range that the verdict says it gave a particular index, unless a hypothesis gives one."""
    ranged = {each[1] for each in statement.hypotheses if each[0] == "in"}
    for member in verdict.reading.members:
        letter = formula_of(terms.Symbol(member.letter))
        if letter not in ranged:
            yield ("in", letter, range_of(member.lower, member.upper, member.within, member.letter))


def _shown(model):
    cells = sorted(model.cells.items(), key=lambda item: item[0])
    return ", ".join(
        f"{name}{list(map(str, indices)) or ''}{f'@{position}' * (name in RANDOM)}="
        + (str(list(map(str, value))) if isinstance(value, tuple) else str(value)[:12])
        for (name, indices, position), value in cells
        if all(-1 < index < 5 for index in indices) or name == "p"
    ).replace("'", "")
