"""A claim that words make about the data in scope, as frozen data. It holds no words."""

from dataclasses import dataclass
from enum import Enum, auto

from symagg.terms import ONE, Opaque, Relation, Sign, Term

VARIABLE = Opaque("variable")  # Stands for that of an optimum, or for a function that is unread.


class Measure(Enum):
    RISK = auto()
    LOSS = auto()  # The risk, or some multiple of it.
    WEIGHT = auto()
    PREDICTION = auto()
    TEMPERATURE = auto()  # The best one.


class Who(Enum):
    """Candidates, other than by their number."""

    SELF = auto()  # The subject of a predicate, until it has one.
    EACH = auto()
    ANY = auto()  # Each, also under a negation.
    OTHER = auto()  # Of two.
    REST = auto()
    BEST = auto()
    WORST = auto()
    LAST = auto()


class Method(Enum):
    """A way to weight the candidates."""

    SELECTION = auto()
    FITTED = auto()
    HEATED = auto()
    UNIFORM = auto()
    HALVES = auto()  # Of the first two candidates.
    GIVEN = auto()  # By a formula.
    UNKNOWN = auto()
    MEANT = auto()  # Whichever the text is speaking of.


class Heat(Enum):
    """A temperature, other than by its value."""

    BEST = auto()
    EVERY = auto()
    ZERO = auto()
    INFINITE = auto()
    RISING = auto()
    FALLING = auto()
    SAME = auto()
    UNKNOWN = auto()


class Polarity(Enum):
    """For how many of its pairs a comparison is said to hold."""

    ALL = auto()
    NONE = auto()
    NOT_ALL = auto()
    NOT = auto()  # Either of the last two.


Subject = int | Who | Method


@dataclass(frozen=True)
class Quantity:
    """A measure of a subject. A weight is that `under` some method."""

    subject: Subject
    measure: Measure | None = None
    under: Method | Who | None = None
    gloss: tuple[
        ComparisonClaim, ...
    ] = ()  # What is said of it in passing, until that is set apart.


@dataclass(frozen=True)
class ComparisonClaim:
    """Each on the left stands to `factor` times each on the right as the sign says.

    Several values on the right go with the left in turn, surely so if they are `ordered`. With
    nothing on the right, those on the left are compared with each other, or else the sign is that
    of their `slope` in the temperature.
    """

    left: tuple[Quantity, ...]
    sign: Sign
    right: tuple[Quantity | Term, ...] = ()
    polarity: Polarity = Polarity.ALL
    factor: Term = ONE
    margin: Term | None = None  # By how much the sides differ.
    ordered: bool = False
    slope: bool = False
    limit: bool = False  # It is only said to be approached.
    superlative: bool = False  # It may be meant to allow a tie.


@dataclass(frozen=True)
class Setting:
    """What the text so far leaves a claim to be about.

    `focus` holds the methods last spoken of, `rivals` all those of the section, and `barred` those
    that the text may mean in an unusual way. A `rough` temperature is a rounded one.
    """

    heat: Term | Heat = Heat.UNKNOWN
    rough: bool = False
    weights: Relation | None = None
    focus: frozenset[Method] = frozenset()
    rivals: frozenset[Method] = frozenset()
    barred: frozenset[Method] = frozenset()
    shaky: bool = False  # Since the last relation, words have said something unknown of the data.
    affine: bool = False  # The text has said that weights sum to one.
    convex: bool = False  # It has said that they are not negative.


@dataclass(frozen=True)
class Claim:
    comparisons: tuple[ComparisonClaim, ...]
    setting: Setting


@dataclass(frozen=True)
class Extremum:
    """An optimum of a formula, which is the one it is `about` if the words show it.

    Its `sign` is 1 for a minimum, -1 for a maximum and 0 for whichever is best. A `loose` one may
    be local, approximate, or of something else. With a `value`, that is what is claimed, and
    `place` is where the text last put an optimum.
    """

    sign: int
    about: Term | None = None
    latest: Term | None = None  # The last formula in its variable, whether or not it is in scope.
    bounds: tuple[Relation, ...] = ()
    unread: bool = False  # Its range is limited in a way that was not understood.
    loose: bool = False
    usual: bool = False  # Nothing has spoken of another loss, other data or another scale for T.
    value: Term | None = None
    place: tuple[Term, Term] | None = None

    @property
    def is_of_a_formula(self) -> bool:
        return bool(self.about or self.latest)
