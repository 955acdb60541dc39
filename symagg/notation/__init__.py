"""LaTeX and typed mathematics, read into terms. What is not understood is refused, by position."""

from symagg.notation.names import Names
from symagg.notation.reading import names_in, read, read_hypotheses, read_relations
from symagg.notation.refusal import NotationError

__all__ = ["Names", "NotationError", "names_in", "read", "read_hypotheses", "read_relations"]
