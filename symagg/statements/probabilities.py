"""Probabilities as means of indicators, and what a named law or a density says."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.names import named
from symagg.statements.laws import Law, law_of
from symagg.statements.occurrences import parts_of
from symagg.statements.variates import Variates
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Bound,
    Call,
    Event,
    Moment,
    Opaque,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    free_indices,
    free_names,
    free_variables,
    rebuild,
    signs_of,
)
from symagg.terms.printing import text

_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_EVENTS = frozenset("ABCDEFGH")


class Probabilities(NamedTuple):
    """Each relation becomes some `relations`. The `customs` hold of all probabilities."""

    relations: list[list[Relation]]
    customs: list[Relation]
    notes: tuple[str, ...] = ()  # The conventions that were taken.
    doubt: str = ""  # Why a finite model would be no counterexample.
    conditional: frozenset[str] = frozenset()  # Any independence of these is given a parameter.


def _everywhere(change: Callable[[Term], Term], term: Term) -> Term:
    return change(rebuild(term, partial(_everywhere, change)))


def with_probabilities(
    relations: Sequence[Relation], random: Collection[str] = ()
) -> Probabilities:
    """The claim comes first. The names in `random` are known to be so."""
    parts = [part for each in relations for part in parts_of(each, Apply | Moment | Event | Space)]
    if not any(map(_is_of_chance, parts)):
        return Probabilities([[each] for each in relations], [])
    variates = Variates([each.map(partial(_everywhere, _as_mean)) for each in relations], random)
    laws = variates.laws
    densities = _Densities(relations, [part for part in parts if isinstance(part, Apply)])
    changes = [_as_mean, densities.changed, _single_law(parts), variates.worked_out]
    for change in changes:
        relations = [each.map(partial(_everywhere, change)) for each in relations]
    named_laws = [*laws.values(), *densities.laws]
    notes = [law.entry["says"] for law in named_laws if "says" in law.entry] + densities.notes
    unsure = (
        f"texts differ on whether {law.entry['says']}" for law in named_laws if not law.is_certain
    )
    doubt = next(unsure, "") or densities.doubt or variates.doubt(relations)
    doubt = doubt or _primed(relations)
    conditional = frozenset(variates.conditional)
    stated = [
        [] if _is_given_a_parameter(each, conditional) else list(_stated(each, laws, relations))
        for each in relations[1:]
    ]
    ranges = list(_values_taken(relations))
    notes += [f"{text(each.right)} holds all the values of {text(each.left)}" for each in ranges]
    customs = [*densities.marginals(relations), *ranges]
    said = tuple(dict.fromkeys(notes))
    return Probabilities([[relations[0]], *stated], customs, said, doubt, conditional)


def _is_given_a_parameter(relation: Relation, conditional: frozenset[str]) -> bool:
    """Draws from a law with a random parameter are independent only given that."""
    x = relation.left
    plain = isinstance(x, Moment) and x.name == "dependence" and not x.given
    return plain and not conditional.isdisjoint(free_names(x))


def _is_of_chance(part: Term) -> bool:
    if isinstance(part, Apply):
        return named(signs_of(part)[0]).letter in ("p", "P") or bool(law_of(part))
    return not isinstance(part, Moment | Space) or getattr(part, "name", "") not in (
        "E",
        "Var",
        "Cov",
        "",
    )


def _event(term: Term) -> Term | None:
    """A, its complement, or a relation."""
    match term:
        case Event("is", (inner,)):
            return _event(inner) or (term if isinstance(inner, Symbol) else None)
        case Event():
            return term
        case Pow(base, Symbol("c", ())) if whole := _event(base):
            return Event("not", (whole,))
        case Symbol(spelling, indices) if (name := named(spelling)).letter in _EVENTS:
            if name.marks in ((), ("cal",)):
                return Event("is", (term,))
            if name.marks == ("bar",):
                return Event(
                    "not", (Event("is", (Symbol(str(name._replace(marks=())), indices),)),)
                )
    return None


def _as_mean(term: Term) -> Term:
    """P(X > 0, A | Y) as a mean, unless it is no probability of events."""
    if isinstance(term, Event) and term.sign == "is":
        if (found := _event(term)) is None:
            raise UndecidedError(f"{text(term.parts[0])} is not known to be an event")
        return found
    if isinstance(term, Moment) and term.name.endswith("|"):  # Given A^c, which is no power.
        given = ((isinstance(each, Pow) and _event(each)) or each for each in term.given)
        return Moment(term.name, (*term.operands, *given))
    if not isinstance(term, Apply) or (name := named(signs_of(term)[0])).letter not in ("p", "P"):
        return term
    sides: list[list[Term]] = [[]]
    signs, arguments = signs_of(term)[1], term.arguments
    for k, argument in enumerate(arguments):
        before, after = ("", *signs)[k], (*signs, "")[k]
        sides += [[]] * (before == "|")
        if after in _COMPARISONS:
            sides[-1].append(Event(after, arguments[k : k + 2]))
        elif before not in _COMPARISONS:
            if sides[1:] and isinstance(argument, Event) and argument.sign == "is":
                (argument,) = argument.parts  # A letter that is given may be a random variable.
            sides[-1].append((name.letter == "P" and _event(argument)) or argument)
    plain = set(signs) <= {*_COMPARISONS, ",", "|"} and len(sides) <= 2
    if (
        not plain
        or name.accents
        or name.primes
        or not all(isinstance(each, Event) for each in sides[0])
    ):
        return term
    subject = Event("and", tuple(sides[0])) if sides[0][1:] else sides[0][0]
    if not (law := (*map(Symbol, name.labels), *term.function.indices)):
        return Moment("E|", (subject, *sides[1])) if sides[1:] else Moment("E", (subject,))
    return term if sides[1:] else Moment("E_", (subject, Opaque(",".join(map(text, law)), law)))


def _single_law(parts: Sequence[Term]) -> Callable[[Term], Term]:
    """A mean under the one law that there is, drawn by name, is a plain mean."""
    moments = [part for part in parts if isinstance(part, Moment)]
    laws = {each.given[0] if each.name.endswith("_") else None for each in moments}
    nested = any(parts_of(operand, Moment) for each in moments for operand in each.operands)
    stated = any(isinstance(part, Space) and part.kind == "law" for part in parts)
    law = laws.pop() if len(laws) == 1 and not (nested or stated) else None
    if not isinstance(law, Opaque) or "sim" not in law.spelling or "_" in law.spelling:
        return lambda term: term
    return lambda t: (
        Moment(t.name[:-1], t.operands) if isinstance(t, Moment) and t.given == (law,) else t
    )


def _stated(
    relation: Relation, laws: dict[Term, Law], others: Sequence[Relation]
) -> Iterator[Relation]:
    """What a hypothesis says: a law gives two moments, and independence a covariance."""
    x = relation.left
    if isinstance(relation.right, Space) and relation.right.kind == "law" and (law := laws.get(x)):
        is_vector = "joint" in law.entry and any(map(str.istitle, free_names(law.parameters[-1])))
        found = [] if is_vector else law.given
        if any(
            free_names(x) - free_indices(x) & free_names(each)
            for each in others
            if each != relation
        ):
            found += law.within(x)
            moments = (("E", "mean"), ("Var", "variance"))
            found += [Relation(Moment(m, (x,)), "=", law.formula(law.entry[k])) for m, k in moments]
        yield from (_like(relation, each) for each in found if free_names(each))
    elif isinstance(x, Moment) and x.name == "dependence":
        events = list(map(_event, x.arguments))
        if _are_events(x.operands, others) and all(events):
            first, second, *given = filter(None, events)
            chances = (
                Moment("E" + "|" * bool(given), (e, *given))
                for e in (first * second, first, second)
            )
            both, a, b = chances
            yield _like(relation, Relation(both, "=", a * b))
        elif any(_are_events([each], others) for each in x.given):
            raise UndecidedError("independence given an event is read only of events")
        elif all(isinstance(each, Symbol) for each in x.operands):
            yield relation
            if not x.given and free_indices(x):
                yield _like(relation, Relation(Moment("Cov", x.operands), "=", ZERO))
        else:
            raise UndecidedError("independence is read only of one symbol from another")
    else:
        yield relation


def _event_names(relations: Sequence[Relation]) -> set[str]:
    used = (part for each in relations for part in parts_of(each, Event) if part.sign == "is")
    return {symbol.name for part in used for symbol in part.parts if isinstance(symbol, Symbol)}


def _primed(relations: Sequence[Relation]) -> str:
    names = _event_names(relations)
    both = sorted(name for name in names if name + "'" in names)
    return f"{both[0]}' may be the complement of {both[0]}" if both else ""


def _are_events(terms: Sequence[Term], relations: Sequence[Relation]) -> bool:
    """Whether one of them is used as an event. A and B may as well be random variables."""
    names = _event_names(relations)
    return any(t.name in names if isinstance(t, Symbol) else _event(t) for t in terms)


def _like(origin: Relation, relation: Relation) -> Relation:
    if not isinstance(origin, Quantified) or free_variables(relation).isdisjoint(origin.names):
        return relation
    return Quantified(
        relation.left, relation.sign, relation.right, origin.names, origin.restrictions, origin.some
    )


def _is_entire(over: str | None) -> bool:
    return over is None or named(over).font == "cal"


def _values_taken(relations: Sequence[Relation]) -> Iterator[Relation]:
    """A sum over the x of P(X = x) runs over all the values that X takes."""
    for big in (big for each in relations for big in parts_of(each, Big)):
        if big.operator == "sum" and big.lower is None and _is_entire(big.over):
            for event in parts_of(big.body, Event):
                values = Space("set", name=big.over or f"values of {big.index}")
                if event.sign == "=" and Symbol(big.index) in event.parts:
                    others = (each for each in event.parts if big.index not in free_names(each))
                    yield from (Relation(each, "in", values) for each in others if free_names(each))


def _variables(calls: Sequence[Apply]) -> list[str]:
    arguments = (each for call in calls for each in call.arguments)
    return sorted({each.name for each in arguments if isinstance(each, Symbol)})


class _Densities:
    """Where p has a bar, or several numbers of arguments, its letters say which density it is."""

    def __init__(self, relations: Sequence[Relation], calls: Sequence[Apply]) -> None:
        self.laws = [law for call in calls if (law := law_of(call))]
        self.supports = {c.arguments[0]: law for c in calls if (law := law_of(c))}
        own = [call for call in calls if self._is_density(call)]
        marked = any("|" in signs_of(call)[1] for call in own)
        self.is_on = marked or len({len(call.arguments) for call in own}) > 1
        self._namesakes: dict[str, list[str]] = {}
        for call in own:
            names = [named(name).letter for name in _variables([call])]
            for letter in (each for each in names if names.count(each) > 1):
                self._namesakes[letter] = [n for n in _variables(own) if named(n).letter == letter]
        self.joints: dict[tuple[Term, ...], None] = {}
        self.notes = ["p(x | y) is p(x, y)/p(y), for one joint density"] * self.is_on
        indexed = self.is_on and any(map(free_indices, own))
        letters = {"p", "P"}.union(*map(free_names, own))
        tied = any(each.sign == "=" and free_names(each) & letters for each in relations[1:])
        self.doubt = "densities of members of a family may be linked" * indexed
        if self.is_on and (tied or relations[0].sign != "="):
            self.doubt = "values of a density and of its marginals cannot be chosen freely"

    def _is_density(self, call: Apply) -> bool:
        stem, signs = signs_of(call)
        symbols = all(isinstance(each, Symbol) for each in call.arguments)
        plain = set(signs) <= {",", "|"} and signs.count("|") < 2 and not call.function.indices
        return stem in ("p", "P") and symbols and plain and _as_mean(call) == call

    def _letter(self, spelling: str) -> str:
        """The x' of a sum is another value of x, unless one density has both."""
        letter = named(spelling).letter
        namesakes = self._namesakes.get(letter, [])
        return letter.title() + "v" * (namesakes.index(spelling) if namesakes else 0)

    def _joint(self, arguments: Sequence[Term]) -> Term:
        if not arguments:
            return ONE
        ordered = tuple(sorted(set(arguments), key=text))
        self.joints[ordered] = None
        symbols = [each for each in ordered if isinstance(each, Symbol)]
        letters = (
            self._letter(each.name) + "".join(text(k) for k in each.indices if not free_names(k))
            for each in symbols
        )
        indices = tuple(k for each in symbols for k in each.indices if free_names(k))
        joint = Apply(Symbol("p_" + "".join(letters), indices), ordered)
        return Call("where>=", (joint, joint))

    def changed(self, term: Term) -> Term:
        if isinstance(term, Bound) and term.operator == "int" and term.over is None:
            law = self.supports.get(Symbol(term.variable))
            if law and not law.is_discrete and "joint" not in law.entry:
                return Bound("int", term.variable, term.body, law.support)
        if not (self.is_on and isinstance(term, Apply) and self._is_density(term)):
            return term
        signs = signs_of(term)[1]
        if "|" not in signs:
            return self._joint(term.arguments)
        return self._joint(term.arguments) / self._joint(term.arguments[signs.index("|") + 1 :])

    def marginals(self, relations: Sequence[Relation]) -> Iterator[Relation]:
        """A density sums or integrates to that of its other letters, and a named one to 1."""
        for binder in dict.fromkeys(b for each in relations for b in parts_of(each, Big | Bound)):
            total: Callable[[Term], Term]
            if isinstance(binder, Big):
                letter, entire = binder.index, binder.lower is None and _is_entire(binder.over)
                total = partial(Big, "sum", letter, over=binder.over)
            else:
                region = binder.over.name if isinstance(binder.over, Space) else binder.over and "?"
                letter, entire = binder.variable, _is_entire(region)
                total = partial(Bound, "int", letter, over=binder.over)
            if not entire or binder.operator not in ("sum", "int"):
                continue
            for arguments in [each for each in self.joints if Symbol(letter) in each]:
                others = [each for each in arguments if each != Symbol(letter)]
                yield Relation(total(self._joint(arguments)), "=", self._joint(others))
            for call in parts_of(binder.body, Apply) if binder.operator == "int" else ():
                if law_of(call) and call.arguments[0] == Symbol(letter):
                    yield Relation(total(call), "=", ONE)
