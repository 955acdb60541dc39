"""The notation of combining predictions: risks, weights and aggregates of the data in scope."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property

from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import Usage, View
from symagg.documents.scope.unfolding import Custom, Unfolding
from symagg.documents.shapes import (
    RISKS,
    fraction_of,
    has_tuples,
    integer_of,
    is_closed,
    key_of,
    letter_of,
    slots,
    symbols_in,
)
from symagg.notation import Names, read
from symagg.prover.numbers import rational_value
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Call,
    Relation,
    Symbol,
    Term,
    Tuple,
    as_term,
    substitute,
    walk,
)
from symagg.terms.printing import text

_LOSSES = (*RISKS, "L")
_AGGREGATES = ("f_w", "f_T", "hat(f)_w", "hat(f)_T")
_HEATED = "w_j is the exponential weight w_j(T)"
_UNIFORM = "the prior is uniform"
_RISK, _MEAN_LOSS = "the risk is the mean squared error", "R_j the mean loss"
Data = tuple[tuple[Term, ...], tuple[tuple[Term, ...], ...], tuple[Term, ...] | None]
_T, _W = Symbol("T"), Symbol("w")


@cache
def formula(tex: str) -> Term:
    return read(tex, Names(functions=frozenset("fgRw"), variables=frozenset("p")))


class Aggregation:
    """The field's conventions at one place. Each gives way to a definition in the text."""

    def __init__(self, view: View) -> None:
        self.view, self.section = view, view.environment.section
        self.topics, self.names = self.section.topics, {each.name for each in self.section.symbols}

    def vector(self, name: str, *indices: Term) -> tuple[Term, ...] | None:
        """The data of `y` or of `f_1`: a tuple, its entries one by one, or one number."""
        entries: dict[int, Term] = {}
        count = len(indices)
        for key in ((name, count, 0), (name, count + 1, 0), (name, count, 1)):
            for fact in self.view.bound(key):
                head, value = fact.relation.left, fact.relation.right
                if slots(head)[:count] != indices:
                    continue
                if key == (name, count, 0) and isinstance(value, Tuple):
                    return value.items
                rest = slots(head)[count:]
                if rest and rest[0] in fact.parameters and is_closed(value):  # f_1(x) = 0
                    return (value,)
                position = integer_of((*rest, *slots(rest[0]))[-1]) if rest else 1
                if position is not None and fact.use is Usage.VALUE:
                    entries.setdefault(position, value)
        complete = entries and set(entries) == set(range(1, len(entries) + 1))
        return tuple(entries[k] for k in sorted(entries)) if complete else None

    @cached_property
    def response(self) -> str:
        given = [name for name in "yY" if self.vector(name)]
        return (given or [name for name in "yY" if name in self.names] or ["y"])[0]

    @cached_property
    def y(self) -> tuple[Term, ...] | None:
        return self.vector(self.response)

    @cached_property
    def count(self) -> int | None:
        """The number of candidates: as many as have data, or two in a text that names two."""
        numbered = {
            integer_of(symbol.indices[0])
            for symbol in self.section.symbols
            if symbol.indices and symbol.name in ("f", "w", "pi", *RISKS)
        }
        with_data = {
            integer_of((*slots(slot), slot)[0])
            for fact in self.view.local()
            if key_of(fact.relation.left)[0] == "f"
            or (fact.use is Usage.VALUE and key_of(fact.relation.left)[0] in _LOSSES)
            for slot in slots(fact.relation.left)[:1]
            if key_of(slot)[0] in ("", "f")
        } - {None}
        if len(with_data) > 1 and with_data == set(range(1, len(with_data) + 1)):
            return len(with_data)
        if weights := self.vector("w"):
            return len(weights) if len(weights) > 1 else None
        paired = (
            _W in self.section.symbols and None not in numbered and "w" not in self.section.families
        )
        general = "M" in self.section.indices and not paired
        return 2 if not general and numbered - {None} <= {1, 2} and 2 in numbered else None

    def data(self) -> Data | None:
        """The responses, candidates and prior, if the text has given the first two in full."""
        candidates = [self.vector("f", as_term(j + 1)) for j in range(self.count or 0)]
        if not self.y or not candidates or None in candidates:
            return None
        return self.y, tuple(filter(None, candidates)), self.vector("pi")

    def size(self, name: str) -> Custom | None:
        """n and M, counted from the data."""
        if name == "M" and self.count:
            return Custom(as_term(self.count), "M is the number of candidates")
        data = self.y or self.vector("x") or self.vector("X") or self.vector("e")
        lone = data and len(data) == 1 and not self.vector("f", ONE)
        if name == "n" and data and not lone:
            return Custom(as_term(len(data)), "n is the number of observations")
        return None

    def meaning(self, term: Term, unfolding: Unfolding) -> Custom | None:
        found = self._meaning(term, unfolding)
        weight = key_of(term)[1:] == (1, 0) and key_of(term)[0] in ("w", "hat(w)", "w_*")
        return found or (
            self._scalar_weight(term, unfolding) if weight and isinstance(term, Symbol) else None
        )

    def _meaning(self, term: Term, unfolding: Unfolding) -> Custom | None:
        match term:
            case Symbol("n" | "M" as name, ()) if unfolding.has_value(term):
                return self.size(name)
            case Apply(Symbol(name, ()), (argument,)) if name in RISKS:
                return self._risk(name, argument)
            case Apply(Symbol(name, ()), shares) if name in RISKS and len(shares) == self.count:
                written = all(is_closed(each) or key_of(each)[:2] == ("w", 1) for each in shares)
                return self._risk(name, Tuple(shares)) if written else None
            case Symbol(name, (index,)) if name in RISKS and index != Symbol("n"):
                return self._risk(name, Symbol("f", (index,)))
            case Apply(Symbol("w", (index,)), (temperature,)) if self.is_exponential:
                return self._weight(index, temperature)
            case Apply(Symbol(name, ()), (point,)) if name in _AGGREGATES:
                return self._aggregate(name, point)
            case Apply(Symbol("f_hat(w)", ()), point):
                return Custom(Apply(Symbol("f_w"), point), "", ((_W, Symbol("hat(w)")),))
            case Symbol(name, ()) if name in _AGGREGATES and self.y and unfolding.depth.values:
                points = (Symbol("x", (as_term(i + 1),)) for i in range(len(self.y)))
                values = tuple(Apply(term, (point,)) for point in points)
                return Custom(Tuple(values) if values[1:] else values[0], "")
            case Symbol("e", (_, _)) if Cue.VERTEX in self.topics:
                pair = (Symbol("a"), Symbol("b"))
                bindings = tuple(zip(pair, term.indices, strict=True))
                return Custom(Call("delta", pair), "e_j puts all weight on candidate j", bindings)
            case Symbol("f", (Symbol("e", (index,)),)) if Cue.VERTEX in self.topics:
                words = "e_j puts all weight on candidate j"
                return Custom(Symbol("f", (Symbol("a"),)), words, ((Symbol("a"), index),))
            case Symbol("hat(j)", ()) if unfolding.has_value(term):
                return self._selected(unfolding)
            case Symbol(_, (_,)) | Symbol("hat(w)", ()) if unfolding.has_value(term):
                return self._member(term, unfolding)
        return None

    @cached_property
    def is_exponential(self) -> bool:
        letters = {letter for name, letter in self.section.parameters if name == "w"}
        if letters & {"eta", "beta", "lambda", "gamma"}:  # a learning rate, and no temperature
            return False
        return "T" in letters or Cue.EXPONENTIAL in self.topics

    def doubt(self, conventions: Collection[str], cues: Collection[Cue], by_loss: bool) -> str:
        """Why the words of the text may overrule the conventions that a verdict rests on."""
        losses = (_RISK, _MEAN_LOSS) if by_loss else ()
        if Cue.OTHER_LOSS in self.topics and any(x in c for c in conventions for x in losses):
            return "the text speaks of another loss than the mean squared error"
        if _HEATED in conventions and Cue.OTHER_WEIGHTS in cues:
            return "the sentence may speak of other weights than the exponential ones"
        elsewhere = Cue.OTHER_PRIOR in self.topics and Cue.EQUAL_PRIOR not in cues
        if _UNIFORM in conventions and (Cue.PRIOR in cues or elsewhere):
            return "the text speaks of another prior than the uniform one"
        return ""

    @cached_property
    def _weight_on(self) -> dict[str, int]:
        sides = {Trait.ON_FIRST: 1, Trait.ON_SECOND: 2}
        said = (each for each in self.view.environment.descriptions if each.trait in sides)
        return {key_of(each.terms[0])[0]: sides[each.trait] for each in said}

    def hypotheses(self, relation: Relation) -> Iterator[tuple[Relation, str]]:
        for symbol in dict.fromkeys(symbols_in(relation)):
            if symbol.name == "T" and self.is_exponential:
                yield Relation(symbol, ">", ZERO), "a temperature is positive"
            elif symbol.name == "pi" and symbol.indices and self.is_exponential:
                yield Relation(Symbol("pi", (Symbol("j"),)), ">", ZERO), "a prior is positive"
            elif symbol == Symbol("n") and relation.sign != "=" and "n" in self.section.indices:
                yield Relation(symbol, ">", ZERO), "the number of observations is positive"

    def range_of(self, big: Big) -> Custom | None:
        """A sum without bounds runs over the data that its index picks from."""
        heads = (p.function if isinstance(p, Apply) else p for p in walk(big.body))
        for head in heads if not big.over else ():
            if isinstance(head, Symbol) and head.indices[:1] == (Symbol(big.index),):
                of_candidates = letter_of(head.name) in ("w", "f", "R", "pi")
                size = self.count if of_candidates else len(self.vector(head.name) or ())
                if size and size > 1:
                    return Custom(replace(big, lower=ONE, upper=as_term(size)), "")
        return None

    def _sum(self, body: Term) -> Term:
        return Big("sum", "k", body, ONE, as_term(self.count) if self.count else Symbol("M"))

    def _risk(self, name: str, argument: Term) -> Custom | None:
        weighted = name == "R" and self.y and len(self.vector("p") or ()) == len(self.y) > 1
        vague = Cue.POPULATION in self.topics or not self.y or "R_n" in self.names
        if name in ("R", "MSE") and not weighted and (vague if name == "R" else not self.y):
            return None
        bindings = self._predictor(name, argument)
        if bindings is None:
            return None
        x = "X" if self.response == "Y" and "x" not in self.names else "x"
        loss = rf"({self.response}_i - g({x}_i))^2"
        if weighted:
            body, words = formula(rf"\sum_{{i=1}}^n p_i {loss}"), "weighted by the p_i"
        else:
            body, words = formula(rf"\frac1n \sum_{{i=1}}^n {loss}"), "of the predictions"
        return Custom(body, f"{_RISK} {words}", bindings)

    def _predictor(self, name: str, argument: Term) -> tuple[tuple[Term, Term], ...] | None:
        """What `g` stands for in the risk of a candidate, of weights or of a temperature."""
        g = Symbol("g")
        if isinstance(argument, Symbol) and argument.name in ("f", *_AGGREGATES):
            return ((g, argument),)
        if argument == Symbol("f_hat(w)"):
            argument = Symbol("hat(w)")
        elif isinstance(argument, Symbol) and self._is_defined_predictor(argument):
            return ((g, argument),)
        if argument == _T or (name, "T") in self.section.parameters:
            return (g, Symbol("f_T")), (_T, argument)
        weights = self.weights(argument)
        return None if weights is None else ((g, Symbol("f_w")), (_W, weights))

    def _is_defined_predictor(self, symbol: Symbol) -> bool:
        keys = ((symbol.name, len(symbol.indices), arguments) for arguments in (0, 1))
        defined = any(any(self.view.bound(key)) for key in keys)
        return defined and letter_of(symbol.name) in ("f", "g")

    def weights(self, argument: Term) -> Term | None:
        """The weights that an argument stands for. One number is the weight on f_1."""
        if has_tuples(argument) or argument in (_W, Symbol("hat(w)"), Symbol("w_*")):
            return argument
        if isinstance(argument, Symbol) and letter_of(argument.name) in ("w", "v", "pi"):
            facts = self.view.bound(key_of(argument))
            if any(isinstance(fact.relation.right, Tuple) for fact in facts):
                return argument
        if self.count != 2:
            return None
        if isinstance(argument, Symbol) and argument in self.section.symbols:
            side = self.candidate_of(argument)
            pair = (argument, ONE - argument)
            return None if side is None else Tuple(pair if side == 1 else pair[::-1])
        letters = {letter for name, letter in self.section.parameters if name in RISKS} - set("fg")
        letters = letters & self.names or letters
        sides = {self.candidate_of(Symbol(letter)) for letter in letters if letter[0] != "f"}
        plain = is_closed(argument) or isinstance(argument, Symbol)
        if not plain or len(sides) > 1 or None in sides or (fraction_of(argument) or 0) > 1:
            return None
        return Tuple((ONE - argument, argument) if sides == {2} else (argument, ONE - argument))

    def candidate_of(self, weight: Symbol) -> int | None:
        """The candidate that a scalar weight is on, by a formula, by words or by default."""
        for fact in self.view.bound((weight.name, 0, 0)):
            if key_of(fact.relation.right)[:2] == ("w", 1):
                return integer_of(slots(fact.relation.right)[0])
        said = self._weight_on
        letter = letter_of(weight.name)
        return said.get(weight.name) or said.get(letter) or (1 if letter == "w" else None)

    def _weight(self, index: Term, temperature: Term) -> Custom:
        def mass(j: Term) -> Term:
            parts: dict[Term, Term] = {Symbol("j"): j, Symbol("r"): self.risk_as_written(j)}
            return substitute(formula(r"\pi_j \exp(-r/T)"), parts)

        body = mass(Symbol("j")) / self._sum(mass(Symbol("k")))
        words = f"w_j(T) is π_j exp(-R_j/T) over the sum of such terms, with {_MEAN_LOSS}"
        return Custom(body, words, ((Symbol("j"), index), (_T, temperature)))

    def risk_as_written(self, j: Term) -> Term:
        """Candidate j's risk, in the spelling that the text gives values for, or else uses."""
        spellings: list[Term] = [Apply(Symbol(name), (Symbol("f", (j,)),)) for name in RISKS]
        spellings += [Symbol(name, (j,)) for name in _LOSSES]
        heads = {(symbol.name, 1) for symbol in self.section.symbols if symbol.indices}
        heads |= {(name, 0) for name, letter in self.section.calls if letter == "f"}
        used = [term for term in spellings if key_of(term)[:2] in heads]
        valued = [term for term in used if any(self.view.bound(key_of(term)))]
        return (valued or used or spellings)[0]

    def _aggregate(self, name: str, point: Term) -> Custom:
        weight = "w_k(T)" if name.endswith("T") else "w_k"
        body = self._sum(formula(weight) * Apply(Symbol("f", (Symbol("k"),)), (Symbol("z"),)))
        words = f"{text(Symbol(name))} is the sum of {weight.replace('k', 'j')} f_j"
        return Custom(body, words, ((Symbol("z"), point),))

    def _member(self, symbol: Symbol, unfolding: Unfolding) -> Custom | None:
        """One response, prior weight or weight, by its number."""
        index = integer_of(symbol.indices[0]) if symbol.indices else None
        if symbol.name in ("y", "Y") and self.y and index and 0 < index <= len(self.y):
            return Custom(self.y[index - 1], "")
        if symbol.name == "pi" and index and self.count and self._has_uniform_prior():
            return Custom(ONE / self.count, _UNIFORM)
        if symbol.name == "hat(w)" and index and Cue.FITTED in self.topics:
            return self._least_squares(index)
        if symbol.name != "w" or not index:
            return None
        heated = self.is_exponential and any(self.view.bound(("T", 0, 0)))
        if heated and _W not in unfolding.given and Cue.FITTED not in self.topics:
            return Custom(Apply(symbol, (_T,)), _HEATED)
        return None

    def _selected(self, unfolding: Unfolding) -> Custom | None:
        """The number of the candidate of least risk, if it has no equal."""
        if not self.count or Cue.SELECTION not in self.section.document_topics:
            return None
        written = (self.risk_as_written(as_term(j + 1)) for j in range(self.count))
        risks = [risk for each in written if (risk := rational_value(unfolding(each))) is not None]
        if len(risks) < self.count or risks.count(min(risks)) > 1:
            return None
        return Custom(
            as_term(risks.index(min(risks)) + 1), f"ĵ has the least risk, with {_MEAN_LOSS}"
        )

    def _has_uniform_prior(self) -> bool:
        if any(fact.use is Usage.VALUE for fact in self.view.bound(("pi", 1, 0))):
            return False
        stated = self.y or any(key_of(f.relation.left)[0] in _LOSSES for f in self.view.local())
        return bool(stated) and (Cue.EQUAL_PRIOR in self.topics or Cue.PRIOR not in self.topics)

    def _least_squares(self, index: int) -> Custom | None:
        from symagg.documents.scope.theories.problems import least_squares_weights

        weights = least_squares_weights(self.data())
        if weights is None or not 0 < index <= len(weights):
            return None
        return Custom(weights[index - 1], "ŵ is the simplex least-squares weights")

    def _scalar_weight(self, symbol: Symbol, unfolding: Unfolding) -> Custom | None:
        """With two candidates, `w_1` and `w_2` from a `w` that is one number."""
        index = integer_of(symbol.indices[0])
        weight = unfolding.given.get(_W, _W) if symbol.name == "w" else Symbol(symbol.name)
        said = symbol.name in self._weight_on
        indexed = symbol.name in self.section.families and not said
        used = weight in self.section.symbols or any(self.view.bound(key_of(weight)))
        if self.count != 2 or index not in (1, 2):
            return None
        if weight == Symbol(symbol.name) and (indexed or not used):
            return None
        side = self.candidate_of(weight if isinstance(weight, Symbol) else _W)
        if side is None:
            return None
        body = Symbol(symbol.name)
        return Custom(body if index == side else ONE - body, f"w is the weight on f_{side}")
