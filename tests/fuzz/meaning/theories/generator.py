"""Draw statements of the theories: a law, filled and restated, and as often as not damaged."""

import re
from itertools import accumulate
from pathlib import Path
from random import Random

from tests.fuzz.meaning.formulas import (
    BINDERS,
    SIGNS,
    Statement,
    free,
    latex,
    num,
    operators,
    parse,
    rewrite,
    variants,
    walk,
)
from tests.fuzz.meaning.generator import REVERSED, STRONGER, WEAKER, laws_in, shaped, slips
from tests.fuzz.meaning.theories.matrices import SIZES, Misfit, declared, shape
from tests.fuzz.meaning.theories.models import EVENTS, RANDOM, exposed, is_event

LAWS = list(laws_in(Path(__file__).with_name("laws.txt")))
_WEIGHTS = list(accumulate(weight for *_, weight in LAWS))

_SHAPES = {"A, B, C, R, Q[j]": "n, n", "U, W": "n, m", "V": "m, n", "K": "m, m", "z": "m"}
_SHAPES["u, v, w, xi, eta, q[j]"] = "n"
DECLARATIONS = {
    name[0] if "[" in name else name: parse(f"shape({name}, {sizes})")
    for names, sizes in _SHAPES.items()
    for name in names.split(", ")
}
# Derivatives are taken in w, C and t, so no term that is put in holds those.
_SQUARE = "T(it); it + B; it@B; B@it; c*it; -it; it - T(it); it + T(it); T(it)@it; I(n) + it;"
_SQUARE += " U@V; u@T(v); inv(it); B; diag(u); 2*it; I(n)"
_VECTOR = "A@it; it + v; it - u; c*it; -it; U@z; ones(n); T(B)@it; 2*it; v; (T(u)@v)*it; it/2"
_NUMBER = "-it; it + 1; 2*it; it**2; 1 - it; it + d; it*d; it/2; 0; 1; 2; -1; 0.5; 3; abs(it)"
_VARIATE = "-it; it + c; c*it; it**2; it*Z; it + Z; abs(it); it - Y; 2*it - 1; f[it];"
_VARIATE += " ind(it > 0); E(it, Z); it - E(it); exp(it); max(it, Z)"
_EVENT = "both(it, H); either(it, H); no(it); G; X > c; X <= Y; X == 1; Y >= 0; X + Y < 1; Z != X"
FILLS = {
    **dict.fromkeys(["A", "B", "C"], _SQUARE),
    **dict.fromkeys(["u", "v", "w"], _VECTOR),
    **dict.fromkeys(["a", "b", "c", "r", "p", "mu", "lam"], _NUMBER),
    **dict.fromkeys(["X", "Y", "Z"], _VARIATE),
    **dict.fromkeys(["U", "W"], "A@it; it@K; T(V); it + W; c*it; u@T(z); -it"),
    **dict.fromkeys(["xi", "eta"], "A@it; it + u; X*it; it - eta; R@it; c*it; Y*u"),
    **dict.fromkeys(EVENTS, _EVENT),
    "V": "T(U); K@it; it@A; c*it; z@T(u)",
    "K": "T(it); V@U; I(m); T(U)@U; c*it",
    "z": "V@u; K@it; ones(m); T(U)@v",
    "R": "T(it); A@it; X*A; xi@T(eta); it + B",
    "zeta": "it + c; it*X; it**2; it - nu[1]; c*it",
    "q": "A@it; it - u; c*it",
}
# What may stand for a function, where `it` is its argument.
FUNCTIONS = (
    "it; it**2; c*it + d; 1 - it; exp(-it); g[it] + c; c*g[it]; g[it]**2; it*g[it]; -g[it]; c"
)
_TWINS = [("sup", "inf"), ("argmin", "argmax"), ("both", "either"), ("pd", "psd"), ("Ep", "Eq")]
_TWINS += [("tr", "det"), ("norm", "norm1"), ("closed", "opened"), ("sin", "cos"), ("T", "inv")]
TWINS = dict(_TWINS) | {b: a for a, b in _TWINS}
PEERS = ["ABC", "uvw", "UW", "XYZ", "FGH", "fg", "ab", "cd", "nm", ["xi", "eta"], ["zeta", "nu"]]
DERIVATIVES = {"D", "grad", "hess"}
_OF_EVENTS = ("P", "ind", "both", "either", "no")


def draw(seed):
    """A family's name, a statement, and the arguments that say it to `prove`."""
    rng = Random(seed)
    ((family, law, _),) = rng.choices(LAWS, cum_weights=_WEIGHTS)
    while True:
        statement = _filled(law, rng) if rng.random() < 0.8 else law
        if rng.random() < 0.45:
            statement = _restated(statement, rng)
        for _ in range(rng.choice((0, 0, 0, 1, 1, 1, 1, 2))):
            statement = _damaged(statement, rng)
        statement = with_shapes(statement, rng.choice("nnnnnnnnnn123"), rng.choice("mmmmmmmn12"))
        if is_clear(statement) and (fits(statement) or _may_misfit(statement, rng)):
            return family, statement, arguments(statement, rng)


def with_shapes(statement, n="n", m="m"):
    """The statement with its matrices declared, and with these for its two sizes."""
    names = set().union(*map(free, statement.formulas))
    declarations = [each for name, each in DECLARATIONS.items() if name in names]
    if not declarations:
        return statement
    sizes = {parse("n"): parse(n), parse("m"): parse(n if m == "n" else m)}
    statement = statement._replace(hypotheses=(*declarations, *statement.hypotheses))
    return statement.map(lambda formula: rewrite(formula, lambda part: sizes.get(part, part)))


def _known(statement):
    return dict(declared(each) for each in statement.hypotheses if each[0] == "shape")


def fits(statement):
    try:
        known = _known(statement)
        return all(shape(formula, known) for formula in statement.formulas)
    except Misfit:
        return False


def _may_misfit(statement, rng):
    """Now and then a product in the claim does not fit."""
    plain = operators(statement.claim) <= {"sym", "num", "=", "@", "T", "inv", "+", "-", "tr"}
    plain &= free(statement.claim) <= DECLARATIONS.keys()  # Any other letter may take any shape.
    return plain and rng.random() < 0.1 and fits(statement._replace(claim=parse("0 == 0")))


def _one_of(shapes, rng):
    return shaped(rng.choice(shapes.split("; ")).replace(", ", ","), rng)


def _filled(statement, rng):
    """The statement with a term in the place of some of its symbols."""
    parts = [part for formula in statement.formulas for part in walk(formula)]
    kept = {part[2][1] for part in parts if part[0] in DERIVATIVES} | set(statement.independent)
    kept.update(part[1] for part in parts if part[0] == "sym" and part[2:] and part[1] in "ABuv")
    kept.update(*(free(part) & RANDOM for part in parts if part[0] in ("perp", "dist")))
    names = sorted({part[1] for part in parts if part[0] == "sym"} - kept)
    options = [name for name in names if name in FILLS or (name == "f" and "df" not in names)]
    chosen = rng.sample(options, min(len(options), rng.choice((1, 1, 2, 2, 3))))
    shapes = {name: _one_of(FILLS.get(name, FUNCTIONS), rng) for name in chosen}

    def fill(part):
        if part[0] != "sym" or part[1] not in shapes:
            return part
        return shapes[part[1]](part[2] if part[1] == "f" else part)

    return statement.map(lambda formula: rewrite(formula, fill))


def _restated(statement, rng):
    """The same thing is done to both sides, which keeps a true statement true."""
    sign, *sides = statement.claim
    if sign not in SIGNS or ("oo",) in sides:
        return statement
    try:
        rows, columns = shape(sides[0], _known(with_shapes(statement)))
    except Misfit:
        return statement
    n, m = SIZES.values()
    shapes = "it + d; 2*it; it - c" + "; c*it; it**2" * (sign == "=")
    if (rows, columns) != (1, 1):
        shapes = "T(it); d*it; T(it)@it; it@T(it); frob(it)**2"
        shapes += "; tr(it); det(it); tr(it); it@it; inv(it)" * (rows == columns)
        shapes += {n: "; B@it; T(v)@it; V@it", m: "; W@it; T(z)@it"}.get(rows, "")
        shapes += {n: "; it@B; it@v; it@U", m: "; it@z; it@K", 1: "; it@T(v)"}.get(columns, "")
    elif free(statement.claim) & DECLARATIONS.keys():
        shapes += "; it*u; it*B" * (sign == "=")
    if exposed(statement.claim):
        shapes = "E(it); E(it, Z); E(it, X); E(it, G); " * 2 + "E(Z*it); " * (sign == "=") + shapes
    if rng.random() < 0.2:
        return statement._replace(claim=(REVERSED[sign], *sides[::-1]))
    return statement._replace(claim=(sign, *map(_one_of(shapes, rng), sides)))


def _damaged(statement, rng):
    """The statement with one small change to its claim, or with less assumed."""
    claim, given, independent, _ = statement

    def changed(formula, signs):
        return rng.choice(variants(formula, lambda part: _slips(part, signs, rng)) or [formula])

    if not (given or independent) or rng.random() < 0.6:
        return Statement(changed(claim, STRONGER), given, independent)
    if (i := rng.randrange(len(given) + bool(independent))) == len(given):
        pairs = [parse(f"perp({a}, {b})") for a in independent for b in independent if a < b]
        return Statement(claim, (*given, *pairs * bool(independent[2:])))
    kept = [changed(given[i], WEAKER)] * (rng.random() < 0.5)
    return Statement(claim, (*given[:i], *kept, *given[i + 1 :]), independent)


def _slips(formula, signs, rng):
    kind, *parts = formula
    if kind in ("all", "open", "set", "naturals"):
        return []
    found = [] if kind == "span" else slips(formula, signs, rng)
    found = [each for each in found if each[0] not in ("some", "most") or kind == "least"]
    found += [(TWINS[kind], *parts)] if kind in TWINS else []
    if kind in ("@", "-", "/", "span", "dot", "Cov", "P") and len(parts) == 2:
        found += [(kind, *parts[::-1])] * 2
    if kind in ("T", "inv", "no", "sqrt", "E", "@", "*", "+"):
        found += [rng.choice(parts if kind != "E" else parts[:1])] * 2
    if kind in ("E", "P", "Var", "Cov", "perp"):
        own = 1 + (kind in ("Cov", "perp"))
        found += [formula[:-1]] * 2 if parts[own:] else []
        found += [(*formula, parse(rng.choice("ZYH" if kind != "perp" else "ZY")))]
    if kind == "span" and parts[0][0] == "num":
        found += [(kind, num(parts[0][1] + 1), *parts[1:]), (kind, parse("-1"), *parts[1:])]
    if kind == "sym":
        peers = next((each for each in PEERS if parts[0] in list(each)), ())
        found += [("sym", other, *parts[1:]) for other in peers if other != parts[0]][:1]
        found += [("T", formula)] * (parts[0] in ("A", "B", "C", "K", "R"))
    return found


def is_clear(statement):
    """Whether the docs give the print just the meaning that it has here."""
    written = [each for each in statement.formulas if each[0] != "shape"]
    parts, names = (
        {part for each in written for part in walk(each)},
        set().union(*map(free, written)),
    )
    events = {each[1] for part in parts if part[0] in _OF_EVENTS for each in part[1:]}
    return (
        names & set(EVENTS) <= events  # Or else it would be a random variable.
        and names.isdisjoint("ijk")
        and not any(each[1][0] == "I" for each in statement.hypotheses if each[0] == "=")
        and ("I" not in operators(*written) or written != list(statement.formulas))
        and all(map(_is_clear_part, parts))
    )


def _is_clear_part(part):
    kind, *operands = part
    match part:
        case ("mat", ("num", width), *entries):
            return width in (1, 2, 3) and len(entries) % width == 0
        case ("mat" | "I" | "ones" | "O", *sizes):
            return kind != "mat" and all(size in map(parse, "nm123") for size in sizes)
        case ("sum", _, ("span", lower, *_), _) if lower == ("oo",) or free(lower) & {"n", "m"}:
            return False
        case (_, letter, _, body) if kind in BINDERS:  # Or else it may be a function of its letter.
            return letter in free(body)
        case (_, body, variable) if kind in DERIVATIVES:
            return variable in map(parse, "wCt") and variable[1] in free(body)
        case ("T", ("num", _)) | ("abs", ("abs", _)):  # They would be a power and a norm.
            return False
        case ("P", _, *given) if not all(free(each) & RANDOM for each in given):
            return False
        case ("no", (sign, *_)) if sign in SIGNS:
            return False
        case (_, first, *_) if kind in _OF_EVENTS:
            return is_event(first) and (kind == "ind" or bool(free(part) & RANDOM))
        case ("perp", first, second, *_):
            return len(set(operands)) == len(operands) and is_event(first) == is_event(second)
        case ("dist", variable, law):
            return variable[1] in RANDOM and not free(law) & RANDOM
        case ("E" | "Var" | "Cov", first, *_):
            return all(free(each) & RANDOM for each in operands) and not is_event(first)
    return True


def arguments(statement, rng):
    assuming = [latex(each) for each in statement.hypotheses]
    rng.shuffle(assuming)
    found = {"claim": latex(statement.claim), "assuming": assuming}
    if rng.random() < 0.2:
        found["claim"] = found["claim"].replace(r"^\top", "^T")
    if rng.random() < 0.3 and not operators(statement.claim) & {
        "tr",
        "det",
        "frob",
        "mat",
        "pd",
        "psd",
    }:
        found["claim"] = re.sub(r"(?<=[-+=] )I_\{.\}|I_\{.\}(?= [-+] )", "I", found["claim"])
    names = set().union(*map(free, statement.formulas))
    spelled = {
        n: latex(("sym", n, *[parse("i")] * (n in ("zeta", "nu")))) for n in sorted(names & RANDOM)
    }
    if spelled and (rng.random() < 0.6 or not _is_customary(statement, names)):
        found["random"] = ", ".join(spelled.values())
    if independent := [spelled[name] for name in statement.independent if name in spelled]:
        found["independent"] = ", ".join(independent)
    return found


def _is_customary(statement, names):
    """Whether custom picks the random symbols: they are capitals, and each is in some mean."""
    moments = [part for part in walk(statement.claim) if part[0] in ("E", "P", "Var", "Cov")]
    inside = set().union(*map(free, moments))
    return names & RANDOM <= inside & set("XYZFGH") and not names & DECLARATIONS.keys()
