"""What discourse hands on: blocks of sentences, whose statements have roles. It holds no words."""

from dataclasses import dataclass, field
from enum import Enum, auto

from symagg.documents.discourse.claims import Claim, Extremum
from symagg.documents.places import Span
from symagg.documents.source import Stretch
from symagg.terms import Relation, Symbol, Term


class Role(Enum):
    """What the words do with a formula. The mathematics may overrule them."""

    PLAIN = auto()
    DEDUCED = auto()
    CLAIMED = auto()  # By a comment, with every symbol taken as understood.
    DEFINED = auto()
    SUPPOSED = auto()
    NOTED = auto()  # Brought in by "with" or "where", as a premise or a result may be.
    PASSING = auto()  # Supposed for one sentence.
    SOLVED = auto()
    DENIED = auto()

    @property
    def assumes(self) -> bool:
        return self in (Role.DEFINED, Role.SUPPOSED, Role.NOTED, Role.PASSING)


class Cue(Enum):
    """Something that the words of a sentence, or those just before a formula, speak of."""

    ABSURD = auto()
    ACTING = auto()
    ALIKE = auto()
    ALTERING = auto()
    ASSUMING = auto()  # Something that no formula states.
    BEST = auto()
    BEST_TEMPERATURE = auto()
    BEST_WEIGHTS = auto()
    BOUNDARY = auto()
    OF_A_SYMBOL = auto()  # A range is said of a symbol, as in "for negative x".
    BOUNDING = auto()
    CENTRED = auto()
    CHANCE = auto()
    CONTRADICTION = auto()
    CORRELATION = auto()
    CUMULATIVE = auto()
    DEPENDENCE = auto()
    EQUAL_PRIOR = auto()
    EQUATED = auto()
    EQUATING = auto()
    EQUATION = auto()
    EVENT = auto()
    EXPONENTIAL = auto()
    FITTED = auto()
    FRAMED = auto()
    GENERAL = auto()
    GENERATING = auto()
    HAPPENING = auto()
    LIFTING = auto()  # A condition of the setting may no longer hold.
    LOADED = auto()
    MASS = auto()
    MATRIX = auto()
    MAXIMUM = auto()
    MINIMUM = auto()
    NOVEL = auto()  # Another method may be meant.
    OBEYING = auto()
    OBSERVED = auto()
    OTHER_ARITHMETIC = auto()
    UNCURVED = auto()  # A function is no longer convex, or concave.
    OTHER_BASE = auto()
    OTHER_CASE = auto()
    OTHER_DATA = auto()
    OTHER_LOSS = auto()
    OTHER_MEAN = auto()
    OTHER_NORM = auto()
    OTHER_OPTIMUM = auto()
    OTHER_PRIOR = auto()
    OTHER_RISK = auto()
    OTHER_SPREAD = auto()
    OTHER_WEIGHTS = auto()
    POPULATION = auto()
    PREMISED = auto()
    PRIOR = auto()
    PROVISIONAL = auto()
    RANGING = auto()
    REASONING = auto()
    RESTATED = auto()
    RESULTING = auto()
    SAMPLE_VARIANCE = auto()
    FREEING = auto()
    SECTIONAL = auto()
    SCALING = auto()
    NARROWING = auto()  # A set may have been made smaller.
    SELECTION = auto()
    SLOPE = auto()
    SPECIAL = auto()  # A case in which more holds than the formulas say.
    STANDING = auto()
    SUPPOSING = auto()
    UNASSERTED = auto()
    UNIT = auto()
    VANISHING = auto()
    VARIANCE = auto()
    VERTEX = auto()
    WORDY = auto()


class Trait(Enum):
    """What words say of some symbols."""

    RANDOM = auto()
    CONSTANT = auto()
    INDEPENDENT = auto()
    UNCORRELATED = auto()
    BINARY = auto()
    POSITIVE = auto()
    NONNEGATIVE = auto()
    NEGATIVE = auto()
    SYMMETRIC = auto()
    SEMIDEFINITE = auto()
    DEFINITE = auto()
    ORTHOGONAL = auto()
    CONVEX = auto()
    CONCAVE = auto()
    CONFINED = auto()  # It holds a function, and then the bounds on its argument.
    WEIGHTS = auto()  # It holds a member, which is not negative, and their sum, which is 1.
    NORMALISED = auto()  # The same, of any sign.
    UNIFORM = auto()  # It holds a member, and their number.
    ONES = auto()  # A vector of ones.
    MOVING = auto()  # It has no one value in this sentence.
    CHOSEN = auto()  # An optimum, at which its variable is taken for one sentence.
    THE_BOUND = auto()  # A name for the right side of the latest inequality.
    SHAPED = auto()  # It holds a matrix, and then its numbers of rows and of columns.
    PARTICULAR = auto()  # One index, and not all.
    RENAMED = auto()  # Words give it a meaning, in place of any that it had.
    CHANGED = auto()  # Words do something to it that was not understood.
    VARYING = auto()  # With some other symbol.
    MEAN = auto()  # This and the next two hold a variable, and then the value.
    DEVIATION = auto()
    VARIANCE = auto()
    ON_FIRST = auto()  # The weight on that of two candidates.
    ON_SECOND = auto()
    WORDED = auto()  # It may obey a law that no formula states.
    CLASSED = auto()  # It is said to be of a kind that was not understood, such as a projection.
    VAGUE = auto()  # It obeys one that was only partly understood.


@dataclass(frozen=True)
class Description:
    trait: Trait
    terms: tuple[Term, ...]
    passing: bool = False  # It is supposed for one sentence.
    line: int = field(default=0, compare=False)
    within: tuple[Stretch, ...] = field(default=(), compare=False)
    last: bool = field(default=False, compare=False)  # No step of its sentence comes after it.


class Sense(Enum):
    COMPARISON = auto()
    MEMBERSHIP = auto()  # Its `parts` are what follows from it, as are those of the next.
    LAW = auto()  # X ~ N(0, 1).
    APPROACH = auto()  # T -> 0.
    LIST = auto()  # j = 1, 2.
    WORDS = auto()  # A claim in words, whose sign is its first word.
    UNREAD = auto()


@dataclass(frozen=True)
class Link:
    """One relation sign. Each of its `parts` is a relation, in all the readings of its print."""

    sign: Span
    extent: Span
    source: str
    form: Sense
    parts: tuple[tuple[Relation, ...], ...] = ()
    fault: str = ""  # Why it is unread, or why a side holds something opaque.
    equates: bool = False
    direct: bool = True  # Its parts compare its sides, as those of a limit or of ∝ do not.
    reversible: bool = False  # It is said to be equivalent to the formula before.
    defines: bool = False  # As := does.
    posed: bool = False  # As an exclamation mark over the sign does.
    truncated: bool = False  # Its decimal ends in dots.
    partial: bool = False  # A derivative in it holds the other symbols fixed.
    unbased: bool = False  # A logarithm in it does not say its base.


@dataclass(frozen=True)
class Chain:
    """Sides with a link between each two. A side that was not read is None.

    It holds where its `restrictions` do. A `qualified` one has a condition that was not understood.
    """

    position: int
    links: tuple[Link, ...]
    sides: tuple[Term | None, ...]
    source: str  # From its first side to its last.
    names: frozenset[str]
    role: Role
    governed: bool = False  # Whether the cue for its role is its own, or that of a list it is in.
    cues: frozenset[Cue] = frozenset()
    restrictions: tuple[Relation, ...] = ()
    qualified: bool = False
    displayed: bool = False  # It opens a row of a display.
    in_display: bool = False
    follows_row: bool = False  # It stands under another chain of its display.
    labels: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    directive: str = ""
    within: tuple[Stretch, ...] = ()
    crashed: bool = False
    optimum: Extremum | None = None


@dataclass(frozen=True)
class Sentence:
    """Chains, each after the conditions on it. A row of a table is one too, with its `row`."""

    chains: tuple[Chain, ...] = ()
    descriptions: tuple[Description, ...] = ()
    mentions: tuple[Term, ...] = ()  # The formulas that are only shown.
    subject: Term | None = None  # One of those that is said to vanish or to have an optimum.
    cues: frozenset[Cue] = frozenset()
    row: tuple[Relation, ...] | None = None  # What counts the rows, if anything does.
    ends_paragraph: bool = False
    aside: bool = False  # A comment, which may stand within a sentence.
    claims: tuple[tuple[Chain, Claim], ...] = ()  # Those in words, each with its place.
    extremes: tuple[Chain, ...] = ()  # The values that it calls a minimum or a maximum.
    slope: Term | None = None  # A formula that it only shows, and calls a derivative.
    ends_proof: bool = False


class Genre(Enum):
    TEXT = auto()
    THEOREM = auto()
    PROOF = auto()
    EXAMPLE = auto()
    SOLUTION = auto()
    DEFINITION = auto()  # Or an assumption.
    REMARK = auto()


@dataclass(frozen=True)
class Block:
    """A stretch of one kind. A theorem holds what follows it up to the end of its proof."""

    kind: Genre
    sentences: tuple[Sentence, ...]
    blocks: tuple[Block, ...] = ()


@dataclass(frozen=True)
class Section:
    """The blocks under one heading, with what they all show of their symbols and topics."""

    blocks: tuple[Block, ...]
    topics: frozenset[Cue]
    symbols: frozenset[Symbol]  # Every symbol and function that is mentioned.
    families: frozenset[str]  # The names written with an index and no argument.
    calls: frozenset[tuple[str, str]]  # Each function, with each name that it is applied to.
    averaged: frozenset[Symbol]  # The symbols that stand alone in a moment.
    summed: frozenset[tuple[str, Term]]  # Each family, with each count that it is summed up to.
    indices: frozenset[str]  # The letters that the whole document sums over, or up to.
    parameters: frozenset[tuple[str, str]]  # As `calls`, for the whole document.
    spreads: frozenset[Symbol]  # Those in the variance of a normal law.
    declared: frozenset[tuple[str, int, int]]  # What the document calls vectors or matrices.
    matrices: frozenset[tuple[str, int, int]]  # Those, and what its formulas here show to be so.
    document_topics: frozenset[Cue]
