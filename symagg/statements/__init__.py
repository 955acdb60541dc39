"""The elaborator: from formulas as written to the kernel's explicit statements, and back.

It is trusted for what a formula means. Every choice that it makes is shown in a `Reading`.
"""

from symagg.statements.context import Context
from symagg.statements.elaboration import Elaboration, elaborate
from symagg.statements.reading import Quantifier, Reading

__all__ = ["Context", "Elaboration", "Quantifier", "Reading", "elaborate"]
