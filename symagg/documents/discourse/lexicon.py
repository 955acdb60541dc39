"""What a stretch of text shows about its names, by which each of its sides is then read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from symagg.documents.discourse.families import IndexedNames
from symagg.documents.discourse.opaque import Veil, is_indefinite
from symagg.documents.discourse.roles import is_list
from symagg.documents.discourse.runs import Side, cause
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import Cue
from symagg.documents.discourse.vocabulary import Phrase, pattern
from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.notation import Names
from symagg.notation.names import names_of, plain_name, split
from symagg.notation.reading import readings
from symagg.notation.syntax import Node, parse
from symagg.notation.token import Token
from symagg.notation.vocabulary import DEFINING, ORDERS
from symagg.statements.occurrences import Shape
from symagg.statements.shapes import wide_names
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Div,
    Event,
    Mul,
    Pow,
    Relation,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
    rebuild,
    signs_of,
    walk,
)

MAX_VEILED = 600  # Tokens of a side in which what can be read is told from what cannot.
_POINT = 3  # Tokens of the longest name for one point, such as e_k.
_EMPIRICAL = [Symbol(name, (Symbol("n"),)) for name in ("R", "hat(R)", "L", "hat(L)")]
_MEMBERS = "_"  # After a name whose members are the matrices, and not their entries.
_SIZE = re.compile(r"\w ?\\times ?\w")
_AMBIGUOUS = re.compile(
    r"(?<![\w^_{.])\d+\\[dt]?frac(?:\d\d|\{\d\}\{\d\})|\b[Oo]\}?(?:_p)?(?:\\left)?\("
)


class Read(NamedTuple):
    """The readings of a side, the usual one first, and why it is unread in whole or in part."""

    terms: tuple[Term, ...]
    fault: str = ""


def sides_in(sentences: Sequence[Wording]) -> Iterator[Side]:
    return (side for sentence in sentences for run in sentence.runs for side in run.sides)


def document_names(sentences: Sequence[Wording]) -> Names:
    """Functions, variables and indices hold for a whole document, as its definitions do.

    An f that words only mention is not thereby a factor.
    """
    runs = (run for sentence in sentences for run in sentence.runs)
    used = (run for run in runs if run.links or run.sides[0].tex.strip() not in set("fgh"))
    names = names_of(side.tree for run in used for side in run.sides if side.tree)
    names = replace(names, unknowns=names.unknowns.union(_redefined_constants(sentences)))
    said = [each for sentence in sentences for each in _declared(sentence)]
    declared = {name for name, _ in said}
    names = replace(names, foreign=frozenset(name for name, foreign in said if foreign))
    if any(pattern(Phrase.CAPITALS).search(sentence.text) for sentence in sentences):
        declared |= {name for name in names.variables - names.indices if name.istitle()}
    return replace(names, matrices=_with_accents(declared, names))


def document_families(names: Names, sentences: Sequence[Wording]) -> IndexedNames:
    plain = Lexicon(names, IndexedNames(), (), False)
    every = list(sides_in(sentences))
    if not any(token.kind == "BIG" for side in every for token in side.tokens):
        return plain.families
    runs = (run for sentence in sentences for run in sentence.runs if run.links)
    equations = [run.sides for run in runs if run.links[0].sign.text in ("=", *DEFINING)]
    heads = (sides[0] for sides in equations)
    worked = (sides for sides in equations if len(sides[1].tokens) > _POINT)
    solved = (sides[0] for sides in worked if not sides[1].tokens[0].text.startswith("arg"))
    return IndexedNames(*(filter(None, map(plain.term, sides)) for sides in (every, heads, solved)))


def _redefined_constants(sentences: Sequence[Wording]) -> Iterator[str]:
    """`e` and `pi` are variables in a text that defines them or treats them as unknown."""
    text = " ; ".join(" ".join(token.text for token in side.tokens) for side in sides_in(sentences))
    runs = (run for sentence in sentences for run in sentence.runs if run.links)
    heads = {
        r.sides[0].tokens[0].text
        for r in runs
        if len(r.sides[0].tokens) == 1 and r.links[0].sign.text != "~"
    }
    as_error = "e" in heads or re.search(r"\b(?:E|Var|Cov) [(\[] e\b(?! _)", text)
    if as_error and not re.search(r"\be \^ (?!(?:\{ )?2\b)", text):
        yield "e"
    whole = "pi _" in text and re.search(r"[(,|‖] pi [),|‖]", text)  # As in KL(p‖π), beside π_j.
    alone = whole and not re.search(r"(?<![(,|‖;] )(?<!_ )(?<!sim )\bpi\b(?! _)", f"; {text}")
    if "pi" in heads or alone or re.search(r"\b1 - pi\b(?! _)", text):
        yield "pi"


def _declared(sentence: Wording) -> Iterator[tuple[str, bool]]:
    r"""The names in `A, B \in \mathbb{R}^{n \times n}`, and those that words call matrices.

    Each comes with whether it is something else that does not multiply as the reals do.
    """
    for position, run in enumerate(sentence.runs):
        first = run.sides[0].tree
        space = "".join(token.text for token in run.sides[-1].tokens)
        member = run.links and run.links[0].sign.text in ("in", *ORDERS)
        shaped = member and (re.match(r"bb\{?(?:C|R\}?\^(?!\{?\+))", space) or space == "0")
        before, after = sentence.around(position)
        predicate = pattern(Phrase.PREDICATE).search(after)
        between = after[: predicate.start()] if predicate else ""
        predicate = predicate if is_list(between) and not (run.links and "," in between) else None
        words = " ".join([*before.split()[-1:], *(predicate[1].split()[:5] if predicate else ())])
        following = sentence.runs[position + 1 :] if predicate and not predicate[1] else []
        sized = (each.sides[0].tex for each in following[:3])
        kind = re.split(r"\b(?:with|whose|over|on)\b", words)[0]
        verb = before.endswith(" sets ") and run.links  # As in "and then sets §".
        foreign = bool(pattern(Phrase.FOREIGN).search(kind)) and not verb
        foreign |= bool(shaped and "C" in space[:4])
        if first and (
            shaped
            or foreign
            or any(map(_SIZE.fullmatch, sized))
            or pattern(Phrase.VECTOR).search(words)
        ):
            listed = first.parts[::2] if first.kind == "list" else (first,)
            for base, scripts in map(split, listed):
                if name := plain_name(base):
                    yield name, foreign
                    yield from [(f"{name}{_MEMBERS}", foreign)] * bool(scripts)


def _with_accents(letters: set[str], names: Names) -> frozenset[str]:
    """An estimate of a vector is one, and so is its transpose by a prime. Its mean is a number."""
    known = (
        name for name in names.variables | names.functions if named(name).marks[:1] != ("bar",)
    )
    found = letters | {name for name in known if named(name).letter in letters}
    return frozenset(found | {f"{name}'" for name in found})


class Lexicon:
    """Reads the sides of one section."""

    def __init__(
        self,
        document: Names,
        families: IndexedNames,
        sentences: Sequence[Wording],
        other_norm: bool,
    ) -> None:
        self.families = families
        own = names_of(side.tree for side in sides_in(sentences) if side.tree)
        unknowns = document.unknowns | {"norm"} if other_norm else document.unknowns
        letters = (letter for each in own.measures for letter in re.findall(r"[A-Za-z]+", each))
        measures = own.measures.union([""] * any(map(families.is_a_law, letters)))
        self.names = replace(document, measures=measures, spreads=own.spreads, unknowns=unknowns)
        self.declared = frozenset(
            (name.removesuffix(_MEMBERS), int(name.endswith(_MEMBERS)), 0)
            for name in document.matrices
            if name + _MEMBERS not in document.matrices and name not in document.foreign
        ) - {(name, 1, 0) for name, count in families.wholes if count == 1}
        self._read: dict[tuple, Read] = {}

    def matrices(self, sentences: Sequence[Wording]) -> frozenset[Shape]:
        """The names that are declared wide, or that must be for the formulas to fit."""
        runs = (run for sentence in sentences for run in sentence.runs)
        sides = [(run, list(map(self.term, run.sides))) for run in runs]
        relations = [Relation(side, "=", ZERO) for _, own in sides for side in own if side]
        relations += (
            Relation(left, "=", right)
            for run, own in sides
            for left, link, right in zip(own, run.links, own[1:], strict=False)
            if left and right and link.sign.text in ("=", *DEFINING)
        )
        found = set(self.declared)
        for sentence in (each for each in sentences if pattern(Cue.MATRIX).search(each.text)):
            terms = filter(None, map(self.term, sides_in([sentence])))
            for product in (p for term in terms for p in walk(term) if isinstance(p, Mul | Pow)):
                names = free_variables(product) - self.names.indices - set("MNKTREP")
                capitals = [(name, 0, 0) for name in names if name.istitle()]
                found.update(capitals if capitals[1:] else ())
        for relation in (*relations, *reversed(relations)):
            found.update(wide_names([relation], found))
        return frozenset(found)

    def of_tree(self, tree: Node) -> list[Term]:
        found = [self.families(term) for term in _readings(tree, self.names)]
        for part in walk(found[0]) if self.names.foreign else ():
            if isinstance(part, Mul | Div | Pow | Call) and self.names.foreign & _operands(part):
                raise SymaggError("arithmetic on sets or complex numbers is beyond the notation")
        return list(dict.fromkeys((*found, _with_wide_sums(found[0]))))

    def of_tokens(self, tokens: Sequence[Token]) -> Term:
        return self.of_tree(parse(tokens))[0]

    def read(self, side: Side) -> Read:
        key = tuple(token[:2] for token in side.tokens)
        if key not in self._read:
            self._read[key] = self._of_side(side)
        return self._read[key]

    def term(self, side: Side) -> Term | None:
        return next(iter(self.read(side).terms), None)

    def _of_side(self, side: Side) -> Read:
        fault = side.fault
        if _AMBIGUOUS.search(side.tex):
            return Read((), "a mixed number or an order of growth is no one value")
        try:
            if side.tree is not None:
                return Read(tuple(self.of_tree(side.tree)))
        except SymaggError as error:
            fault = cause(error)
        if not side.tex or len(side.tokens) > MAX_VEILED or is_indefinite(side.tokens):
            return Read((), fault)
        try:
            veiled = Veil(lambda part: bool(self.attempt(part)), self.names.matrices).over(
                side.tokens
            )
            return Read(tuple(self.of_tree(parse(veiled))), fault)
        except SymaggError:
            return Read((), fault)

    def attempt(self, tokens: Sequence[Token]) -> Term | None:
        """The usual reading of some tokens, if they have one."""
        if any(token.kind == "UNKNOWN" for token in tokens):
            return None
        try:
            return self.of_tokens(tokens)
        except SymaggError:
            return None


@lru_cache(maxsize=2**13)  # An editor has the same formulas read after each edit.
def _readings(tree: Node, names: Names) -> tuple[Term, ...]:
    return tuple(map(_with_sample_size_as_label, readings(tree, names)))


def _operands(term: Term) -> frozenset[str]:
    """The names in a term, other than in the events and probabilities that it holds."""
    if isinstance(term, Symbol):
        return free_names(term)
    name = signs_of(term)[0] if isinstance(term, Apply) else ""
    if isinstance(term, Event) or named(name).letter in ("p", "P"):
        return frozenset()
    return frozenset(filter(None, [name])).union(*map(_operands, children(term)))


def _with_wide_sums(term: Term) -> Term:
    """A sum that also takes the terms after it which hold its index."""
    term = rebuild(term, _with_wide_sums)
    for position, part in enumerate(term.terms if isinstance(term, Add) else ()):
        *scale, big = part.factors if isinstance(part, Mul) else (part,)
        rest = children(term)[position + 1 :]
        holding = (isinstance(big, Big) and big.index in free_indices(each) for each in rest)
        if isinstance(big, Big) and (taken := rest[: len([*takewhile(bool, holding)])]):
            wide = Mul((*scale, ONE, replace(big, body=Add((big.body, *taken)))))
            return Add((*children(term)[:position], wide, ZERO, *rest[len(taken) :]))
    return term


def _with_sample_size_as_label(term: Term) -> Term:
    """The n of `R_n(f)` says "empirical"; it is no index to be given a value."""
    term = rebuild(term, _with_sample_size_as_label)
    if isinstance(term, Apply) and term.function in _EMPIRICAL:
        return Apply(Symbol(f"{term.function.name}_n"), term.arguments)
    return term
