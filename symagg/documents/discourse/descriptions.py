"""What words say about symbols. Whatever is not understood whole marks them as worded."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symagg.documents.discourse.extrema import bounds_of
from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.roles import is_list, role_of
from symagg.documents.discourse.runs import Run, is_interval
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import Cue, Description, Role, Trait
from symagg.documents.discourse.vocabulary import FORMULA, Phrase, pattern
from symagg.documents.shapes import is_closed, is_head, key_of, slots
from symagg.errors import SymaggError
from symagg.notation.chains import outermost
from symagg.statements.widths import is_capital
from symagg.terms import (
    ZERO,
    Event,
    Mul,
    Pow,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
)

_ADJECTIVES = (
    *(Trait.CONSTANT, Trait.INDEPENDENT, Trait.UNCORRELATED, Trait.BINARY),
    *(Trait.POSITIVE, Trait.NONNEGATIVE, Trait.NEGATIVE),
)
_OF_MATRICES = (Trait.SYMMETRIC, Trait.SEMIDEFINITE, Trait.DEFINITE, Trait.ORTHOGONAL)
_OF_A_NAME = (
    Trait.RENAMED,
    Trait.VARYING,
    Trait.CHANGED,
    Trait.MOVING,
    Trait.ONES,
    Trait.THE_BOUND,
)
_OF_A_LAW = (Trait.CONSTANT, Trait.INDEPENDENT, Trait.UNCORRELATED)
_MOMENTS = (Trait.MEAN, Trait.DEVIATION, Trait.VARIANCE)


def descriptions(
    sentence: Wording, lexicon: Lexicon, cues: frozenset[Cue]
) -> Iterator[Description]:
    yield from _classed(sentence, lexicon)
    for before, terms, after, run in _mentions(sentence, lexicon):
        if Cue.LOADED in cues:
            yield Description(Trait.WORDED, terms)
        if not pattern(Phrase.HEDGED).search(before):
            remark = Cue.OF_A_SYMBOL in cues and pattern(Phrase.FOR_SOME).search(before)
            passing = role_of(before, after)[0] is Role.PASSING or bool(remark and after[:1] == ".")
            place = run.formula.span.line, run.formula.within
            only_then = _OF_A_LAW if _is_conditioned(sentence, run) else ()
            plain = (Trait.VAGUE if t in only_then else t for t in _traits(before, after))
            yield from (Description(trait, terms, passing, *place) for trait in plain)
            wide = _of_matrices(sentence, run, terms, (before, after), lexicon)
            yield from (Description(trait, own, passing, *place) for trait, own in wide)
            laws = _of_laws(sentence, run, terms, (before, after), lexicon)
            yield from (Description(trait, own, passing, *place) for trait, own in laws)
    yield from _normalised(sentence, lexicon)
    prior = lexicon.families.entry(Symbol("pi"))
    if prior and prior[1].upper and (said := pattern(Phrase.UNIFORM_PRIOR).search(sentence.text)):
        hedged = pattern(Phrase.HEDGED).search(sentence.text[: said.start()])
        for run in sentence.runs[: not (hedged or Cue.OTHER_PRIOR in cues)]:
            place = run.formula.span.line, run.formula.within
            yield Description(Trait.UNIFORM, (prior[0], prior[1].upper), True, *place)
    for position, run in enumerate(sentence.runs):
        term = lexicon.term(run.sides[0])
        before, after = sentence.around(position)
        for each in _of_functions(run, before, after, lexicon):
            yield each
            for interval in filter(is_interval, sentence.runs):
                bounds = bounds_of(interval, lexicon) or [Relation(ZERO, "<", ZERO)]
                events = (Event(bound.sign, children(bound)) for bound in bounds)
                yield replace(each, trait=Trait.CONFINED, terms=(*each.terms, *events))
        if term is None or not _is_bare(term):
            continue
        yield from _moments(sentence, position, term, lexicon)
        following = "".join(
            each.sides[0].tex for each in sentence.runs[position + 1 : position + 2]
        )
        sides = (Trait.ON_FIRST, Trait.ON_SECOND)
        traits = [t for t in sides if pattern(t).match(after.replace(FORMULA, following, 1))]
        for trait in () if run.links else _OF_A_NAME:
            said = pattern(trait).match(before + FORMULA + after[:40].partition(FORMULA)[0])
            traits += [trait] * bool(said and said.end() > len(before))
        if pattern(Phrase.WITNESS if run.links else Trait.PARTICULAR).search(before):
            traits.append(Trait.PARTICULAR)
        last = not any(each.links for each in sentence.runs[position:]) if traits else False
        yield from (Description(t, (term,), within=run.formula.within, last=last) for t in traits)


def _classed(sentence: Wording, lexicon: Lexicon) -> Iterator[Description]:
    """The subjects of "let § be odd", "§ commute" and "for any projection §"."""
    found = [mention[:3] for mention in _mentions(sentence, lexicon)]
    for position, run in enumerate(sentence.runs):
        if [link.sign.text for link in run.links] == ["in"]:
            before, after = sentence.around(position)
            subject = lexicon.term(run.sides[0])
            found += [(before, (subject,), after)] if subject else []
    for before, terms, after in found:
        if pattern(Phrase.TENDING).search(before) and not pattern(Phrase.PREDICATE).match(after):
            continue
        said = pattern(Phrase.SAID_OF).match(after), pattern(Phrase.ANY_SUCH).search(before)
        words = " ".join(each[each.lastindex or 0] for each in said if each)
        law = pattern(Phrase.IS_A_LAW).match(after)
        if (
            law
            and said[0]
            and said[0].end() <= law.end()
            and all(map(lexicon.families.entry, terms))
        ):
            continue  # Its formulas say all of that.
        rest = pattern(Phrase.UNREMARKABLE).sub("", pattern(Phrase.NEUTRAL).sub("", words))
        if re.search(r"\w", rest) or words == FORMULA:
            yield Description(Trait.CLASSED, terms)


def _sizes_after(sentence: Wording, run: Run, lexicon: Lexicon) -> set[Term | None]:
    """The K of "a distribution on § points", and any that are listed with it."""
    position = sentence.runs.index(run)
    said = pattern(Phrase.ON_SO_MANY).match(sentence.around(position)[1])
    later = sentence.runs[position + 1 :][: said[0].count(FORMULA) if said else 0]
    return {lexicon.term(each.sides[0]) for each in later}


def _is_conditioned(sentence: Wording, run: Run) -> bool:
    """Whether a phrase such as "given Z," stands before a formula of its sentence."""
    before = sentence.around(sentence.runs.index(run))[0]
    return bool(pattern(Phrase.ON_A_CONDITION).search(before))


def _of_functions(run: Run, before: str, after: str, lexicon: Lexicon) -> Iterator[Description]:
    """That in "let § be convex" and "a convex function §". The formula may be `f: A → B`."""
    after = after.removeprefix(f" : {FORMULA}")
    called = pattern(Phrase.A_FUNCTION).search(before), pattern(Phrase.IS_A_FUNCTION).match(after)
    phrase = " ".join(each[0] for each in called if each)
    term = _ends(run, lexicon)[-1] or lexicon.term(run.sides[0])
    general = term is not None and not any(map(is_closed, slots(term)[: key_of(term)[1]]))
    if (
        general
        and not (key_of(term)[1] and before.endswith(("some ", "one ")))
        and key_of(term)[1] < 2
        and is_head(term)
        and not run.links
        and not pattern(Phrase.HEDGED).search(before)
    ):
        assert term is not None
        for trait in (
            each for each in (Trait.CONVEX, Trait.CONCAVE) if pattern(each).search(phrase)
        ):
            passing = role_of(before, after)[0] is Role.PASSING
            yield Description(trait, (term,), passing, run.formula.span.line, run.formula.within)


def _of_laws(
    sentence: Wording, run: Run, terms: tuple[Term, ...], words: tuple[str, str], lexicon: Lexicon
) -> Iterator[tuple[Trait, tuple[Term, ...]]]:
    before, after = words
    called = pattern(Phrase.A_LAW).search(before) or pattern(Phrase.IS_A_LAW).match(after)
    like = next((each for each in terms if lexicon.families.entry(each)), None)
    entries = (lexicon.families.entry(each, like=like) for each in terms if called)
    sizes = _sizes_after(sentence, run, lexicon) if called else set()
    support = sentence.runs[sentence.runs.index(run) + 1 :][: " on §" in after[:40]]
    if any(re.match(r"\\\{\s*[-02-9]", each.sides[0].tex.strip()) for each in support):
        return  # Its members are not numbered from 1.
    for found in (each for each in entries if each and sizes <= {each[1].upper}):
        yield Trait.WEIGHTS, found
        if pattern(Phrase.FULL).match(after):
            yield Trait.POSITIVE, found[:1]
    uniform = pattern(Phrase.A_UNIFORM).search(before) or pattern(Phrase.IS_UNIFORM).match(after)
    if uniform and (entry := lexicon.families.entry(terms[0])) and entry[1].upper:
        yield Trait.UNIFORM, (entry[0], entry[1].upper)


def _normalised(sentence: Wording, lexicon: Lexicon) -> Iterator[Description]:
    """That in "weights § summing to one", where § is the family or its general member."""
    for position, run in enumerate(sentence.runs):
        before, after = sentence.around(position)
        term, role = lexicon.term(run.sides[0]), role_of(before, after)[0]
        said = pattern(Phrase.NORMALISED).match(after) and not pattern(Phrase.HEDGED).search(before)
        if said and isinstance(term, Symbol) and role not in (Role.DENIED, Role.DEDUCED):
            found = lexicon.families.entry(term) or lexicon.families.entry(
                Symbol(term.name, term.indices[:-1]) if free_indices(term) else None
            )
            place = run.formula.span.line, run.formula.within
            if found:
                yield Description(Trait.NORMALISED, found, role is Role.PASSING, *place)


def _of_matrices(
    sentence: Wording, run: Run, terms: tuple[Term, ...], words: tuple[str, str], lexicon: Lexicon
) -> Iterator[tuple[Trait, tuple[Term, ...]]]:
    """That in "let § be symmetric", "the covariance matrix §" and "an § design matrix §"."""
    before, after = words
    called = pattern(Phrase.A_MATRIX).search(before), pattern(Phrase.IS_A_MATRIX).match(after)
    phrase = " ".join(each[0] for each in called if each)
    if all(map(is_capital, terms)):
        yield from ((trait, terms) for trait in _OF_MATRICES if pattern(trait).search(phrase))
    position, sized = sentence.runs.index(run), pattern(Phrase.SIZED).pattern
    sizes = sentence.runs[position - 1 : position] * bool(re.search(f"{sized} $", before))
    sizes += sentence.runs[position + 1 :][:1] * bool(re.match(f" (?:be|is) {sized}", after))
    for size in sizes if len(terms) == 1 else ():
        product = lexicon.term(size.sides[0])
        if isinstance(product, Mul) and len(product.factors) == 2 and "times" in size.sides[0].tex:
            yield Trait.SHAPED, (*terms, *product.factors)


def _moments(
    sentence: Wording, position: int, value: Term, lexicon: Lexicon
) -> Iterator[Description]:
    """That in "let § have mean §", if all the words between the two formulas are known."""
    before, after = sentence.around(position)
    said = pattern(Phrase.HAS_MOMENT).search(before)
    if said and not pattern(Phrase.LIMITED).match(after.lstrip()):
        run = sentence.runs[position - said[0].count(FORMULA)]
        sized = not run.links or (run.links[0].sign.text == "in" and not run.links[1:])
        subject = None if not sized else _ends(run, lexicon)[-1] or lexicon.term(run.sides[0])
        if subject and not pattern(Phrase.HEDGED).search(before[: said.start()]):
            trait = next(each for each in _MOMENTS if pattern(each).search(before))
            if _is_conditioned(sentence, run):
                yield Description(Trait.VAGUE, (subject,), within=run.formula.within)
            else:
                yield Description(trait, (subject, value), within=run.formula.within)


def _traits(before: str, after: str) -> Iterator[Trait]:
    """Those in "let § be positive" and in "the independent variables §"."""
    predicate = pattern(Phrase.PREDICATE).match(after)
    _, earlier, between = before.rpartition(FORMULA)
    if earlier and pattern(Phrase.PREDICATE).match(between):  # Its first words are of that formula.
        between = pattern(Phrase.NEXT_SUBJECT).split(between)[-1]
    called = " ".join(between.split()[-5:])
    for phrase in filter(None, (predicate and predicate[1].strip(), called)):
        random = pattern(Trait.RANDOM).search(phrase)
        if random and (phrase != called or len(phrase[random.end() :].split()) <= 1):
            yield Trait.RANDOM
        for trait in _ADJECTIVES:
            if found := pattern(trait).search(phrase):
                rest = phrase[found.end() :]
                plain = pattern(Phrase.OF_THE_SUBJECT).fullmatch(phrase, 0, found.start())
                if phrase == called and len(rest.split()) <= 2:
                    plain = pattern(Phrase.BEFORE_A_TRAIT).search(phrase[: found.start()])
                elif phrase == called:
                    continue
                whole = pattern(Phrase.AFTER_A_TRAIT).match(phrase, found.end())
                if plain and whole and not pattern(Phrase.LIMITED).search(rest):
                    yield trait
                elif phrase != called:
                    yield Trait.WORDED


def _is_bare(term: Term) -> bool:
    return is_head(term) or (isinstance(term, Pow) and is_head(term.base))


def _ends(run: Run, lexicon: Lexicon) -> tuple[Term | None, ...]:
    """The first and last of `X_1, ..., X_n`."""
    tokens = run.sides[0].tokens
    commas = [
        k for k, (token, outer) in enumerate(outermost(tokens)) if outer and token.kind == "COMMA"
    ]
    if not commas or not any(token.kind == "DOTS" for token in tokens):
        return (None,)
    try:
        return lexicon.of_tokens(tokens[: commas[0]]), lexicon.of_tokens(tokens[commas[-1] + 1 :])
    except SymaggError:
        return (None,)


def _mentions(
    sentence: Wording, lexicon: Lexicon
) -> Iterator[tuple[str, tuple[Term, ...], str, Run]]:
    """Each list of bare symbols, as in "X and Y", with the words before and after it."""
    listed: list[Term] = []
    before = ""
    for position, run in enumerate(sentence.runs):
        term = None if run.links else lexicon.term(run.sides[0])
        own = term.items if isinstance(term, Tuple) else (term,)
        items = own if term or run.links else _ends(run, lexicon)
        bare = [item for item in items if item and _is_bare(item)]
        bare = bare if len(bare) == len(items) else []
        if not listed:
            before = sentence.around(position)[0]
        listed += bare
        joint = sentence.words[position + 1]
        goes_on = bare and sentence.runs[position + 1 :] and is_list(joint)
        goes_on = goes_on and not pattern(Phrase.PARTING).search(joint.lower())
        if listed and not goes_on:
            yield before, tuple(listed), sentence.around(position)[1] if bare else "", run
            listed = []
