"""The elaborator: from formulas as written to the kernel's explicit statements, and back.

It is trusted for what a formula means. Every choice that it makes is shown in a `Reading`.

`elaboration` runs the stages in this order:

1. `formulas`, `unsaid`: spell out declarations, and give every sum a range. `lookalikes` refuses
   what only looks like a product.
2. `letters`, `quantifiers`: find the letters that run in each hypothesis.
3. `families`: find the indices at which each family is used.
4. `symbols`, with `sorts`, `definitions` and `chance`: settle what each name stands for.
5. `translation`: make the kernel's terms. `ties` refuses a derivative or limit that is unclear.
6. `ranges`, `facts`: state the hypotheses.
7. `doubts`, `bars`: state what else a counterexample must meet, or why none can be trusted.
"""

from symagg.statements.context import Context
from symagg.statements.elaboration import Elaboration, elaborate
from symagg.statements.reading import Quantifier, Reading

__all__ = ["Context", "Elaboration", "Quantifier", "Reading", "elaborate"]
