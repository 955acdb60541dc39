"""The search for a proof or a counterexample. The kernel checks whatever it finds."""

from symagg.prover.decision import decide, simplified
from symagg.prover.verdict import Counterexample, Verdict
from symagg.statements import Context

__all__ = ["Context", "Counterexample", "Verdict", "decide", "simplified"]
