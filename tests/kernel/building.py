"""Symbols, and short ways to write terms, statements and certificates."""

from functools import partial

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.kernel.budget import Budget
from symagg.kernel.names import Name
from symagg.kernel.proof import StatementPremises, check
from symagg.kernel.propositions import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
)
from symagg.kernel.rules import Certificate, Have, Instantiate, Plain
from symagg.kernel.statement import Statement
from symagg.kernel.terms import (
    Binder,
    Declaration,
    Operation,
    Range,
    Rational,
    Sort,
    Unknown,
    Variable,
    term_of,
)
from symagg.statements.lemmas import lemma

PLAIN = Certificate(Plain())


def symbol(letter, **sort):
    return Unknown(Declaration(Name(letter), Sort(**sort)))


class Family:
    def __init__(self, letter, indices=1, arguments=0, **sort):
        self.head = Declaration(Name(letter), Sort(**sort), indices, arguments)

    def __call__(self, *parts):
        return Unknown(self.head, *map(term_of, parts))


x, y, z = map(symbol, "xyz")
n, m = (symbol(letter, numbers="count") for letter in "nm")
p, q = (symbol(letter, numbers="integer") for letter in "pq")
X, Y, Z = (symbol(letter, random=True) for letter in "XYZ")
J = symbol("J", numbers="integer", random=True)
S = symbol("S", kind="set")
a, b, g, f = Family("a"), Family("b"), Family("g", 2), Family("f", 0, 1)
V, W = Family("V", random=True), Family("W", random=True)


def matrix(letter, rows, columns=1, indices=0, **sort):
    head = Declaration(Name(letter), Sort(**sort), indices).shaped((rows, columns))
    return partial(Unknown, head) if indices else Unknown(head)


A, B = (matrix(letter, n, n) for letter in "AB")
u, v = (matrix(letter, n) for letter in "uv")


def number(top, bottom=1):
    return Rational(fmpq(top, bottom))


def op(name, *parts):
    return Operation(name, *map(term_of, parts))


def index(lower, upper, *skipped, serial=0):
    span = Range(term_of(lower), term_of(upper), None, tuple(map(term_of, skipped)))
    return Variable(serial, span)


j, k = index(1, n), index(1, n, serial=1)
t, s = Variable(0, Range()), Variable(0, Range(within=S))


def _binder(name):
    return lambda variable, body: Binder(
        name, variable, term_of(body(variable) if callable(body) else body)
    )


Sum, Prod, Min, Max = map(_binder, ("sum", "prod", "min", "max"))


def _comparison(signs):
    return lambda left, right=0: Comparison(term_of(left), signs, term_of(right))


eq, ne, lt, le, gt, ge = map(
    _comparison, (NIL, NONZERO, NEGATIVE, NONPOSITIVE, POSITIVE, NONNEGATIVE)
)


def every(variable, comparison, *guards):
    return Fact(comparison, (variable,), guards)


def statement(claim, *given, independent=(), **rest):
    facts = tuple(each if isinstance(each, Fact) else Fact(each) for each in given)
    groups = tuple(frozenset(each.head for each in group) for group in independent)
    return Statement(claim, facts, independent=groups, lemmas=lemma, **rest)


def by(rule, *parts):
    return Certificate(rule, parts)


def accepts(stated, certificate=PLAIN):
    """Whether the certificate proves the statement, with the side conditions of its claim."""
    try:
        check(stated, certificate)
    except UndecidedError:
        return False
    return True


def is_plain(stated):
    return bool(in_scope(stated, lambda scope: scope.meets(stated.claim)))


def rewriting(*facts):
    """The certificate by which these hypotheses rewrite a claim until it is plain."""
    found = PLAIN
    for position, fact in reversed(list(enumerate(facts))):
        found = by(Have(Fact(fact), True), by(Instantiate(position)), found)
    return found


def in_scope(stated, work):
    """What `work` gives in the scope of the hypotheses alone, or None if it is refused."""
    try:
        return StatementPremises(stated, Budget()).run(lambda goal: work(goal.scope), [])
    except UndecidedError:
        return None
