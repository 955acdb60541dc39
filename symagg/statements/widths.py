"""What print shows of whether a name is a number, or a vector or matrix."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeGuard

from symagg.errors import UndecidedError
from symagg.kernel.names import named
from symagg.statements.occurrences import Shape, parts_of, shape_of, shifted
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Div,
    Matrix,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_names,
)

SQUARE = ("definite", "semidefinite", "symmetric")
_OF_MATRICES = ("transpose", "trace", "det", "inverse", "diag", "entry", "identity", "ones")
_OF_VECTORS = ("norm", "inner")
_NUMBERS = frozenset({*"cknpst", "alpha", "eta", "gamma", "lambda", "rho", "sigma", "tau"})
_SIZES = frozenset("KMNT")
_COVARIANCES = ("Sigma", "Lambda", "Omega")


def is_head(term: Term) -> TypeGuard[Symbol | Apply]:
    return isinstance(term, Symbol | Apply)


def heads_in(term: Term | Relation) -> list[Symbol | Apply]:
    return parts_of(term, Symbol | Apply)


def is_capital(term: Term) -> bool:
    return is_head(term) and named(shape_of(term)[0]).letter.istitle()


class Widths:
    """The `wide` names so far. The `strong` ones cannot be numbers, and the `narrow` ones are."""

    def __init__(self, relations: Sequence[Relation], hints: Collection[Shape]) -> None:
        parts = [part for each in relations for part in parts_of(each, Term)]
        heads = {shape_of(part) for part in parts if is_head(part)}
        stated = {
            each.left: each.right
            for each in relations
            if isinstance(each.right, Space) and is_head(each.left)
            if each.right.dimensions and each.right.kind not in ("set", "law", "interval")
        }
        self.declared = {shape_of(head): space for head, space in stated.items()}
        _refuse_unlike_members(stated, [part for part in parts if isinstance(part, Symbol)])
        bold = {key for key in heads if named(key[0]).font == "bold" and not key[2]}
        marked = (children(p)[0] for p in parts if _is_norm(p) or _is_call(p, "transpose"))
        spaces = (r for r in relations if isinstance(r.right, Space))
        ordered = (r.left for r in spaces if getattr(r.right, "kind", "") in SQUARE)
        lone = {shape_of(each) for each in (*marked, *ordered) if is_head(each)}
        self.strong = bold | lone | self.declared.keys()
        self.has_frobenius = ("norm_F", 0, 1) in heads
        self.has_arrays = any(map(_is_array, parts))
        self.wide, self.doubt, self.is_exact = set(self.strong), "", True
        if not (self.wide or self.has_arrays or heads.intersection(hints)):
            self.wide |= (suspects := set(_suspects(parts)))
            self.doubt = f"{min(suspects)[0]} may be a number" if suspects else ""
            if not suspects:
                return
        capitals = (key for key in heads.intersection(hints) if named(key[0]).letter.istitle())
        self.strong |= {key for key in capitals if key[0] not in _SIZES}
        found = (head for part in (*parts, *relations) for head in _numbers(part))
        self.narrow = {shape_of(head) for head in found if is_head(head)} - self.strong
        self.narrow |= {(s.name, 0, 0) for r in relations for s in parts_of(r, Space) if s.name}
        self.narrow |= {(p.over or p.index, 0, 0) for p in parts if isinstance(p, Big)}
        self.narrow |= {key for key in heads if (key[0], 0, 0) in self.declared and key[1]}
        self.strong |= heads.intersection(hints) - self.narrow
        self.wide = (self.wide | self.strong) - self.narrow
        defined = (each.left for each in relations[1:] if each.sign == "=" and is_head(each.left))
        self._defined = set(map(shape_of, defined))
        sizes = {size for space in self.declared.values() for size in space.dimensions}
        equations = [each for each in relations[1:] if each.sign == "=" and each.left in sizes]
        self.equal = {each.left: each.right for each in equations}
        spoken = (h for r in relations[1:] if r.sign != "in" for h in heads_in(r) if h in sizes)
        self.is_exact = set(spoken) <= {side for each in equations for side in children(each)}

    def is_constant(self, term: Term) -> bool:
        """Whether a name is the identity, or a matrix of zeros or of ones."""
        if not isinstance(term, Symbol) or (key := shape_of(term)) not in self.wide:
            return False
        name = named(term.name)
        plain = not name.accents and key not in self._defined and key not in self.declared
        return name.letter in ("0", "1") or (name.letter == "I" and plain)

    def is_uniform(self, key: Shape) -> bool:
        """Whether a function takes the same shapes wherever it is used, as a density does not."""
        name = named(key[0])
        return len(name.letter) < 4 and name.letter not in ("p", "q", "P", "h", "H", "vec", "N")

    def may_be_matrix(self, term: Term) -> bool:
        """Whether a factor is a capital that is no usual size, or holds one as a term."""
        if isinstance(term, Pow | Neg | Add):
            parts = children(term)[: 1 if isinstance(term, Pow) else None]
            return any(map(self.may_be_matrix, parts))
        if isinstance(term, Mul):
            return self.may_be_matrix(term.factors[-1])
        if not isinstance(term, Symbol) or shape_of(term) in self.narrow:
            return False
        return is_capital(term) and (term.name not in _SIZES) and named(term.name).font != "cal"

    def may_have_operator_norm(self, term: Term) -> bool:
        """Whether what has a plain norm is as likely a matrix. X, Y and Z are often vectors."""
        letters = {named(shape_of(head)[0]).letter for head in heads_in(term) if is_capital(head)}
        return self.may_be_matrix(term) and (self.has_frobenius or letters.isdisjoint("XYZ"))

    def may_follow(self, factor: Term) -> bool:
        """Whether a factor after a matrix is likely a vector. Authors write numbers first."""
        return not (is_head(factor) and named(shape_of(factor)[0]).letter in _NUMBERS)

    def widen(self, term: Term) -> bool:
        """Make a name wide, so that a term is. False if none can be."""
        if is_head(term):
            key = shape_of(term)
            density = (
                key[2] and not self.is_uniform(key) and named(key[0]).letter not in ("vec", "h")
            )
            if key in self.wide or key in self.narrow or density:
                return False
            self.wide.add(key)
            self.strong |= {key} if self.may_be_matrix(term) else set()
            return True
        if isinstance(term, Add):
            return any(self.widen(each) for each in term.terms)
        if isinstance(term, Mul):
            ranked = sorted(term.factors, key=self.may_follow)[::-1]
            return any(map(self.widen, ranked))
        linear = isinstance(term, Neg | Div | Derivative) or (
            isinstance(term, Big) and term.operator == "sum"
        )
        linear |= isinstance(term, Moment) and term.name != "dependence"
        linear |= (
            isinstance(term, Pow) and shifted(term.exponent)[0] is None and self.may_be_matrix(term)
        )
        if isinstance(term, Bound) and term.operator.startswith("arg"):
            return self.widen(Symbol(term.variable))
        linear |= isinstance(term, Bound) and term.operator in ("int", "at", "draw")
        return linear and self.widen(children(term)[0])


def _refuse_unlike_members(stated: Mapping[Symbol | Apply, Space], used: Sequence[Symbol]) -> None:
    """The members of a family have one shape, and that of W_1 says nothing of W_2."""
    for key in dict.fromkeys(shape_of(head) for head in stated if children(head)):
        own = [head for head in stated if shape_of(head) == key]
        numbered = not any(free_names(index) for head in own for index in children(head))
        others = any(shape_of(each) == key and each not in own for each in used)
        if len({stated[head].dimensions for head in own}) > 1 or (numbered and others):
            raise UndecidedError(f"the members of {key[0]} may differ in shape; name them apart")


def _is_call(part: Term, name: str) -> bool:
    return isinstance(part, Call) and part.name == name


def _is_norm(part: Term) -> bool:
    named_so = isinstance(part, Apply) and named(part.function.name).letter == "norm"
    return named_so or _is_call(part, "norm")


def _is_array(part: Term) -> bool:
    if isinstance(part, Apply):
        name = named(part.function.name)
        return name.letter == "norm" or "nabla" in name.marks
    if isinstance(part, Space):
        return part.kind in SQUARE
    return isinstance(part, Matrix) or (
        isinstance(part, Call) and part.name in (*_OF_MATRICES, *_OF_VECTORS)
    )


def _suspects(parts: Sequence[Term]) -> Iterator[Shape]:
    """The capitals of (AB)^-1 and |Sigma|, which numbers are seldom written as."""
    for part in parts:
        if isinstance(part, Pow) and part.exponent == Neg(ONE) and isinstance(part.base, Mul):
            capitals = [f for f in part.base.factors if isinstance(f, Symbol) and is_capital(f)]
            found = [shape_of(each) for each in capitals if each.name not in _SIZES]
            yield from found if found[1:] else ()
        elif isinstance(part, Call) and part.name == "abs":
            keys = map(shape_of, heads_in(part))
            yield from (key for key in keys if named(key[0]).letter in _COVARIANCES and not key[2])


def _numbers(part: Term | Relation) -> Sequence[Term]:
    """The parts of a term that can only be numbers."""
    match part:
        case Div(_, bottom):
            return (bottom, *(children(bottom) if isinstance(bottom, Pow) else ()))
        case Pow(base, exponent):
            whole = shifted(exponent)[0] is None and shifted(exponent)[1] is not None
            terms = base.terms if isinstance(base, Add) else (base,)
            bases = (each.operand if isinstance(each, Neg) else each for each in terms)
            return (
                exponent,
                *(
                    each
                    for each in bases
                    if not (is_capital(each) and (whole or exponent in _HALVES))
                ),
            )
        case Call(name, arguments) if name not in (*_OF_MATRICES, *_OF_VECTORS, "abs", "where>"):
            return arguments
        case Add(terms) if any(isinstance(each, Number) and each != ZERO for each in terms):
            return [each.operand if isinstance(each, Neg) else each for each in terms]
        case Relation(left, "in", Space("reals" | "integers" | "naturals", ())):
            return (left,)
        case Relation(left, sign, right) if sign[0] in "<>" or (
            isinstance(right, Number) and right != ZERO
        ):
            return (left, right)
        case Symbol(_, indices) | Apply(Symbol(_, indices)):
            return indices
        case Big() | Space("reals" | "simplex"):
            return children(part)[isinstance(part, Big) :]
    return ()


_HALVES = (ONE / 2, Neg(ONE / 2), Neg(ONE) / 2)
