"""Dispute a verdict in the theories: by models of one's own, and by replaying a counterexample."""

from contextlib import suppress
from itertools import product

from symagg import terms
from tests.fuzz.meaning.formulas import free, latex, operators, walk
from tests.fuzz.meaning.models import Abstain, NoValue, require
from tests.fuzz.meaning.theories import matrices
from tests.fuzz.meaning.theories.generator import fits
from tests.fuzz.meaning.theories.models import EVENTS, RANDOM, Model, is_event
from tests.fuzz.meaning.verdicts import formula_of

ROUNDS = 30  # Of changes to a model, so that it meets the hypotheses.
# Where one of these stands, a side condition may say where its usual formula applies.
_USUAL = {"D", "grad", "hess", "dist", "density", "gamma", "binom", "fact"}


def dispute(statement, verdict, rng, trials):
    """What is false about the verdict, or None. This raises Abstain if it cannot be checked."""
    if not fits(statement):
        return "proved, but its shapes do not fit" if verdict.status == "proved" else None
    if verdict.status == "proved":
        return _against_proof(statement, verdict, rng, trials)
    if statement.true:
        return "refuted, but true by construction"
    if verdict.counterexample is None:
        return "refuted without a counterexample, but its shapes fit"
    with suppress(Abstain):
        return _against_counterexample(statement, verdict, rng)
    # A named law or a density is no finite model, so the oracle must find its own counterexample.
    require(any(truth is False for _, truth in models(statement, rng, trials)), Abstain)
    return None


def models(statement, rng, trials):
    """Models of the hypotheses, each with the truth of the claim."""
    for _ in range(trials):
        model = Model(statement, rng)
        with suppress(Abstain):
            if _repaired(model, statement.hypotheses):
                yield model, model.truth(statement.claim)


def _against_proof(statement, verdict, rng, trials):
    """A proof is checked only if its claim was seen to hold in some model of the hypotheses."""
    held, excusable = 0, operators(*statement.formulas) & _USUAL
    for model, truth in models(statement, rng, 6 * trials):
        held += bool(truth)
        if held >= trials:
            break
        with suppress(Abstain):
            if truth is False and not excusable and not _is_short(model, statement, verdict):
                return f"proved, but false at {_shown(model)}"
            if not truth and all(_is_met(model, each, statement) for each in verdict.conditions):
                fault = "without a value" if truth is None else "false"
                return f"proved, but {fault} at {_shown(model)}"
    require(held, Abstain)
    return None


def _is_short(model, statement, verdict):
    """Whether the model lacks a numbered member that the proof says it took to be there."""
    bounds = (c for c in verdict.conditions if c.sign == "<=" and isinstance(c.left, terms.Number))
    return not all(_is_met(model, each, statement) for each in bounds)


def _is_met(model, condition, statement):
    """A side condition holds for all values of the letters that the statement binds."""
    formula, known = formula_of(condition), set().union(*map(free, statement.formulas))
    for letter in free(formula) - known:
        ranges = {part[2] for part in walk(statement.claim) if part[1:2] == (letter,) and part[3:]}
        require(len(ranges) == 1 and "int" not in operators(statement.claim), Abstain)
        formula = ("all", letter, ranges.pop(), formula)
    require(not free(formula) - known and not model.densities, Abstain)
    return model.truth(formula)


def _repaired(model, hypotheses):
    for _ in range(ROUNDS):
        failed = next((each for each in hypotheses if not model.truth(each)), None)
        if failed is None:
            return True
        if not _solved(model, failed):
            names = free(failed) - {"n", "m", "M"} or free(failed)
            require(names, Abstain)
            model.forget(model.rng.choice(sorted(names)))
    return False


def _solved(model, hypothesis):
    """Meet an equation that gives a symbol, a multiple of it or its mean, by moving that symbol."""
    match hypothesis:
        case ("=", ("sym", name) as symbol, right) if name not in free(right):
            wanted = right
        case ("=", ("@", factor, ("sym", name)), right) if name not in free(right) | free(factor):
            wanted = right if right == ("num", 0) else ("@", ("inv", factor), right)
        case ("=", ("E", ("sym", name) as symbol, *_) as mean, right):
            wanted = ("+", ("-", symbol, mean), right)
        case _:
            return False
    if (
        model.laws
        or name in (*EVENTS, *model.counts)
        or (name not in RANDOM and free(wanted) & RANDOM)
    ):
        return False
    with suppress(NoValue, OverflowError, Abstain):
        positions = range(len(model.outcomes) if name in RANDOM else 1)
        values = [model.value(wanted, {}, (k, {})) for k in positions]
        if name in model.shapes:
            values = [
                matrices.built(*model.sizes(name), lambda *_: matrices.ZERO) + x for x in values
            ]
        model.forget(name)
        model.cells[name, ()] = values if name in RANDOM else values[0]
        return model.given or (name not in model.independent and model.rng.random() < 0.9)
    return False


def _against_counterexample(statement, verdict, rng):
    model = Model(statement, rng)
    require(not (model.laws or model.densities), Abstain)
    _load(model, statement, verdict.counterexample)
    for hypothesis in statement.hypotheses:  # A random symbol that is defined is not shown.
        if (
            hypothesis[0] == "="
            and hypothesis[1][0] == "sym"
            and (hypothesis[1][1], ()) not in model.cells
        ):
            _solved(model, hypothesis)
    for hypothesis in statement.hypotheses:
        if not model.truth(hypothesis):
            return f"the counterexample does not meet {latex(hypothesis)}"
    if (truth := model.truth(statement.claim)) is not False:
        require("exp" not in operators(statement.claim), Abstain)  # Floats lose 1 beside exp(42).
        return f"the claim {'holds' if truth else 'has no value'} at the counterexample"
    with suppress(Abstain, matrices.Misfit):
        if verdict.residual and not operators(statement.claim) & {"mat", "pd", "psd", "oo"}:
            difference = ("=", ("-", *statement.claim[1:]), formula_of(verdict.residual))
            if model.truth(difference) is False:
                return f"left minus right is not {latex(difference[2])} at the counterexample"
    return None


def _load(model, statement, counterexample):
    """Symbols that are said to be independent pick from their tuples separately."""
    parts = (part for each in statement.hypotheses for part in walk(each) if part[0] == "perp")
    apart = {side[1] for part in parts for side in part[1:3] if not all(map(is_event, part[1:]))}
    apart.update(statement.independent)
    model.given, tuples = True, {}
    for symbol, value in counterexample.values:
        _, name, *indices = (
            formula_of(symbol) if symbol not in counterexample.sets else (0, symbol.name)
        )
        key = name, tuple(model.value(each, {}, None) for each in indices)
        items = value.items if isinstance(value, terms.Tuple) else [value]
        values = [model.value(formula_of(item), {}, None) for item in items]
        if name in RANDOM:
            own = len(model.shapes[name][0]) - 2 if name in model.shapes else len(indices)
            tuples[key] = (name, key[1][:own]) if name in apart else None, values
        else:
            model.cells[key] = values if symbol in counterexample.sets else values[0]
    sizes = {source: len(values) for source, values in tuples.values() if values[1:]}
    require(len(sizes) < 6, Abstain)
    model.outcomes = [
        dict(zip(sizes, at, strict=True)) for at in product(*map(range, sizes.values()))
    ]
    for key, (source, values) in tuples.items():
        model.cells[key] = [values[at[source] if values[1:] else 0] for at in model.outcomes]
    for name in model.shapes.keys() & {name for name, indices in tuples if indices}:
        model.cells[name, ()] = [_assembled(model, name, k) for k in range(len(model.outcomes))]


def _assembled(model, name, position):
    """A random matrix, from the entries by which a counterexample gives it."""
    sizes = model.sizes(name)
    rank = len(next(indices for own, indices in model.cells if own == name))

    def entry(i, j):
        return model.cell(name, (i + 1, j + 1) if rank == 2 else (i + j + 1,))[position]

    return matrices.built(*sizes, entry)


def _shown(model):
    def shown(value):
        if isinstance(value, list | tuple):
            return f"[{' '.join(map(shown, value))}]"
        return f"line {value.__code__.co_firstlineno}" if callable(value) else str(value)

    cells = model.cells.items()
    return ", ".join(
        f"{name}{shown(at) if at else ''}={shown(value)}" for (name, at), value in cells
    )
