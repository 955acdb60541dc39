"""Conceptual questions. Each model answer rests on identities that `symagg check` proves."""

import sympy

from symagg.aggregation.weights import exponential_weights
from symagg.exercises.model import Given, Kind, Question
from symagg.exercises.parts import Part
from symagg.exercises.traps import TEMPERATURE_DIVIDED, TEMPERATURE_KEPT, trap
from symagg.exercises.wording import proved_in, sentence, shown, words


def _decomposition(_: Given) -> Question:
    w, first, second, spread = sympy.symbols("w R_1 R_2 S", positive=True)
    average = w * first + (1 - w) * second
    correction = w * (1 - w) * spread
    statement = sentence(
        "Two candidates have risks $R_1$ and $R_2$, and the mean squared difference between their "
        "predictions is $S$. An aggregate gives the first one weight $w$, and the second the rest."
    )
    traps = [
        trap("average-risk", average),
        trap("swapped-weights", (1 - w) * first + w * second - correction),
    ]
    parts = [
        Part(
            "Write the aggregate's risk in these four symbols.", average - correction, lambda: traps
        ).about("risk"),
        Part("Why can it never exceed the weighted average of the two risks?", None),
    ]
    solution = [
        *shown(
            "For a response $y$ and predictions $a$ and $b$,",
            "(y - w*a - (1 - w)*b)^2 = w*(y - a)^2 + (1 - w)*(y - b)^2 - w*(1 - w)*(a - b)^2",
        ),
        sentence(
            "The mean over the observations gives the formula. What it subtracts is a product of "
            "two nonnegative weights and a mean of squares, so it is nonnegative."
        ),
        proved_in("two-candidates"),
    ]
    return Question([statement], parts, lambda: solution)


def _tied_weights(_: Given) -> Question:
    statement = sentence("Two candidates have the same risk $r$ and the same prior weight.")
    parts = [
        Part(
            words("Find their exponential weights $(w_1, w_2)$ at a temperature $T$."),
            exponential_weights([sympy.Symbol("r")] * 2),
        ).about("weights"),
        Part("Explain how the weights respond to the temperature.", None),
    ]
    solution = [
        *shown(
            "The two exponentials are the same, and cancel:",
            "exp(-r/T)/(exp(-r/T) + exp(-r/T)) = 1/2",
        ),
        sentence(
            "The temperature only scales differences between risks, so here it has no effect."
        ),
        proved_in("weights"),
    ]
    return Question([statement], parts, lambda: solution)


def _loss_scale(_: Given) -> Question:
    n = sympy.Symbol("n", positive=True)
    statement = sentence(
        "A program puts the summed loss over $n$ observations where exponential weights have the "
        "mean loss."
    )
    prompt = "By what factor must the temperature be multiplied to keep the same weights?"
    traps = [
        trap("summed-loss", sympy.S.One, TEMPERATURE_KEPT),
        trap("inverse-temperature", 1 / n, TEMPERATURE_DIVIDED),
    ]
    solution = [
        *shown(
            "A mean loss $r$ becomes the summed loss $n r$. The factor cancels in each exponent:",
            "exp(-(n*r)/(n*T)) = exp(-r/T)",
        ),
        proved_in("weights"),
    ]
    return Question([statement], [Part(prompt, n, lambda: traps).about("factor")], lambda: solution)


def _oracle(_: Given) -> Question:
    statement = sentence("Hard selection and least squares over the simplex see the same data.")
    prompt = "Why is the risk of least squares on those data never the greater of the two?"
    solution = [
        sentence(
            "Putting all the weight on one candidate reproduces that candidate, and such weights "
            "are a vertex of the simplex. Least squares minimises over the whole simplex, so it "
            "does at least as well as every vertex, the selected one among them."
        ),
        proved_in("oracle"),
    ]
    return Question([statement], [Part(prompt, None)], lambda: solution)


def _diversity(_: Given) -> Question:
    statement = sentence(
        "An aggregate's risk is the weighted average of the candidates' risks, less the diversity."
    )
    prompt = "What does the diversity measure, and why is it never negative?"
    solution = [
        *shown(
            "It is the weighted variance of the candidates' predictions about the aggregate's, "
            "averaged over the observations. For two predictions $a$ and $b$, that variance is",
            "w*(a - (w*a + (1 - w)*b))^2 + (1 - w)*(b - (w*a + (1 - w)*b))^2 = w*(1 - w)*(a - b)^2",
        ),
        sentence(
            "It adds squares with nonnegative weights. It is zero only where all the candidates "
            "that have weight agree."
        ),
        proved_in("decomposition"),
    ]
    return Question([statement], [Part(prompt, None)], lambda: solution)


def _finite_moments(_: Given) -> Question:
    statement = sentence("A population risk is an expected squared error on a new observation.")
    prompt = "State an assumption under which these risks are finite."
    solution = [
        *shown(
            "It is enough that the response and every candidate's prediction have finite second "
            "moments. For a response $y$ and a prediction $a$,",
            "(y - a)^2 = 2y^2 + 2a^2 - (y + a)^2 <= 2y^2 + 2a^2",
        ),
        sentence("So each expected squared error is finite, and by convexity so is any mixture's."),
        proved_in("decomposition"),
    ]
    return Question([statement], [Part(prompt, None)], lambda: solution)


ON_WEIGHTS = (
    Kind("decomposition", "The risk of an average", _decomposition, Given()),
    Kind("tied-weights", "Equal risks", _tied_weights, Given()),
    Kind("loss-scale", "The scale of the loss", _loss_scale, Given()),
)
ON_SELECTION = (
    Kind("oracle", "Least squares against selection", _oracle, Given()),
    Kind("diversity", "The diversity term", _diversity, Given()),
    Kind("finite-moments", "When population risks exist", _finite_moments, Given()),
)
