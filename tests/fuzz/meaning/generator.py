"""Draw statements: a law, restated so that it stays true, and then more often than not damaged."""

import re
from pathlib import Path
from random import Random

from tests.fuzz.meaning.formulas import (
    BIG,
    BINDERS,
    CALCULUS,
    OPEN,
    RANDOM,
    SIGNS,
    Statement,
    counts,
    free,
    latex,
    num,
    operators,
    parse,
    restriction,
    rewrite,
    subscripts,
    variants,
    walk,
)  # fmt: skip

MOMENTS = {"E", "Var", "Cov"}
NOT_SCALAR = CALCULUS | MOMENTS | BINDERS
NEGATED = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
REVERSED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
WEAKER = {"=": ["<=", ">="], "!=": [">=", "<="], "<": ["<=", "<=", "!="], ">": [">=", ">=", "!="]}
STRONGER = {"<=": ["<", "<", "="], ">=": [">", ">", "="], "!=": ["<", ">"], "=": ["<=", ">="]}
TWINS = [("min", "max"), ("least", "most"), ("floor", "ceil"), ("above", "below"), ("+", "-")]
TWINS = dict(TWINS) | {b: a for a, b in TWINS} | {"above": "lim", "sum": "most", "all": "some"}

# What may stand for a symbol. `it` is the symbol itself.
ANY = "-it, it - 1, it + 1, 2*it, it/2, 1 - it, it**2, abs(it), it**3, it*c, it + c, it - c"
PARTIAL = "1/it, it/c, sqrt(it), log(it), exp(it), floor(it), sign(it), it**c, abs(it) + 1, -it**2"
OTHERS = {"x": "c, y, 0, 1, c*d, -1", "y": "c, x, 2, 0.5, -x", "z": "c, x, y, 2, 0"}
OF_U = "u, u**2, x*u + y, exp(x*u), abs(u), log(u), sqrt(u), u**3 - u, 1/u, u**x, tanh(u), x"
BOTH_SIDES = "it + c, it*c, it**2, abs(it), exp(it), it/c, sign(it), floor(it), c**it, it**c"
RISING = "it + c, 2*it, it*(1 + c**2), exp(it), it**3, it/exp(c), it - x"


def laws_in(path):
    """Each law, with its family and its weight."""
    for line in path.read_text().splitlines():
        source, _, remark = line.partition("#")
        if source.startswith("["):
            family = source[1:-1]
        elif source:
            claim, *given = map(parse, source.lstrip("?").split(";"))
            independent = [s[1] for each in given if each[0] == "independent" for s in each[1:]]
            given = tuple(each for each in given if each[0] != "independent")
            law = Statement(claim, given, tuple(independent), not source.startswith("?"))
            yield family, law, 0.2 ** remark.count("slow")


LAWS = list(laws_in(Path(__file__).with_name("laws.txt")))
CHOICES = [*LAWS, ("unplanned", None, 25)]
EQUATIONS = [
    law
    for _, law, _ in LAWS
    if law.true and law.claim[0] == "=" and not operators(*law.formulas) & NOT_SCALAR
]


def draw(seed):
    """A family's name, a statement, and the arguments that say it to `prove`."""
    rng = Random(seed)
    while True:
        ((family, law, _),) = rng.choices(CHOICES, [weight for *_, weight in CHOICES])
        statement = law or _unplanned(rng)
        if rng.random() < 0.5:
            statement = rng.choice(RESTATEMENTS)(statement, rng) or statement
        for _ in range(rng.choice((0, 0, 0, 1, 1, 1, 1, 2))):
            statement = _damaged(statement, rng)
        statement = _tacit(_filled(statement, rng), rng)
        if _is_clear(statement):
            return family, statement, _arguments(statement, rng)


def shaped(shapes, rng):
    """One of the shapes, as a function of `it`."""
    shape = parse(rng.choice(shapes.split(", ")))
    return lambda it: rewrite(shape, lambda part: it if part == ("sym", "it") else part)


def _unplanned(rng):
    """A random fact about x and y, and a claim about their signs or the same term."""

    def term():
        x, y = (shaped(f"it, it, {ANY}, {PARTIAL}", rng)(parse(s)) for s in rng.sample("xxy", 2))
        return (rng.choice(["+", "-", "*", "*", "/", "^", "min", "max"]), x, y)

    def relation(left):
        return (rng.choice(list(SIGNS)), left, parse(rng.choice("0001y")))

    given = (relation(term()), relation(parse("x")))[: rng.randint(1, 2)]
    return Statement(relation(rng.choice([parse("x"), parse("x*y"), given[0][1], term()])), given)


def _filled(statement, rng):
    """The statement with a term in the place of some of its symbols."""
    shapes = {name: shaped(OF_U, rng) for name in "FG"}
    for name in "xyzabXY":
        if rng.random() < 0.3:
            others = [OTHERS[name]] if name in OTHERS else []
            shapes[name] = shaped(rng.choice([ANY, ANY, PARTIAL, *others]), rng)

    def fill(part):
        return shapes[part[1]](part) if part[0] == "sym" and part[1] in shapes else part

    return statement.map(lambda formula: rewrite(formula, fill))


# Restatements keep a true statement true. Each gives None where it does not apply.


def _wrapped(statement, rng):
    sign, left, right = statement.claim
    if operators(statement.claim) & CALCULUS:
        return statement._replace(claim=(REVERSED[sign], right, left))
    shape = shaped(BOTH_SIDES if sign == "=" else RISING, rng)
    return statement._replace(claim=(sign, shape(left), shape(right)))


def _scaled(statement, rng):
    sign, left, right = statement.claim
    operator, c = rng.choice("*/"), parse("c")
    claim = (REVERSED[sign], (operator, left, c), (operator, right, c))
    return statement._replace(claim=claim, hypotheses=(*statement.hypotheses, parse("c < 0")))


def _named(statement, rng):
    """One side moves into a hypothesis, which must not be taken to say more than it does."""
    sign, left, right = statement.claim
    if operators(statement.claim) & CALCULUS or free(statement.claim) & set(RANDOM):
        return None
    if rng.random() < 0.5:
        sign, left, right = REVERSED[sign], right, left
    link = rng.choice(["=", {"<": "<=", ">": ">=", "!=": "="}.get(sign, sign)])
    given = (*statement.hypotheses, (link, parse("q"), left))
    return statement._replace(claim=(sign, parse("q"), right), hypotheses=given)


def _contraposed(statement, rng):
    plain = [each for each in statement.hypotheses if each[0] in SIGNS]
    if not plain or operators(*statement.formulas) & (CALCULUS | MOMENTS):
        return None
    chosen = rng.choice(plain)
    given = [each for each in statement.hypotheses if each != chosen]
    claim, denial = ((NEGATED[each[0]], *each[1:]) for each in (chosen, statement.claim))
    return statement._replace(claim=claim, hypotheses=(*given, denial))


def _lifted(statement, rng):
    """A law of numbers, applied inside a sum, a product, an extremum or a mean."""
    sign = statement.claim[0]
    if sign == "!=" or operators(*statement.formulas) & NOT_SCALAR:
        return None
    operator = rng.choice(["sum", "sum", "E", "E", "most", "least", *["prod"] * (sign == "=")])
    x, y = map(parse, ("X", "Y") if operator == "E" else ("a[j]", "b[j]"))
    symbols = {parse("x"): x, parse("y"): y}
    lifted = statement.map(lambda formula: rewrite(formula, lambda part: symbols.get(part, part)))
    if operator == "E":
        return lifted._replace(claim=(sign, *(("E", side) for side in lifted.claim[1:])))
    over = parse("span(1, M)")
    return lifted._replace(
        claim=(sign, *((operator, "j", over, side) for side in lifted.claim[1:])),
        hypotheses=tuple(("all", "j", over, h) if "j" in free(h) else h for h in lifted.hypotheses),
    )


def _added(statement, rng):
    """The sum of the claim and an equation between numbers."""
    other = rng.choice(EQUATIONS)
    if operators(statement.claim) & CALCULUS:
        return None
    sign, *sides = statement.claim
    claim = (sign, *(("+", a, b) for a, b in zip(sides, other.claim[1:], strict=True)))
    return statement._replace(claim=claim, hypotheses=statement.hypotheses + other.hypotheses)


RESTATEMENTS = [_wrapped, _wrapped, _scaled, _named, _named, _contraposed, _lifted, _lifted, _added]


def _damaged(statement, rng):
    """The statement with one small change, which mostly spoils it only at the edge."""
    claim, given, independent, _ = statement
    options = [(rng.choice(_edits(claim, STRONGER, rng) or [claim]), given, independent)] * 2
    for i, hypothesis in enumerate(given):
        edits = _edits(hypothesis, WEAKER, rng)
        options.append((claim, given[:i] + given[i + 1 :], independent))
        for edit in rng.sample(edits, min(2, len(edits))):
            options.append((claim, (*given[:i], edit, *given[i + 1 :]), independent))
    options += [(claim, given, independent[:-1] if independent[2:] else ())] * len(independent)
    for name in sorted(counts(claim) & {"M", "n", "m"}):
        options.append((claim, (*given, parse(f"{name} >= 0")), independent))
    return Statement(*rng.choice(options))


def _edits(formula, signs, rng):
    """Each formula that differs from this one in a single place."""
    return variants(formula, lambda part: slips(part, signs, rng))


def slips(formula, signs, rng):
    """What might be written in the place of the formula, with its parts left alone."""
    kind, *parts = formula
    shift = lambda term: (rng.choice("+-"), term, num(1))  # noqa: E731
    edits = [(other, *parts) for other in signs.get(kind, []) * 2]
    edits += [(TWINS[kind], *parts)] if kind in TWINS else []
    if kind == "num":
        edits += [num(abs(parts[0] + rng.choice((-1, 1)))) if parts[0] else parse("-1")]
    elif kind in ("abs", "floor", "ceil", "neg"):
        edits += parts
    elif kind == "naturals":
        edits += [("ints",)]
    elif kind == "span":
        lower, upper, *skipped = parts
        edits += [(kind, lower, shift(upper), *skipped)] if upper != OPEN else []
        edits += [(kind, lower, upper)] if skipped else []
    elif kind == "all" and parts[1][0] == "span":
        edits += [(kind, parts[0], (*parts[1][:3], parse(rng.choice("k1"))), parts[2])]
    return edits


def _tacit(statement, rng):
    """The statement with the usual bounds left unsaid, as authors leave them."""
    usual = parse("span(1, M)")
    bigs = [part for formula in statement.formulas for part in walk(formula) if part[0] in BIG]

    def unsaid(formula):
        if formula[0] not in ("all", "some") or formula[2][0] != "span" or rng.random() < 0.5:
            return formula
        word, letter, (_, lower, upper, *skipped), body = formula
        if word == "all" and upper in (parse("M"), parse("n")) and bigs:
            return (
                word,
                letter,
                ("span", OPEN if lower == num(1) else lower, OPEN, *skipped),
                body,
            )
        return formula

    statement = statement.map(unsaid)
    mentions = sum(part == parse("M") for formula in statement.formulas for part in walk(formula))
    if (
        all(big[1:3] == ("j", usual) for big in bigs)
        and mentions == len(bigs)
        and rng.random() < 0.3
    ):
        rename = lambda part: ("sym", "|j|") if part == parse("M") else part  # noqa: E731
        return statement.map(lambda formula: rewrite(formula, rename))
    return statement


def _is_clear(statement):
    """Whether the docs give the print just the meaning that it has here."""
    bounds = counts(*statement.formulas)
    parts = {part for formula in statement.formulas for part in walk(formula)}
    if any(p[0] in ("least", "most") and p[1] not in subscripts(p[3]) for p in parts):
        return False  # The notation refuses it.
    if parse("size(S)") in parts and not any(p[0] in BIG and p[2] == parse("S") for p in parts):
        return False  # |S| would be an absolute value.
    if operators(*statement.formulas) & MOMENTS and not any(
        p[0] == "sym" and p[1] in RANDOM for p in parts
    ):
        return False  # Some other symbol would be taken to be random.
    for hypothesis in statement.hypotheses:
        particular = {"k"} if {parse("R[k]"), parse("R[j]")} <= set(walk(hypothesis)) else set()
        if subscripts(hypothesis) - bounds - particular - {"J"}:
            return False  # It would be read as holding for every subscript.
        if hypothesis[0] in ("all", "some") and hypothesis[1] not in free(hypothesis[3]):
            return False
        if hypothesis[0] == "some" and (OPEN in hypothesis[2] or hypothesis[2][1] == "values of s"):
            return False
    return True


def _arguments(statement, rng):
    assuming = [latex(each) for each in statement.hypotheses]
    quantified = [each for each in statement.hypotheses if each[0] in ("all", "some")]
    if len(quantified) == 1 and quantified[0][0] == "all" and rng.random() < 0.25:
        _, letter, over, body = quantified[0]
        if limits := restriction(letter, over):  # The restriction is a hypothesis of its own.
            assuming.remove(latex(quantified[0]))
            assuming += [latex(body), *limits.split(", ")]
    ranges = {part[2] for f in statement.formulas for part in walk(f) if part[0] in BIG}
    if ranges == {parse("span(1, M)")} and rng.random() < 0.5:
        assuming = [re.sub(r"(some }) 1 \\le (.) \\le M$", r"\1 \2", each) for each in assuming]
    rng.shuffle(assuming)
    symbols = {part[1]: part for f in statement.formulas for part in walk(f) if part[0] == "sym"}
    spelled = {
        name: latex(("sym", name, *[parse("i")] * len(symbols[name][2:])))
        for name in RANDOM
        if name in symbols
    }
    arguments = {"claim": latex(statement.claim), "assuming": assuming}
    if spelled:
        arguments["random"] = ", ".join(spelled.values())
    if statement.independent:
        arguments["independent"] = ", ".join(spelled.get(s, s) for s in statement.independent)
    return arguments
