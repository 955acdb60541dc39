"""What the kernel accepted, in the user's own terms: a proof's lines, a model, a difference."""

from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from flint import fmpq

from symagg import terms as written
from symagg.errors import LimitError, UndecidedError
from symagg.exact.precision import precision
from symagg.kernel import rules
from symagg.kernel.budget import Budget
from symagg.kernel.integration import Antiderivative, Substitute
from symagg.kernel.proof import Line
from symagg.kernel.propositions import Comparison, Fact
from symagg.kernel.refutation import BITS, MAX_WORK, Refutation
from symagg.kernel.ring import Form, Poly
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Expr,
    Operation,
    Rational,
    Unknown,
    Variable,
    product,
    symbols_of,
)
from symagg.kernel.values import Array
from symagg.kernel.values import written as term_of
from symagg.kernel.variation import Concave, Induct, Least
from symagg.prover.models import DrawnModel, is_whole
from symagg.prover.verdict import Counterexample, ProofLine
from symagg.statements import Elaboration
from symagg.statements.display import Display


def lines(
    line: Line, display: Display, depth: int = 0, claim: Comparison | None = None
) -> Iterator[ProofLine]:
    """The lines of a proof, without those that only restate another or give a number its sign."""
    rule, claim = line.rule, claim or line.goal.claim
    if isinstance(rule, rules.Have) and line.parts[0].premises and not line.parts[0].parts:
        stated = (display.fact(premise) for premise in line.parts[0].premises)
        if display.fact(rule.fact) in stated:
            yield from lines(line.parts[1], display, depth, claim)
            return
    if isinstance(rule, rules.Combine) and _is_idle(line.parts[0]) and _is_idle(line.parts[2]):
        yield from lines(line.parts[1], display, depth, claim)
        return
    about = tuple(_about(rule, display))
    premises = tuple(dict.fromkeys(map(display.fact, line.premises)))
    yield ProofLine(depth, display.relation(claim), type(rule).__name__, about, premises)
    for position, part in enumerate(line.parts):
        if isinstance(rule, rules.Combine) and position == 2 and not _is_idle(part):
            rest = part.goal.claim._replace(
                left=factored(part.goal.scope.form(part.goal.claim.gap))
            )
            yield from lines(part, display, depth + 1, rest)
        elif not _is_idle(part):
            yield from lines(part, display, depth + 1)


def _is_idle(line: Line) -> bool:
    """Whether a line says only that a number has its sign, or that nothing is left over."""
    goal = line.goal
    if line.parts or (goal.claim.right != ZERO and line.premises):
        return False
    return goal.scope.form(goal.claim.gap).value() is not None and not isinstance(
        line.rule, rules.Lemma
    )


def _about(rule: rules.Rule, display: Display) -> list[written.Term | written.Relation | str]:
    if isinstance(rule, rules.Combine):
        return [display.term(rule.multiple.gap), display.term(rule.part.gap)]
    if isinstance(rule, rules.Lemma):
        return [rule.name, *map(display.term, rule.terms)]
    if isinstance(rule, rules.Have):
        return [display.fact(rule.fact)]
    if isinstance(rule, rules.Rising):
        return [rule.function, display.term(rule.a), display.term(rule.b)]
    if isinstance(rule, Induct):
        return [display.term(rule.curve.parts[0].parts[-1])]
    if isinstance(rule, Least | Concave):
        terms = (each for each in vars(rule).values() if isinstance(each, Expr))
        return [display.term(next(terms).parts[1]), *map(display.term, terms)]
    if isinstance(rule, Antiderivative | Substitute):
        return [display.term([*vars(rule).values()][-1].body)]
    return [display.term(each) for each in vars(rule).values() if isinstance(each, Expr)]


@precision(BITS)
def counterexample(found: Refutation, elaboration: Elaboration) -> Counterexample:
    """The values that were read, then those of the defined symbols."""
    display = elaboration.display
    model = DrawnModel(found.statement, 0, Budget(MAX_WORK), found.cells)
    model.outcomes = found.outcomes
    defined: dict[written.Term, written.Term] = {}
    for name, term in elaboration.values:
        with suppress(UndecidedError, LimitError):
            if not term.random:
                defined[name] = display.term(term_of(model.value(term, {}, {})))
    values: dict[written.Term, written.Term] = {}
    sets = []
    facts = (Fact(found.statement.claim), *found.statement.hypotheses)
    wholes = {
        s.entries: s for s in symbols_of(t for f in facts for t in f.terms) if not s.sort.random
    }
    for cell in sorted(model.cells, key=lambda c: (not is_whole(c), c[0].key, _flat(c[1]))):
        symbol, point, outcome = cell
        place = [term_of(x if isinstance(x, Array) else fmpq(x)) for x in point]
        if whole := wholes.get(symbol):
            matrix = Unknown(whole, *place[: whole.indices], *place[symbol.indices :])
            values[display.term(matrix)] = display.term(term_of(model.value(matrix, {}, {})))
            continue
        name, value = display.term(Unknown(symbol, *place)), model.cells[cell]
        if outcome is not None:
            value = tuple(model.cells.get((symbol, point, k), value) for k in range(found.outcomes))
        sets += [name] * (symbol.sort.kind in ("set", "region"))
        numbers = [
            display.term(Rational(v)) for v in (value if isinstance(value, tuple) else [value])
        ]
        values[name] = written.Tuple(tuple(numbers)) if isinstance(value, tuple) else numbers[0]
    left, right = display.term(found.left), display.term(found.right)
    return Counterexample(tuple((values | defined).items()), left, right, tuple(sets))


def _flat(point: tuple) -> list[fmpq]:
    return [x for part in point for x in (part.entries if isinstance(part, Array) else (part,))]


def factored(form: Form) -> Expr:
    """The form as a product of factors, each with whole coefficients."""
    if not form:
        return ZERO
    constant, factors = form.factors
    above: list[Expr] = []
    below: list[Expr] = []
    for part, power in sorted(factors, key=lambda f: (len(f[0]), form.ring.term(f[0]).key)):
        scale = _scale(part)
        constant /= scale**power
        factor = form.ring.term(part * scale)
        (above if power > 0 else below).append(factor if abs(power) == 1 else factor ** abs(power))
    for side, number in ((above, abs(constant.p)), (below, constant.q)):
        side[:0] = [Rational(int(number))] if number != 1 else []
    quotient = product(above) / product(below) if below else product(above)
    return _readable(quotient if constant > 0 else -quotient)


def _scale(poly: Poly) -> fmpq:
    """What makes the coefficients whole. A binomial starts with its constant, as in 1 - w."""
    coefficients = poly.coeffs()
    scale = fmpq(lcm(*(int(c.q) for c in coefficients)))
    return -scale if len(poly) > 1 and coefficients[-1] < 0 else scale


def _readable(term: Expr) -> Expr:
    """The term with its powers of exponentials put together, and its sums in rising degree."""
    if isinstance(term, Variable) or not term.parts:
        return term
    if term.head == "pow" and term.parts[0].head == "exp" and isinstance(term.parts[1], Rational):
        (argument,), power = term.parts[0].parts, term.parts[1]
        if isinstance(argument, Rational):
            return Operation("exp", Rational(argument.value * power.value))
        inverse = argument.head == "div" and argument.parts[0] == ONE
        term = Operation("exp", power / argument.parts[1] if inverse else power * argument)
    parts = list(map(_readable, term.parts))
    if term.head == "add":
        parts.sort(key=lambda part: (_degree(part), part.head == "neg"))
    return term.with_parts(*parts)


def _degree(term: Expr) -> int:
    if term.head in ("mul", "neg"):
        return sum(map(_degree, term.parts))
    if term.head == "pow" and isinstance(term.parts[1], Rational):
        return _degree(term.parts[0]) * int(term.parts[1].value.ceil())
    return int(not isinstance(term, Rational))
