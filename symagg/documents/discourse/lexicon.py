"""What a stretch of text shows about its names, by which each of its sides is then read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from symagg.documents.discourse.opaque import Veil, is_indefinite
from symagg.documents.discourse.roles import is_list
from symagg.documents.discourse.runs import Side, cause
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import Cue
from symagg.documents.discourse.vocabulary import Phrase, pattern
from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.notation import Names
from symagg.notation.matrices import is_linear_in_matrices
from symagg.notation.names import names_of, plain_name, split
from symagg.notation.reading import readings
from symagg.notation.syntax import Node, parse
from symagg.notation.tokens import Token
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Mul,
    Symbol,
    Term,
    children,
    free_indices,
    rebuild,
)

MAX_VEILED = 600  # Tokens of a side in which what can be read is told from what cannot.
_EMPIRICAL = [Symbol(name, (Symbol("n"),)) for name in ("R", "hat(R)", "L", "hat(L)")]
_MEMBERS = "_"  # After a name whose members are the matrices, and not their entries.
_SIZE = re.compile(r"\w ?\\times ?\w")
_AMBIGUOUS = re.compile(
    r"(?<![\w^_{.])\d+\\[dt]?frac(?:\d\d|\{\d\}\{\d\})|\b[Oo]\}?(?:_p)?(?:\\left)?\("
)
_TRANSPOSES = (r"\top", r"\intercal", "T")


class Read(NamedTuple):
    """The readings of a side, the usual one first, and why it is unread in whole or in part."""

    terms: tuple[Term, ...]
    fault: str = ""


def sides_in(sentences: Sequence[Wording]) -> Iterator[Side]:
    return (side for sentence in sentences for run in sentence.runs for side in run.sides)


def document_names(sentences: Sequence[Wording]) -> Names:
    """Functions, variables and indices hold for a whole document, as its definitions do."""
    names = names_of(side.tree for side in sides_in(sentences) if side.tree)
    names = replace(names, unknowns=frozenset(_redefined_constants(sentences)))
    declared = {name for sentence in sentences for name in _declared(sentence)}
    if any(pattern(Phrase.CAPITALS).search(sentence.text) for sentence in sentences):
        declared |= {name for name in names.variables - names.indices if name.istitle()}
    return replace(names, matrices=_with_accents(declared, names))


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
    if "pi" in heads or re.search(r"\b1 - pi\b(?! _)", text):
        yield "pi"


def _declared(sentence: Wording) -> Iterator[str]:
    r"""The names in `A, B \in \mathbb{R}^{n \times n}`, and those that words call matrices."""
    for position, run in enumerate(sentence.runs):
        first = run.sides[0].tree
        space = "".join(token.text for token in run.sides[-1].tokens)
        member = run.links and run.links[0].sign.text in ("in", "order", "definite")
        shaped = member and (re.match(r"bb\{?(?:C|R\}?\^(?!\{?\+))", space) or space == "0")
        before, after = sentence.around(position)
        predicate = pattern(Phrase.PREDICATE).search(after)
        predicate = predicate if predicate and is_list(after[: predicate.start()]) else None
        words = " ".join([*before.split()[-1:], *(predicate[1].split()[:5] if predicate else ())])
        following = sentence.runs[position + 1 :] if predicate and not predicate[1] else []
        sized = (each.sides[0].tex for each in following[:3])
        if first and (
            shaped or any(map(_SIZE.fullmatch, sized)) or pattern(Phrase.VECTOR).search(words)
        ):
            listed = first.parts[::2] if first.kind == "list" else (first,)
            for base, scripts in map(split, listed):
                if name := plain_name(base):
                    yield from (name, f"{name}{_MEMBERS}") if scripts else (name,)


def _with_accents(letters: set[str], names: Names) -> frozenset[str]:
    """An estimate of a vector is one, and so is its transpose by a prime. Its mean is a number."""
    known = (
        name for name in names.variables | names.functions if named(name).marks[:1] != ("bar",)
    )
    found = letters | {name for name in known if named(name).letter in letters}
    return frozenset(found | {f"{name}'" for name in found})


def _transposed(tokens: Sequence[Token], names: Names) -> Iterator[str]:
    """The names on either side of a transpose, written with a T or with a prime."""
    shown = [token for token in tokens if token.kind not in ("BEGIN", "END", "ACCENT", "POWER")]
    powers = (k for k, token in enumerate(tokens) if token.kind == "POWER")
    raised = {after.start for k in powers for after in tokens[k + 1 : k + 3]}
    for before, mark, after in zip(shown, shown[1:], [*shown[2:], None], strict=False):
        by_letter = (
            mark.text in _TRANSPOSES
            and mark.start in raised
            and (mark.text != "T" or "T" not in names.indices)
        )
        followed = after is not None and after.kind == "NAME"
        if before.text != "e" and (
            (by_letter and (followed or mark.text != "T")) or (mark.text == "'" and followed)
        ):
            yield from (token.text for token in (before, after) if token and token.kind == "NAME")


class Lexicon:
    """Reads the sides of one section."""

    def __init__(self, document: Names, sentences: Sequence[Wording]) -> None:
        sides = list(sides_in(sentences))
        matrices = {name for side in sides for name in _transposed(side.tokens, document)}
        # A capital that stands beside a matrix, or in a sentence about matrices, may be one.
        for sentence in sentences:
            own = {t.text for side in sides_in([sentence]) for t in side.tokens if t.kind == "NAME"}
            transposes = any(
                any(_transposed(side.tokens, document)) for side in sides_in([sentence])
            )
            if transposes or pattern(Cue.MATRIX).search(sentence.text):
                capitals = {name for name in own if name.istitle() and name not in "MNKTREP"}
                matrices |= capitals - document.indices
        measures = names_of(side.tree for side in sides if side.tree).measures
        matrices = set(document.matrices | _with_accents(matrices, document))
        self.names = replace(document, measures=measures, matrices=frozenset(matrices))
        self._read: dict[tuple, Read] = {}

    def of_tree(self, tree: Node) -> list[Term]:
        found = [_with_sample_size_as_label(term) for term in readings(tree, self.names)]
        families = frozenset(n[:-1] for n in self.names.matrices if n.endswith(_MEMBERS))
        if families and not is_linear_in_matrices(_unindexed(found[0], families), families):
            raise SymaggError("a product of vectors or matrices is beyond the notation")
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
            veiled = Veil(self._reads, self.names.matrices).over(side.tokens)
            return Read(tuple(self.of_tree(parse(veiled))), fault)
        except SymaggError:
            return Read((), fault)

    def _reads(self, tokens: Sequence[Token]) -> bool:
        if any(token.kind == "UNKNOWN" for token in tokens):
            return False
        try:
            self.of_tokens(tokens)
        except SymaggError:
            return False
        return True


def _unindexed(term: Term, families: frozenset[str]) -> Term:
    if isinstance(term, Symbol) and term.name in families:
        return Symbol(term.name)
    return rebuild(term, lambda part: _unindexed(part, families))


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
