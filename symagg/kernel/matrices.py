"""Normal forms of matrices: sums of words, with numbers for coefficients.

The form of a matrix is linear in atoms that are words, and stands for each of its entries. A word
is a product of letters: symbols, inverses, sums and means, and their transposes. A stretch of a
word that is 1 by 1 comes out as a number.
"""

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from symagg.kernel.budget import STEP
from symagg.kernel.dimensions import SCALAR, Dimensions
from symagg.kernel.powers import absolute, root
from symagg.kernel.propositions import NONZERO
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.terms import (
    AVERAGES,
    ONE,
    Binder,
    Expr,
    Operation,
    Range,
    Unknown,
    bind,
    identity,
    matmul,
    ordered,
    product,
    term_of,
    transpose,
)

Word = tuple[Expr, ...]
Words = list[tuple[Form, Word]]

MAX_SPELT = 4  # Letters of a word that is written out by its entries.
_INVERTIBLE = ("det", "definite")


def is_matrix(term: Expr) -> bool:
    return term.shape != SCALAR


def letters(atom: Expr) -> Word:
    return atom.parts if atom.head == "matmul" else () if atom.head == "identity" else (atom,)


def words(form: Form) -> Words:
    """A number is the coefficient of the empty word, as the identity's is."""
    pieces = form.pieces(is_matrix) if form else []
    return [(c, letters(piece.term) if is_matrix(piece.term) else ()) for c, piece in pieces]


def _total(scope: Scope, forms: Iterator[Form]) -> Form:
    return sum(forms, scope.ring.constant(0))


def multiplied(scope: Scope, term: Expr) -> Form:
    found, rows = scope.form(term.parts[0]), term.shape[0]
    for part in term.parts[1:]:
        shape, right = (rows, part.shape[1]), words(scope.form(part))
        terms = (a * b * _of_word(scope, u + v, shape) for a, u in words(found) for b, v in right)
        found = _total(scope, terms)
    return found


def transposed(scope: Scope, term: Expr) -> Form:
    found = words(scope.form(term.parts[0]))
    return _total(scope, (c * _of_word(scope, _mirror(scope, w), term.shape) for c, w in found))


def _mirror(scope: Scope, word: Word) -> Word:
    return tuple(scope.remembered(("flip", each), _flipped, scope, each) for each in word[::-1])


def _flipped(scope: Scope, letter: Expr) -> Expr:
    """The transpose of a letter, which is the letter itself where that is symmetric."""
    if letter.head == "transpose":
        return letter.parts[0]
    body = _inside(letter)
    square = letter.shape[0] == letter.shape[1]
    if letter.head == "diag" or (body and square and not scope.form(transpose(body) - body)):
        return letter
    rewritten = scope.rewritten(transpose(letter))
    return letter if rewritten and rewritten.term == letter else transpose(letter)


def _inside(letter: Expr) -> Expr | None:
    """What a transpose may pass on to."""
    if isinstance(letter, Binder):
        return letter.body if letter.head in ("sum", "integral") else None
    return letter.parts[0] if letter.head in ("inverse", *AVERAGES) else None


def of_letter(scope: Scope, letter: Expr, around: Callable[[Expr], Expr]) -> Form:
    """An inverse, sum or mean, or the transpose of that of the transpose, if this sorts first."""
    body = _inside(letter)
    assert body is not None
    if not is_matrix(body):
        return scope.atom(letter)
    mirror, scale = scope.form(transpose(body)), scope.ring.constant(1)
    if letter.head == "inverse" and mirror and _content(mirror)[0].value():
        scale, mirror = _content(mirror)
    alike = letter.head == "inverse" or (len(mirror.top) == 1 and mirror.factors[0] == 1)
    if not alike or (mirror.term.size, mirror.term.key) >= (body.size, body.key):
        return _of_word(scope, (letter,), letter.shape)
    return _of_word(scope, (transpose(around(mirror.term)),), letter.shape) / scale


def of_symbol(scope: Scope, term: Expr) -> Form:
    return _of_word(scope, letters(term), term.shape)


def _of_word(scope: Scope, word: Word, shape: Dimensions) -> Form:
    if not word:
        return scope.ring.constant(1) if shape == SCALAR else scope.ring.atom(identity(shape[0]))
    return scope.remembered(word, _reduced, scope, word, shape)


def _reduced(scope: Scope, word: Word, shape: Dimensions) -> Form:
    scope.ring.budget.spend(STEP * len(word))
    cuts = [k for k, letter in enumerate(word) if letter.shape[0] == 1]
    ends = [k + 1 for k, letter in enumerate(word) if letter.shape[1] == 1]
    start, end = next(((a, b) for a in cuts for b in ends if b > a), (0, len(word)))
    if end - start < len(word):
        number = _of_word(scope, word[start:end], SCALAR)
        return number * _of_word(scope, word[:start] + word[end:], shape)
    if (shorter := _step(scope, word)) is not None:
        return scope.form(shorter)
    if shape != SCALAR:
        return scope.ring.atom(matmul(*word))
    if word == _mirror(scope, word) and word[1:] == word[-1:] and word[1].head == "ones":
        return scope.form(word[1].parts[0])
    if _is_spelt(scope, word):
        return scope.form(_entry(word, ONE, ONE))
    return scope.atom(min(matmul(*word), matmul(*_mirror(scope, word)), key=lambda t: t.key))


def _step(scope: Scope, word: Word) -> Expr | None:
    """The word with one stretch replaced: by an inverse's own relation, a sum, or a rewrite."""
    for start, end, value in _replacements(scope, word):
        parts = (*word[:start], value, *word[end:])
        return matmul(*parts) if value.shape == matmul(*word[start:end]).shape else value * 0
    for letter in word if word[1:] and not scope.shared.inward else ():
        if (moved := outward(word, letter)) is not None:
            return moved
    return None


def outward(word: Word, letter: Expr) -> Binder | None:
    """A word as one finite sum, if that letter of it is such a sum or the transpose of one."""
    inner = letter.parts[0] if letter.head == "transpose" else letter
    if not (isinstance(inner, Binder) and inner.head == "sum" and inner.variable.range.is_finite):
        return None
    k = word.index(letter)

    def body(index: Expr) -> Expr:
        member = inner.at(index)
        return matmul(*word[:k], member if inner is letter else transpose(member), *word[k + 1 :])

    return bind("sum", inner.variable.range, body, *word)


def _replacements(scope: Scope, word: Word) -> Iterator[tuple[int, int, Expr]]:
    for k, letter in enumerate(word):
        if relation := scope.remembered(("relation", letter), _relation, scope, letter):
            scale, lead, rest = relation
            unit, size = identity(letter.shape[0]), len(lead)
            if word[k + 1 : k + 1 + size] == lead:
                yield k, k + 1 + size, (unit - matmul(letter, rest)) / scale
            if k >= size and word[k - size : k] == lead:
                yield k - size, k + 1, (unit - matmul(rest, letter)) / scale
        if letter.head == "diag" and word[k + 1 : k + 2] and word[k + 1].head == "ones":
            yield k, k + 2, letter.parts[0]
    for end in range(1, len(word) + 1) if scope.before else ():
        for start in reversed(range(end)):
            whole = matmul(*word[start:end])
            if not is_matrix(whole):
                continue
            if (found := scope.rewritten(whole)) is not None:
                yield start, end, found.term
            mirror = matmul(*_mirror(scope, word[start:end]))
            # A' = -A is not turned round to rewrite A, which would never end.
            found = None if mirror == whole else scope.rewritten(mirror)
            if (
                found is not None
                and whole not in found.atoms()
                and whole.head not in found.term.symbols
            ):
                yield start, end, transpose(found.term)


def _relation(scope: Scope, letter: Expr) -> tuple[Expr, Word, Expr] | None:
    """The c, W and R of a letter that inverts cW + R. Side condition: c is not 0."""
    flipped = letter.head == "transpose"
    inner = letter.parts[0] if flipped else letter
    if inner.head != "inverse":
        return None
    body = inner.parts[0]
    # A word of rank one comes last, since a number would be cut out of its product with the letter.
    scale, lead = max(
        words(scope.form(body)),
        key=lambda w: (bool(w[1]) and not _rank_one(w[1]), len(w[1]), [x.key for x in w[1]]),
    )
    if not lead or not scope.shows(scale, NONZERO):
        return None
    rest = body - scale.term * matmul(*lead)
    if flipped:
        return scale.term, _mirror(scope, lead), transpose(rest)
    return scale.term, lead, rest


def _rank_one(word: Word) -> tuple[Expr, Expr] | None:
    """A word as a column times a row."""
    k = next((k for k in range(1, len(word)) if word[k].shape[0] == 1), 0)
    return (matmul(*word[:k]), matmul(*word[k:])) if k else None


def _update(form: Form) -> tuple[Expr, Expr, Expr] | None:
    """The A, u and v' of a matrix A + uv'. The last such word is taken, as the sum is written."""
    found = sorted(((c, word) for c, word in words(form) if _rank_one(word)), key=_place)
    if not found or not (pair := _rank_one(found[-1][1])):
        return None
    scale, word = found[-1]
    rest = form - scale * form.ring.atom(matmul(*word))
    return (rest.term, scale.term * pair[0], pair[1]) if rest else None


def _place(scaled: tuple[Form, Word]) -> list[tuple]:
    return [letter.key for letter in scaled[1]]


def _factors(scope: Scope, form: Form) -> list[Expr]:
    """A square matrix as square factors: those of a word, or a letter that all its words share."""
    found = words(form)
    if not found[1:]:
        return [matmul(*each) for each in _blocks(found[0][1])]
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        shared = {word[end] if word else None for _, word in found}
        if len(shared) == 1 and (letter := shared.pop()) and letter.shape[0] == letter.shape[1]:
            inner = _total(scope, (c * _of_word(scope, w[rest], letter.shape) for c, w in found))
            return [inner.term, letter] if end else [letter, inner.term]
    return [form.term]


def _content(form: Form) -> tuple[Form, Form]:
    """A matrix that is not 0 as a number times a core, which has no factor that is a number."""
    ring = form.ring
    core = next(f for f, _ in form.factors[1] if any(map(is_matrix, ring.degrees(f))))
    return form / ring.form(core), ring.form(core)


def _blocks(word: Word) -> list[Word]:
    """A square word as square stretches: letters at each end, and what is left between them."""
    if word[1:] and word[0].shape[0] == word[0].shape[1]:
        return [word[:1], *_blocks(word[1:])]
    if word[1:] and word[-1].shape[0] == word[-1].shape[1]:
        return [*_blocks(word[:-1]), word[-1:]]
    return [word]


def inverse(scope: Scope, term: Expr) -> Form:
    """Each square factor of a matrix that has an inverse has one too."""
    form = scope.form(term.parts[0])
    return _inverted(scope, form) if form and is_matrix(term) else form**-1


def _inverted(scope: Scope, form: Form) -> Form:
    scale, core = _content(form)
    if not scope.shows(scale, NONZERO):
        scale, core = scale**0, form
    whole = core.term
    if whole.head == "identity":
        return core / scale
    if whole.head == "inverse":
        return scope.form(whole.parts[0]) / scale
    if whole.head == "transpose":
        return scope.form(transpose(_inverted(scope, scope.form(whole.parts[0])).term)) / scale
    if core is not form and (factors := _factors(scope, core))[1:]:
        parts = (_inverted(scope, scope.form(each)).term for each in factors[::-1])
        return scope.form(matmul(*parts)) / scale
    if (found := scope.attempt(_inverse_of_update, scope, core)) is not None:
        return found / scale
    inverted = Operation("inverse", whole)
    return of_letter(scope, inverted, inverted.with_parts) / scale


def _inverse_of_update(scope: Scope, form: Form) -> Form | None:
    """Sherman and Morrison's formula. Side condition: each of its parts has a value."""
    if not (parts := _update(form)):
        return None
    inverted, u, v = Operation("inverse", parts[0]), *parts[1:]
    return scope.form(inverted - matmul(inverted, u, v, inverted) / (matmul(v, inverted, u) + 1))


def det(scope: Scope, term: Expr) -> Form:
    form = scope.form(term.parts[0])
    if not form or not is_matrix(term.parts[0]):
        return form
    scale, core = _content(form)
    whole = core.term
    factor = scope.form(scale.term ** term_of(whole.shape[0]))
    if whole.head == "identity":
        return factor
    if whole.head in ("inverse", "transpose"):
        return factor * scope.form(term.with_parts(*whole.parts)) ** (
            -1 if whole.head == "inverse" else 1
        )
    if (factors := _factors(scope, core))[1:]:
        return factor * scope.form(product([term.with_parts(each) for each in factors]))
    for method in (_det_of_update, _det_without_inverse, _det_turned):
        if (found := scope.attempt(method, scope, core)) is not None:
            return factor * found
    mirror = scope.canonical(transpose(whole))
    return factor * scope.atom(term.with_parts(min(whole, mirror, key=lambda each: each.key)))


def _det_of_update(scope: Scope, form: Form) -> Form | None:
    """det(A + uv') is det(A)(1 + v'A^-1 u). Side condition: A has an inverse."""
    if not (parts := _update(form)):
        return None
    base, u, v = parts
    return scope.form(Operation("det", base) * (matmul(v, Operation("inverse", base), u) + 1))


def _det_without_inverse(scope: Scope, form: Form) -> Form | None:
    """det(M) is det(AM)/det(A), where that has fewer inverses."""

    def inverses(of: Form) -> int:
        return sum(_inverted_by(letter) is not None for _, word in words(of) for letter in word)

    for word in sorted((word for _, word in words(form) if word), key=lambda w: matmul(*w).key):
        for end in (0, -1):
            if (factor := _inverted_by(word[end])) is not None:
                whole = matmul(form.term, factor) if end else matmul(factor, form.term)
                if inverses(scope.form(whole)) < inverses(form):
                    return scope.form(Operation("det", whole)) / scope.form(
                        Operation("det", factor)
                    )
    return None


def _inverted_by(letter: Expr) -> Expr | None:
    inner = letter.parts[0] if letter.head == "transpose" else letter
    if inner.head != "inverse":
        return None
    return inner.parts[0] if inner is letter else transpose(inner.parts[0])


def _det_turned(scope: Scope, form: Form) -> Form | None:
    """det(aI + UV) is det(aI) det(I + VU/a), if VU sorts first. Side condition: a is not 0."""

    def order(turn: Word) -> tuple:
        return _inverted_by(turn[0]) is None, matmul(*turn).key

    found = sorted(words(form), key=lambda each: len(each[1]))
    if len(found) != 2 or found[0][1]:
        return None
    (a, _), (b, word) = found
    turn = min((word[k:] + word[:k] for k in range(len(word))), key=order)
    if turn == word:
        return None
    inner = identity(turn[0].shape[0]) + b.term / a.term * matmul(*turn)
    return scope.form(a.term ** term_of(word[0].shape[0]) * Operation("det", inner))


def trace(scope: Scope, term: Expr) -> Form:
    size, found = term.parts[0].shape[0], words(scope.form(term.parts[0]))
    return _total(scope, (c * _trace_of_word(scope, word, size) for c, word in found))


def _trace_of_word(scope: Scope, word: Word, size: object) -> Form:
    if not word:
        return scope.form(term_of(size))
    turns = [word[k:] + word[:k] for k in range(len(word))]
    for turn in turns:
        if turn[0].shape[0] == 1:
            return _of_word(scope, turn, SCALAR)
    for turn in turns:
        if (shorter := _step(scope, turn)) is not None:
            return scope.form(Operation("trace", shorter))
    if not scope.shared.inward and (moved := outward(word, word[0])) is not None:
        return scope.form(moved.of(Operation("trace", moved.body)))
    if _is_spelt(scope, word):
        return scope.form(_summed(size, lambda k: _entry(word, k, k), *word))
    options = (matmul(*each) for turn in turns for each in (turn, _mirror(scope, turn)))
    return scope.atom(Operation("trace", min(options, key=lambda each: each.key)))


def norm(scope: Scope, term: Expr) -> Form:
    """The root of the sum of the squares of the entries."""
    form = scope.form(term.parts[0])
    if not form or not is_matrix(term.parts[0]):
        return absolute(scope, form) if form else form
    scale, core = _content(form)
    square, premises = _with_premises(scope, _square_of(core.term))
    # All scopes share the ring, so it may relate the atom only to a square that rests on nothing.
    inverses = sum(p.bit for p in scope.premises if p.fact.comparison.left.head in _INVERTIBLE)
    premises &= ~(inverses & _with_premises(scope, core.term)[1])
    if premises or square.value() is not None or not square.bottom.is_one():
        return absolute(scope, scale) * _root_of(scope, square, term)
    atom = term.with_parts(core.term)
    scope.ring.relate(atom, 2, square.top)
    return absolute(scope, scale) * scope.atom(atom)


def _root_of(scope: Scope, square: Form, term: Expr) -> Form:
    """Another norm that has this square and a value, or else the root."""
    ring = scope.ring
    for atom in ordered(each for each in ring.relations if each.head == "norm"):
        same = ring.relations[atom] == ring.atom(atom).top ** 2 - square.top
        same = same and square.bottom.is_one() and atom.variables <= term.variables
        if same and (found := scope.unless_circular(("root", atom), scope.form, atom)):
            return found
    return root(scope, square, fmpq(1, 2))


def squared_norm(scope: Scope, term: Expr) -> Form:
    """The square of a root would keep its absolute value."""
    form = scope.form(term)
    rooted = any(atom.head in ("abs", "pow") for atom in form.atoms())
    return scope.form(_square_of(*term.parts)) if rooted else form**2


def _square_of(matrix: Expr) -> Expr:
    return Operation("trace", matmul(transpose(matrix), matrix)) if is_matrix(matrix) else matrix**2


def _with_premises(scope: Scope, term: Expr) -> tuple[Form, int]:
    before, scope.shared.used = scope.shared.used, 0
    try:
        return scope.form(term), scope.shared.used
    finally:
        scope.shared.used |= before


def _is_spelt(scope: Scope, word: Word) -> bool:
    """Whether the statement names entries of a word of symbols, which is then written by them."""
    plain = [letter.parts[0] if letter.head == "transpose" else letter for letter in word]
    entries = [each.head.entries for each in plain if isinstance(each, Unknown)]
    simple = all(isinstance(each, Unknown) or each.head in ("ones", "diag") for each in plain)
    return simple and len(word) <= MAX_SPELT and not scope.shared.symbols.isdisjoint(entries)


def _summed(size: object, body: Callable[[Expr], Expr], *around: Expr) -> Expr:
    return body(ONE) if size == 1 else bind("sum", Range(ONE, term_of(size)), body, *around)


def _entry(word: Word, i: Expr, j: Expr) -> Expr:
    if not word:
        return Operation("delta", i, j)
    first = word[0]
    if word[1:]:

        def term(k: Expr) -> Expr:
            return _entry(word[:1], i, k) * _entry(word[1:], k, j)

        return _summed(first.shape[1], term, i, j, *word)
    if first.head == "transpose":
        return _entry(first.parts, j, i)
    if first.head == "diag":
        return Operation("delta", i, j) * Operation("entry", *first.parts, i, ONE)
    if isinstance(first, Unknown) and (entries := first.head.entries):
        place = (k for k, size in zip((i, j), first.shape, strict=True) if size != 1)
        own = first.head.indices
        return Unknown(entries, *first.parts[:own], *place, *first.parts[own:])
    return ONE if first.head == "ones" else Operation("entry", first, i, j)


def entry(scope: Scope, term: Expr) -> Form:
    matrix, *place = map(scope.canonical, term.parts)

    def of_word(word: Word) -> Form:
        found = _entry(word, *place)
        return scope.atom(found) if found.head == "entry" else scope.form(found)

    return _total(scope, (c * of_word(word) for c, word in words(scope.form(matrix))))


def inward(
    factors: Sequence[Expr], varies: Callable[[Expr], bool], around: Callable[[Expr], Expr]
) -> Expr | None:
    """A sum or mean of a product of atoms, with the letters that do not vary taken out of it."""
    chains = [each for each in factors if is_matrix(each) or each.head in ("matmul", "trace")]
    others = [each for each in factors if each not in chains]
    cyclic = len(chains) == 1 and not is_matrix(chains[0])
    if cyclic and chains[0].head == "trace":
        word = letters(chains[0].parts[0])
    elif not (word := _joined(sorted(chains, key=is_matrix), varies)):
        return None
    if cyclic:  # Turn it so that its longest fixed stretch comes last.
        turns = [word[k:] + word[:k] for k in range(len(word)) if varies(word[k])]
        word = min(turns, key=lambda turn: (_last(turn, varies), turn[0].shape[0] == 1))
    first, last = next(k for k, each in enumerate(word) if varies(each)), _last(word, varies)
    core = matmul(*word[first:last])
    if last - first == len(word) and not (cyclic and is_matrix(core)):
        return None
    found = matmul(*word[:first], around(product([*others, core])), *word[last:])
    return Operation("trace", found) if cyclic else found


def _last(word: Word, varies: Callable[[Expr], bool]) -> int:
    return max(k for k, letter in enumerate(word) if varies(letter)) + 1


def _joined(chains: list[Expr], varies: Callable[[Expr], bool]) -> Word:
    """One word, or a number a'x and a word as one, such that what varies stands together."""

    def opening(number: Expr) -> Word:
        word = number.parts
        return word if varies(word[0]) else tuple(map(transpose, word[::-1]))

    if len(chains) == 1:
        return letters(chains[0])
    if len(chains) != 2 or chains[0].head != "matmul" or chains[1].head == "trace":
        return ()
    number, other = opening(chains[0]), chains[1]
    word = letters(other) if is_matrix(other) else opening(other)
    if other.shape[0] == 1:
        return (*map(transpose, number[::-1]), *word)
    return (*word, *number) if other.shape[1] == 1 else ()


def diag(scope: Scope, term: Expr) -> Form:
    def of_vector(word: Word) -> Form:
        unit = not word or word[0].head == "ones" == word[-1].head
        return _of_word(scope, () if unit else (term.with_parts(matmul(*word)),), term.shape)

    return _total(scope, (c * of_vector(word) for c, word in words(scope.form(term.parts[0]))))


FORMS: dict[str, Callable[[Scope, Expr], Form]] = {
    "matmul": multiplied,
    "transpose": transposed,
    **{each.__name__: each for each in (inverse, det, trace, norm, entry, diag)},
    **dict.fromkeys(("identity", "ones"), of_symbol),
}
