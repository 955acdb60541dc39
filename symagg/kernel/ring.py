"""Rational functions over atoms, on FLINT's polynomials. An atom is a term in canonical form."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from math import comb
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx
from flint.utils.flint_exceptions import DomainError

from symagg.errors import LimitError
from symagg.kernel.budget import STEP, Budget, UndefinedError, check_bits, check_terms
from symagg.kernel.terms import Expr, Rational, ordered, product, total

MAX_ATOMS = 2_048
MAX_ATOM_NODES = 10_000
# FLINT's gcd and factoring take dense steps. Past these sizes a polynomial is left whole, which
# costs cancellation but not the test for zero.
TAME_DEGREE = 256
TAME_TERMS = 3_000
SHORT_TERMS = 64

Poly = Any  # An fmpq_mpoly.


class Restart(Exception):
    """The layout has changed, so the work must start again."""


@dataclass
class Layout:
    """What one attempt learns for the next about the atoms that it needs."""

    width: int = 32
    roots: dict[Expr, int] = field(default_factory=dict)
    offsets: dict[Expr, int] = field(default_factory=dict)


def tame(poly: Poly) -> bool:
    return len(poly) <= TAME_TERMS and poly.total_degree() <= TAME_DEGREE


def divides(divisor: Poly, poly: Poly) -> bool:
    try:
        poly / divisor
    except DomainError:
        return False
    return True


def _typical_bits(poly: Poly) -> int:
    return poly.coefficient(len(poly) // 2).height_bits() if poly else 0


class Keyed:
    """A polynomial as a key. Its text would do, but python-flint never frees what it prints."""

    __slots__ = ("_hash", "degrees", "poly")

    def __init__(self, poly: Poly, atoms: dict[int, Expr]) -> None:
        degrees = poly.degrees() if poly else ()
        slots = list(compress(range(len(degrees)), degrees))
        self.poly, self.degrees = poly, {atoms[k]: int(degrees[k]) for k in reversed(slots)}
        self._hash = hash((len(poly), *slots, *self.degrees.values()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self.poly == other.poly


class Ring:
    """The atoms met so far. A newer atom ranks higher, so its relation rewrites it into older."""

    def __init__(self, layout: Layout, budget: Budget) -> None:
        self.layout, self.budget, self.width = layout, budget, layout.width
        self.context = fmpq_mpoly_ctx.get(("x", self.width), "lex")
        self.unit = self.context.constant(1)
        self.slots: dict[Expr, int] = {}
        self.atoms: dict[int, Expr] = {}
        self.relations: dict[Expr, Poly] = {}
        self._forms: dict[Expr, Form] = {}
        self._keys: dict[int, Keyed] = {}  # By identity, which lasts since a key holds its poly.
        self._factors: dict[Keyed, tuple[fmpq, list[tuple[Poly, int]]]] = {}

    def constant(self, value: fmpq | int) -> Form:
        return Form(self, self.context.constant(value), self.unit)

    def form(self, poly: Poly) -> Form:
        return Form(self, poly, self.unit)

    def atom(self, term: Expr) -> Form:
        if (form := self._forms.get(term)) is None:
            if len(self.slots) == self.width:
                if self.width >= MAX_ATOMS:
                    raise LimitError(f"it has more than {MAX_ATOMS:,} distinct quantities")
                self.layout.width = min(4 * self.width, MAX_ATOMS)
                raise Restart
            if term.size > MAX_ATOM_NODES:
                raise LimitError(f"a quantity has more than {MAX_ATOM_NODES:,} parts")
            slot = self.width - 1 - len(self.slots)
            self.slots[term], self.atoms[slot] = slot, term
            form = self._forms[term] = self.form(self.context.gen(slot))
        return form

    def key(self, poly: Poly) -> Keyed:
        """FLINT lists a degree for every slot, which is slow, so short polynomials keep theirs."""
        if (key := self._keys.get(id(poly))) is None:
            key = Keyed(poly, self.atoms)
            if len(poly) <= SHORT_TERMS:
                self._keys[id(poly)] = key
        return key

    def relate(self, atom: Expr, degree: int, power: Poly) -> None:
        """Record that `atom ** degree` equals `power` wherever the atom has a value."""
        self.relations[atom] = self.atom(atom).top ** degree - power

    def reduced(self, poly: Poly) -> Poly:
        for relation in reversed(self.relations.values()):
            poly %= relation
        return poly

    def degrees(self, poly: Poly) -> dict[Expr, int]:
        """The atoms of a polynomial, oldest first, each with its degree."""
        return {} if poly.is_one() else dict(self.key(poly).degrees)

    def lone_atom(self, poly: Poly) -> Expr | None:
        """The atom that the polynomial is, if it is one."""
        if len(poly) == 1 and poly.total_degree() == 1 and poly.leading_coefficient() == 1:
            return next(iter(self.key(poly).degrees))
        return None

    def monomials(self, poly: Poly) -> list[tuple[fmpq, dict[Expr, int]]]:
        """Each term's coefficient, and the powers of its atoms."""
        self.budget.spend(len(poly) * (STEP + 2 * self.width + _typical_bits(poly)))
        if len(poly) == 1:
            return [(poly.leading_coefficient(), self.degrees(poly))]
        present = [(atom, self.slots[atom]) for atom in self.degrees(poly)]
        return [
            (coefficient, {atom: int(powers[slot]) for atom, slot in present if powers[slot]})
            for powers, coefficient in poly.terms()
        ]

    def monomial(self, powers: Iterable[tuple[Expr, int]]) -> Poly:
        product = self.unit
        for atom, power in powers:
            product = product * self.context.gen(self.slots[atom]) ** power
        return product

    def collect(self, poly: Poly, chosen: Callable[[Expr], bool]) -> list[tuple[Poly, Poly]]:
        """The polynomial as pairs of a monomial in the chosen atoms and its coefficient."""
        atoms = {atom for atom in self.degrees(poly) if chosen(atom)}
        if not atoms:
            return [(self.unit, poly)]
        groups: dict[tuple[tuple[Expr, int], ...], Poly] = {}
        for coefficient, powers in self.monomials(poly):
            key = tuple(item for item in powers.items() if item[0] in atoms)
            rest = self.monomial(item for item in powers.items() if item[0] not in atoms)
            groups[key] = groups.get(key, 0) + rest * coefficient
        return [(self.monomial(key), rest) for key, rest in groups.items()]

    def factors(self, poly: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """A constant, and monic factors with their multiplicities."""
        if poly.is_constant():
            return (poly.leading_coefficient() if poly else fmpq(0)), []
        if not tame(poly):
            return poly.leading_coefficient(), self._split(poly)
        if (key := self.key(poly)) not in self._factors:
            self._factors[key] = poly.leading_coefficient(), self._split(poly)
        return self._factors[key]

    def _split(self, poly: Poly) -> list[tuple[Poly, int]]:
        content = poly.term_content()
        found = [(self.atom(atom).top, power) for atom, power in self.degrees(content).items()]
        rest = poly / content / poly.leading_coefficient()
        if rest.is_one() or not tame(rest):
            return found if rest.is_one() else [*found, (rest, 1)]
        self.budget.spend(STEP + 40 * len(rest))
        # In an atom of degree one, all but one factor divide the slope. That spares a factoring.
        if linear := [atom for atom, degree in self.degrees(rest).items() if degree == 1]:
            common = rest.gcd(rest.derivative(self.slots[linear[-1]]))
            return [*found, *self.factors(common)[1], (rest / common, 1)]
        self.budget.spend(10 * STEP + 100 * len(rest) * int(rest.total_degree()))
        return found + [(part / part.leading_coefficient(), int(k)) for part, k in rest.factor()[1]]

    def multiply(self, a: Poly, b: Poly) -> Poly:
        bits = _typical_bits(a) + _typical_bits(b)
        check_bits(bits)
        size = len(a) * len(b) * (1 + bits // 256 + self.width // 256)
        check_terms(size)
        self.budget.spend(STEP // 8 + size)
        return a * b

    def power(self, poly: Poly, exponent: int) -> Poly:
        count = len(poly)
        bits = max((c.height_bits() - 1 for c in poly.coeffs()), default=0)
        bits = (bits + max(count - 1, 0).bit_length()) * exponent
        check_bits(bits)
        if count > 1:
            dense = 1
            for degree in self.degrees(poly).values():
                dense *= degree * exponent + 1
            sparse = comb(exponent + count - 1, count - 1)
            size = min(sparse, dense) * (1 + bits // 64 + self.width // 128)
            check_terms(size)
            self.budget.spend(4 * size)
        return poly**exponent

    def term(self, poly: Poly) -> Expr:
        """The polynomial written as a term, which does not depend on the order of the atoms."""
        parts = []
        for coefficient, powers in self.monomials(poly):
            factors = [
                atom if powers[atom] == 1 else atom ** powers[atom] for atom in ordered(powers)
            ]
            if abs(coefficient) != 1:
                factors.insert(0, Rational(abs(coefficient)))
            parts.append(product(factors) if coefficient > 0 else -product(factors))
        return total(ordered(parts))


class Form:
    """A quotient of polynomials. The bottom is monic."""

    def __init__(self, ring: Ring, top: Poly, bottom: Poly) -> None:
        self.ring, self.top, self.bottom = ring, top, bottom

    def _quotient(self, top: Poly, bottom: Poly) -> Form:
        ring = self.ring
        if bottom.is_one():
            return Form(ring, ring.reduced(top), ring.unit)
        top, bottom = ring.reduced(top), ring.reduced(bottom)
        if not bottom:
            raise UndefinedError("it divides by zero")
        if not top:
            return ring.form(top)
        if not bottom.is_constant():
            ring.budget.spend(STEP + 20 * (len(top) + len(bottom)))
            if tame(top) and tame(bottom):
                common = top.gcd(bottom)
            else:
                common = top.term_content().gcd(bottom.term_content())
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        return Form(ring, top, bottom) if lead == 1 else Form(ring, top / lead, bottom / lead)

    def _lifted(self, other: Form | fmpq | int) -> Form:
        return other if isinstance(other, Form) else self.ring.constant(other)

    def __add__(self, other: Form | fmpq | int) -> Form:
        other, times = self._lifted(other), self.ring.multiply
        if self.bottom == other.bottom:
            self.ring.budget.spend((len(self.top) + len(other.top)) // 16)
            return self._quotient(self.top + other.top, self.bottom)
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        return self._quotient(top, times(self.bottom, other.bottom))

    def __neg__(self) -> Form:
        return Form(self.ring, -self.top, self.bottom)

    def __sub__(self, other: Form | fmpq | int) -> Form:
        return self + -other

    def __mul__(self, other: Form | fmpq | int) -> Form:
        other, times = self._lifted(other), self.ring.multiply
        bottom = self.bottom if other.bottom.is_one() else times(self.bottom, other.bottom)
        return self._quotient(times(self.top, other.top), bottom)

    def __truediv__(self, other: Form | fmpq | int) -> Form:
        other = self._lifted(other)
        return self * Form(self.ring, other.bottom, other.top)

    def __pow__(self, exponent: int) -> Form:
        top, bottom = (self.top, self.bottom) if exponent >= 0 else (self.bottom, self.top)
        if any(atom in self.ring.relations for atom in self.atoms()):
            check_terms(exponent * exponent)
        power = self.ring.power
        return self._quotient(power(top, abs(exponent)), power(bottom, abs(exponent)))

    def __bool__(self) -> bool:
        return bool(self.top)

    def value(self) -> fmpq | None:
        """The rational that the form is, if it is one."""
        if self.top.is_constant() and self.bottom.is_one():
            return self.top.leading_coefficient() if self.top else fmpq(0)
        return None

    def integer(self) -> int | None:
        value = self.value()
        return int(value.p) if value is not None and value.q == 1 else None

    def atoms(self) -> list[Expr]:
        return list(self.ring.degrees(self.top) | self.ring.degrees(self.bottom))

    @cached_property
    def factors(self) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """A constant, and distinct monic factors with multiplicities, negative in the bottom."""
        constant, above = self.ring.factors(self.top)
        if self.bottom.is_one():
            return constant, above
        net = Counter({self.ring.key(part): k for part, k in above})
        net.subtract({self.ring.key(part): k for part, k in self.ring.factors(self.bottom)[1]})
        return constant, [(part.poly, k) for part, k in net.items() if k]

    @cached_property
    def leading(self) -> list[tuple[set[Expr], tuple, fmpq]]:
        """The first two terms of the top: the atoms, exponents and coefficient of each."""
        top, atoms, slots = self.top, self.ring.atoms, range(self.ring.width)
        terms = ((top.monomial(k), top.coefficient(k)) for k in range(min(len(top), 2)))
        return [({atoms[k] for k in compress(slots, powers)}, powers, c) for powers, c in terms]

    def offset(self) -> fmpq:
        """The constant term of a polynomial form, and 0 for any other."""
        if not self.top or not self.bottom.is_one() or any(self.top.monomial(len(self.top) - 1)):
            return fmpq(0)
        return self.top.coefficient(len(self.top) - 1)

    def pieces(self, chosen: Callable[[Expr], bool]) -> list[tuple[Form, Form]]:
        """The form as a sum of coefficient * piece, with the chosen atoms only in the pieces.

        A piece is a monomial over the part of the bottom that holds chosen atoms.
        """
        ring, inside = self.ring, self.ring.unit
        for part, power in ring.factors(self.bottom)[1]:
            if any(map(chosen, ring.degrees(part))):
                inside = inside * part**power
        outside = self.bottom / inside
        splits = len(inside) > 1 and tame(self.top) and tame(inside)
        whole, rest = divmod(self.top, inside) if splits else (0, self.top)
        return [
            (self._quotient(coefficient, outside), self._quotient(monomial, bottom))
            for top, bottom in ((whole, ring.unit), (rest, inside))
            if top
            for monomial, coefficient in ring.collect(ring.reduced(top), chosen)
        ]

    @cached_property
    def term(self) -> Expr:
        top = self.ring.term(self.top)
        return top if self.bottom.is_one() else top / self.ring.term(self.bottom)
