"""Replace defined names by what they stand for, and symbols by their values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from symagg.documents.discourse.tree import Trait
from symagg.documents.scope.facts import Stated, Usage, View
from symagg.documents.scope.recurrences import updates
from symagg.documents.shapes import (
    has_opaque,
    has_tuples,
    integer_of,
    is_closed,
    is_head,
    is_norm,
    key_of,
    letter_of,
    slots,
)
from symagg.errors import LimitError, SymaggError
from symagg.prover import decide, simplified
from symagg.prover.numbers import numeral, rational_value
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Limit,
    Matrix,
    Moment,
    Mul,
    Number,
    Opaque,
    Pow,
    Symbol,
    Term,
    Tuple,
    as_term,
    free_names,
    free_variables,
    fresh_name,
    rebuild,
    substitute,
    walk,
)
from symagg.terms.printing import text

MAX_UNFOLDED = 60_000
MAX_DEFINITION_DEPTH = 24
MAX_WRITTEN_OUT = 500
_LONG = 12
_WEIGHTS = frozenset({"w", "t", "q", "alpha", "lambda", "T"})
_DUMMIES = frozenset("ijkzg")

Bindings = Mapping[Term, Term]
Head = Symbol | Apply


@dataclass(frozen=True)
class Custom:
    """What a convention takes a term for: `body`, with `bindings` in force inside it."""

    body: Term
    description: str
    bindings: tuple[tuple[Term, Term], ...] = ()


@dataclass(frozen=True)
class Depth:
    """How much of the scope to use. A `withheld` symbol or name keeps no value."""

    conventions: bool = False
    values: bool = False
    withheld: frozenset[Term | str] = frozenset()
    only: Stated | None = None  # The one definition to put in, if not all.
    rounds: tuple[tuple[Term, Term], ...] = ()  # Numbers for the letters that count rounds.
    updates: bool = False  # Whether x_{t+1} is put in by x_t.


EVERYTHING = Depth(conventions=True, values=True)


class Unfolding:
    """One pass over some terms, which records the facts and conventions that it used."""

    def __init__(
        self, view: View, depth: Depth, convention: Callable[[Term, Unfolding], Custom | None]
    ) -> None:
        self.view, self.depth, self.convention = view, depth, convention
        self.used: dict[Stated, None] = {}
        self.conventions: dict[str, None] = {}
        self._held: list[Term] = []
        self._open: list[Term] = []
        self._work = 0
        self._done: dict[object, Term] = {}
        self.given: Bindings = {}

    def __call__(self, term: Term, given: Bindings | None = None) -> Term:
        given = given or {}
        self._work += 1
        if self._work > MAX_UNFOLDED or len(self._open) > MAX_DEFINITION_DEPTH:
            raise LimitError("the definitions unfold to a formula that is too large")
        match term:
            case Symbol():
                return self._symbol(term, given)
            case Apply() if not is_norm(term):
                return self._apply(term, given)
            case Opaque(_, letters):
                return replace(term, letters=tuple(given.get(each, each) for each in letters))
            case Big():
                return self._big(term, given)
            case Derivative():
                return self._derivative(term, given)
            case Bound():
                return self._bound(term, given)
            case Limit(body, variable, point):
                body = self._holding(Symbol(variable), body, given)
                if has_opaque(body):
                    raise SymaggError("a limit of something unread is beyond the notation")
                return replace(term, body=body, point=self(point, given))
            case Pow(Symbol() as base, _) if base not in given and not self.fact_for(base):
                if square := self._by_convention(term, given):
                    return square
        named = isinstance(term, Pow) and is_head(term.base)
        written, term = term, rebuild(term, lambda child: self(child, given))
        match term:
            case Moment() if has_opaque(term) and not has_opaque(written):
                raise SymaggError("a mean of something unread, which may be random")
            case Pow(Call("sqrt", (variance,)), Number(power)) if named and power % 2 == 0:
                return variance if power == 2 else variance ** as_term(power / 2)
        return self._by_convention(term, given) or term

    def _holding(self, symbol: Term, body: Term, given: Bindings) -> Term:
        self._held.append(symbol)
        try:
            return self(body, {**given, symbol: symbol})
        finally:
            self._held.pop()

    def _bound(self, term: Bound, given: Bindings) -> Term:
        """Its letter is renamed only if a value that is put in holds it."""
        own = Symbol(term.variable)
        values = (value for key, value in given.items() if key != own and key in walk(term.body))
        letter = Symbol(fresh_name(own.name, frozenset[str]().union(*map(free_variables, values))))
        body = self._holding(letter, term.body, {**given, own: letter})
        if has_opaque(body) and not has_opaque(term.body):
            raise SymaggError(f"something unread may vary with {own.name}")
        term = Bound(term.operator, letter.name, body, term.over and self(term.over, given))
        return self._by_convention(term, {}) or term

    def _named(self, symbol: Symbol, given: Bindings) -> Term:
        """A symbol with its indices worked out, or the argument that it stands for."""
        indices = tuple(self._index(index, given) for index in symbol.indices)
        symbol = Symbol(symbol.name, indices)
        # The f of R(f) is any predictor, of which the candidates f_j are no entries.
        whole = None if symbol.name == "f" else given.get(Symbol(symbol.name))
        if symbol in given or whole is None or whole == Symbol(symbol.name):
            return given.get(symbol, symbol)
        if isinstance(whole, Symbol):
            return Symbol(whole.name, whole.indices + indices)
        return (entry(whole, indices[0]) if len(indices) == 1 else None) or symbol

    def _index(self, index: Term, given: Bindings) -> Term:
        index = self(index, given)
        whole = integer_of(index)
        return index if whole is None else as_term(whole)

    def _symbol(self, symbol: Symbol, given: Bindings) -> Term:
        named = self._named(symbol, given)
        if not isinstance(named, Symbol) or named in self._held:
            return named
        inner = {} if symbol in given or named.name != symbol.name else given
        return (
            self._defined(named, inner)
            or self._updated(named, inner)
            or self._member(named, inner)
            or self._by_convention(named, inner)
            or named
        )

    def _updated(self, member: Symbol, given: Bindings) -> Term | None:
        """`x_3` from `x_{t+1} = x_t - g_t`."""
        depth = self.depth
        for update in updates(self.view, key_of(member)) if depth.values or depth.updates else ():
            values = update.next(member) if depth.updates else update.values(member, self.view)
            if values is not None:
                self.used[update.fact] = None
                return self._inside(member, update.fact.relation.right, {**given, **values})
        return None

    def _member(self, symbol: Symbol, given: Bindings) -> Term | None:
        """`y_2` from `y = (0, 1)`, and a bare `q` from `q(T) = ...`."""
        if symbol.indices:
            whole = self._defined(Symbol(symbol.name, symbol.indices[:-1]), given)
            found = whole and entry(whole, symbol.indices[-1])
            if found:
                return found
        elif name := re.fullmatch(r"nabla\((\w+)\)", symbol.name):
            for fact in (f for f in self.view.bound((name[1], 0, 1)) if f.parameters):
                return self(Apply(symbol, slots(fact.relation.left)), given)
        if not all(map(is_closed, symbol.indices)) and self._is_constrained(symbol):
            return None
        for fact in self.view.bound((symbol.name, len(symbol.indices), 1)):
            head = fact.relation.left
            if slots(head)[-1] == Symbol("T") and Symbol("T") in fact.parameters:
                usual = self._by_convention(symbol, given) if symbol.indices else None
                if usual:
                    return usual
                return self._defined(Apply(symbol, (given.get(Symbol("T"), Symbol("T")),)), given)
        return None

    def _is_constrained(self, family: Symbol) -> bool:
        """Whether this section supposes something of a bare `w_j`, which is then any weights."""
        example = self.view.environment.example
        stated = (f for f in self.view.relations if f.example == example and not f.steps)
        relations = (f.relation for f in stated if family.name in f.names)
        return any(key_of(part) == key_of(family) for each in relations for part in walk(each))

    def _apply(self, call: Apply, given: Bindings) -> Term:
        function = self._named(call.function, given)
        arguments = tuple(
            self._named(each, given) if isinstance(each, Symbol) else self(each, given)
            for each in call.arguments
        )
        if not isinstance(function, Symbol):
            return self._pointwise(function, arguments) or Apply(call.function, arguments)
        call = Apply(function, arguments)
        found = self._defined(call, given) or self._through_name(call, given)
        if found is None and function.name.endswith("'") and len(arguments) == 1:
            found = self._primed(call, given)
        if found is None and (name := re.fullmatch(r"nabla\((\w+)\)", function.name)):
            plain = Apply(replace(function, name=name[1]), arguments)
            at = arguments[0] if self.fact_for(plain) and not arguments[1:] else None
            if isinstance(at, Symbol) and not self.fact_for(at):
                found = self(Derivative(plain, at), given)
        found = found or self._by_convention(call, given)
        if found is not None:
            return found
        # The name of a vector is kept, since R(f_1) is not R of a tuple.
        values = [self(each) if isinstance(each, Symbol) else each for each in arguments]
        kept = (a if has_tuples(v) else v for a, v in zip(arguments, values, strict=True))
        call = Apply(function, tuple(kept))
        return self._defined(call, given) or call

    def _through_name(self, call: Apply, given: Bindings) -> Term | None:
        """`f_1(x_2)` from `f_1 = (0, 2)`, and `q(2)` from a `q` that depends on one variable."""
        body = self._defined(call.function, given)
        if body is None or len(call.arguments) > 1:
            return None
        if letter_of(call.function.name) == "f" or has_tuples(body):
            return self._pointwise(body, call.arguments)
        general = Unfolding(self.view, replace(self.depth, values=False), self.convention)
        general._open = self._open
        variables = free_variables(general(call.function)) - {"n", "M"}
        variables = variables & {letter_of(key_of(call.arguments[0])[0])} or variables
        if len(variables) != 1:
            return None
        return self._defined(call.function, {**given, Symbol(min(variables)): call.arguments[0]})

    def _pointwise(self, body: Term, arguments: tuple[Term, ...]) -> Term | None:
        point = arguments[0]
        if has_tuples(body):
            indexed = isinstance(point, Symbol) and len(point.indices) == 1
            return entry(body, slots(point)[0]) if indexed else None

        def applied(part: Term) -> Term:
            if isinstance(part, Symbol) and letter_of(part.name) == "f":
                return self(Apply(part, arguments))
            return part if isinstance(part, Apply) else rebuild(part, applied)

        return applied(body)

    def _primed(self, call: Apply, given: Bindings) -> Term | None:
        variable = Symbol(fresh_name("t", free_names(call) | {"t"}) + "'" * len(self._held))
        plain = Apply(replace(call.function, name=call.function.name[:-1]), (variable,))
        body = self._holding(variable, plain, given)
        slope = (
            None if body == plain or has_opaque(body) else simplified(Derivative(body, variable))
        )
        return slope and self(slope, {variable: call.arguments[0]})

    def _derivative(self, term: Derivative, given: Bindings) -> Term:
        variable = self._named(term.variable, {})
        body = self._holding(variable, term.body, given)
        if not isinstance(variable, Symbol):
            return term
        if isinstance(body, Symbol) and body != variable:  # dR/dw, where the text has R(w)
            heads = (
                f.relation.left for k in (2, 3) for f in self.view.bound((*key_of(body)[:2], k))
            )
            lists = (head.arguments for head in heads if isinstance(head, Apply))
            call = Apply(body, next((own for own in lists if variable in own), (variable,)))
            unfolded = self._holding(variable, call, given)
            body = body if unfolded == call else unfolded
        if variable.name not in free_names(body) and not is_closed(term.body):
            # dy/dx is not 0 for want of a formula for y.
            return Opaque(f"d {text(body)}/d {text(variable)}", (body, variable))
        point = self(term.variable, given)
        if has_opaque(body):
            raise SymaggError("a derivative of something unread is beyond the notation")
        slope = Derivative(body, variable)
        worked = None if point == variable else simplified(slope)
        return self(worked, {variable: point}) if worked else slope

    def _big(self, big: Big, given: Bindings) -> Term:
        lower, upper = (bound and self._index(bound, given) for bound in (big.lower, big.upper))
        big = replace(big, lower=lower, upper=upper)
        big = replace(big, excluding=tuple(self._index(each, given) for each in big.excluding))
        ranged = self.convention(big, self) if self.depth.values and not lower else None
        if ranged and isinstance(ranged.body, Big):
            big = ranged.body
        first, last = integer_of(big.lower), integer_of(big.upper)
        known = all(integer_of(each) is not None for each in big.excluding)
        if first is not None and last is not None and known and 0 <= last - first < MAX_WRITTEN_OUT:
            indices = (k for k in map(as_term, range(first, last + 1)) if k not in big.excluding)
            parts = [self(big.body, {**given, Symbol(big.index): index}) for index in indices]
            return _written_out(big.operator, parts)
        taken = {name for value in given.values() for name in free_variables(value)}
        taken |= self.view.environment.names(Trait.PARTICULAR)
        index = Symbol(fresh_name(big.index, taken))
        self._held.append(index)
        body = self(big.body, {**given, Symbol(big.index): index})
        self._held.pop()
        return replace(big, index=index.name, body=body)

    def fact_for(self, head: Head) -> tuple[Stated, dict[Term, Term]] | None:
        """The latest usable fact whose left side fits `head`, with its parameters' values."""
        facts = list(self.view.bound(key_of(head)))
        for fact in facts:
            if fact.use is Usage.VALUE and not self.has_value(head):
                continue
            pairs = list(zip(slots(fact.relation.left), slots(head), strict=True))
            bindings = _matched(pairs, fact.parameters)
            if bindings is not None and (not fact.domain or _is_within(fact, bindings, facts)):
                return fact, bindings
        return None

    def has_value(self, head: Head) -> bool:
        environment = self.view.environment
        withheld = self.depth.withheld.union(environment.limits, environment.withheld)
        return self.depth.values and head not in withheld and key_of(head)[0] not in withheld

    def _defined(self, head: Head, given: Bindings) -> Term | None:
        found = None if head in self._open else self.fact_for(head)
        if found is None or self.depth.only not in (None, found[0]):
            return None
        fact, bindings = found
        body, moved = fact.relation.right, (old for old, new in bindings.items() if old != new)
        if has_opaque(body) and any(
            slots(p) or key_of(p)[0] not in free_names(body) for p in moved
        ):
            return None  # An unread part takes a new value only for a letter that it shows.
        self.used[fact] = None
        return self._inside(head, body, {**given, **bindings})

    def _by_convention(self, term: Term, given: Bindings) -> Term | None:
        if not self.depth.conventions or term in self._open:
            return None
        self.given = given
        meaning = self.convention(term, self)
        if meaning is None:
            return None
        if meaning.description:
            self.conventions[meaning.description] = None
        return self._inside(term, meaning.body, {**given, **dict(meaning.bindings)})

    def _inside(self, head: Term, body: Term, given: Bindings) -> Term:
        if slots(head):  # A head with indices of its own does not depend on the sums around it.
            idle = set(map(Symbol, _DUMMIES - free_names(body)))
            given = {k: v for k, v in given.items() if k not in idle}
        key = (head, body, frozenset(given.items()), tuple(self._held))
        if key not in self._done:
            self._open.append(head)
            try:
                self._done[key] = self._collapsed(self(body, given))
            finally:
                self._open.pop()
        return self._done[key]

    def _collapsed(self, term: Term) -> Term:
        """Long exact arithmetic as its result, since a risk may be put in many times."""
        if free_names(term):
            return term
        parts = list(walk(term))
        rough = any(isinstance(p, Number) and p.places for p in parts)
        value = None if rough or len(parts) < _LONG else rational_value(term)
        return term if value is None else numeral(value)


def _is_within(fact: Stated, bindings: Bindings, pieces: list[Stated]) -> bool:
    """Whether a definition's domain holds its arguments. Its own letters are taken to lie there,
    unless the function is defined piece by piece."""
    if all(old == new for old, new in bindings.items()):
        return all(piece.domain in ((), fact.domain) for piece in pieces)
    stated = (each.map(lambda side: substitute(side, bindings)) for each in fact.domain)
    return all(
        each.sign != "in" and decide(each, refute=False).status == "proved" for each in stated
    )


def _matched(
    pairs: Sequence[tuple[Term, Term]], parameters: frozenset[Term]
) -> dict[Term, Term] | None:
    bindings: dict[Term, Term] = {}
    for pattern, actual in pairs:
        if pattern in parameters:
            if _is_predictor(actual) and key_of(pattern)[0] in _WEIGHTS:
                return None  # R(w) says nothing of R(f_1).
            if bindings.setdefault(pattern, actual) != actual:
                return None
        elif slots(pattern) and key_of(pattern) == key_of(actual):  # f(x_i) with i a parameter
            inner = _matched(list(zip(slots(pattern), slots(actual), strict=True)), parameters)
            if inner is None or any(bindings.setdefault(p, new) != new for p, new in inner.items()):
                return None
        elif pattern != actual:
            return None
    return bindings


def _is_predictor(term: Term) -> bool:
    return isinstance(term, Symbol) and letter_of(term.name) == "f"


def entries(vector: Term) -> tuple[Term, ...]:
    """The entries of a tuple, or of sums and multiples of tuples. Anything else has none."""
    if not _is_linear(vector):
        return ()
    products = (part.factors for part in walk(vector) if isinstance(part, Mul))
    if any(sum(map(has_tuples, factors)) > 1 for factors in products):
        return ()
    sizes = {len(part.items) for part in walk(vector) if isinstance(part, Tuple)}
    found = (entry(vector, as_term(k + 1)) for k in range(min(sizes) if len(sizes) == 1 else 0))
    return tuple(filter(None, found))


def _is_linear(term: Term) -> bool:
    """Whether no tuple stands in a norm or a product of matrices, or as the ends of an integral."""
    whole = ("norm", "inner", "transpose", "diag")
    return not any(
        isinstance(part, Bound | Matrix)
        or is_norm(part)
        or (isinstance(part, Call) and part.name in whole)
        for part in walk(term)
    )


def entry(vector: Term, index: Term) -> Term | None:
    """Entry `index` of a tuple, or of sums and multiples of tuples."""
    constant = all(len(set(part.items)) == 1 for part in walk(vector) if isinstance(part, Tuple))
    position = 1 if constant and isinstance(index, Symbol) else integer_of(index)
    if position is None or not has_tuples(vector) or not _is_linear(vector):
        return None
    if not all(1 <= position <= len(p.items) for p in walk(vector) if isinstance(p, Tuple)):
        return None

    def pick(part: Term) -> Term:
        return part.items[position - 1] if isinstance(part, Tuple) else rebuild(part, pick)

    return pick(vector)


def _written_out(operator: str, parts: list[Term]) -> Term:
    if len(parts) == 1:
        return parts[0]
    if operator == "sum":
        return Add(tuple(parts)) if parts else ZERO
    if operator == "prod":
        return Mul(tuple(parts)) if parts else ONE
    if not parts:
        raise SymaggError(f"a {operator}imum over nothing has no value")
    return Call(operator, tuple(parts))
