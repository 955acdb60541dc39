"""One class for each procedure: a case's exact answer, and how an output is judged against it."""

from symagg.conformance.case import Case
from symagg.conformance.procedures.aggregate_risk import AggregateRiskAnswer
from symagg.conformance.procedures.answer import Answer
from symagg.conformance.procedures.exponential import BatchAnswer, OnlineAnswer
from symagg.conformance.procedures.least_squares import LeastSquaresAnswer
from symagg.conformance.procedures.logits import LogSoftmaxAnswer, LogSumExpAnswer, SoftmaxAnswer
from symagg.conformance.procedures.projection import ProjectionAnswer
from symagg.conformance.procedures.selection import SelectionAnswer

_ANSWERS: dict[str, type[Answer]] = {
    "exponential_weights": BatchAnswer,
    "online_weights": OnlineAnswer,
    "selection": SelectionAnswer,
    "least_squares": LeastSquaresAnswer,
    "aggregate_risk": AggregateRiskAnswer,
    "softmax": SoftmaxAnswer,
    "log_softmax": LogSoftmaxAnswer,
    "logsumexp": LogSumExpAnswer,
    "simplex_projection": ProjectionAnswer,
}


def answer_to(case: Case) -> Answer:
    if case.procedure == "stacking":
        # Its solver needs SymPy, which takes longer to import than another suite takes to run.
        from symagg.conformance.procedures.stacking import StackingAnswer

        return StackingAnswer(case)
    return _ANSWERS[case.procedure](case)
