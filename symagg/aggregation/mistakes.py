"""The catalogue of common mistakes: what each is, where it occurs, and its usual cure."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symagg.aggregation import miscalculations as wrong
from symagg.aggregation.miscalculations import Forms


@dataclass(frozen=True, eq=False)
class Mistake:
    """One mistake. `forms` maps each procedure that it can befall to what it then computes."""

    id: str
    description: str
    cure: str
    forms: Mapping[str, Forms] = field(repr=False)
    by_hand: bool = True
    in_code: bool = True


def _exponential(forms: Forms) -> dict[str, Forms]:
    return {"exponential_weights": forms, "online_weights": forms}


_CATALOGUE = (
    Mistake(
        "reversed-sign",
        "The sign is reversed, so a larger risk earns a larger weight.",
        "Use exp(-R/T), with the minus sign, and select the smallest risk.",
        {**_exponential(wrong.reversed_sign), "selection": wrong.worst_candidate},
    ),
    Mistake(
        "unnormalized",
        "The exponential terms are used as weights without being divided by their sum.",
        "Divide each term by the sum of all of them, so that the weights sum to 1.",
        {**_exponential(wrong.unnormalized), "softmax": wrong.unnormalized},
    ),
    Mistake(
        "inverse-temperature",
        "The temperature and the learning rate are confused: the risk is multiplied by T.",
        "Divide the risk by the temperature T, or multiply it by the learning rate 1/T.",
        _exponential(wrong.inverse_temperature),
    ),
    Mistake(
        "summed-loss",
        "The summed loss and the mean loss are confused, which differ by the factor n.",
        "Divide the summed loss by the number of observations just where the mean is meant.",
        {
            **_exponential(wrong.summed_exponent),
            "risks": wrong.summed_risks,
            "aggregate_risk": wrong.summed_risk,
        },
    ),
    Mistake(
        "prior-ignored",
        "The prior is left out, as if all candidates had the same prior weight.",
        "Multiply each exponential by its candidate's prior weight before normalising.",
        _exponential(wrong.prior_ignored),
    ),
    Mistake(
        "swapped-weights",
        "The weights are attached to the wrong candidates.",
        "Keep weights and candidates in one order: if q is the weight on f2, f1 gets 1 - q.",
        {
            **_exponential(wrong.swapped),
            "selection": wrong.swapped,
            "least_squares": wrong.swapped,
            "simplex_projection": wrong.swapped,
            "stacking": wrong.swapped,
            "aggregate_risk": wrong.swapped_risk,
        },
    ),
    Mistake(
        "average-risk",
        "The weighted average of the candidates' risks is taken for the risk of the aggregate.",
        "Average the predictions first, then find their risk. It is smaller by the diversity.",
        {"aggregate_risk": wrong.average_risk},
    ),
    Mistake(
        "underflow",
        "The exponentials underflow, so weights become 0 or NaN and cannot recover.",
        "Keep the weights as logarithms, and subtract the largest before calling exp.",
        # What comes of it depends on the machine's arithmetic; the suite knows it by its symptoms.
        {},
        by_hand=False,
    ),
    Mistake(
        "start-point",
        "Equal weights are returned: the solver stopped at its starting point.",
        "Solve on the residuals F - y, divided by their largest size, and check optimality.",
        {"least_squares": wrong.start_point},
        by_hand=False,
    ),
    Mistake(
        "nnls-normalized",
        "A nonnegative fit is divided by its sum, which solves a different problem.",
        "Impose the sum of 1 while fitting: NNLS on F - y with a row of ones appended does.",
        {"least_squares": wrong.nnls_normalized},
    ),
    Mistake(
        "clipped-unconstrained",
        "A fit that allows negative weights is clipped afterwards, which is not the optimum.",
        "Impose the bounds while fitting: once a weight is set to 0, the others must be refitted.",
        {
            "least_squares": wrong.clipped_unconstrained,
            "simplex_projection": wrong.clipped_unconstrained,
        },
    ),
    Mistake(
        "thresholded",
        "Small weights are set to zero.",
        "Return small weights as they are: one on a distant candidate can decide the fit.",
        {
            **_exponential(wrong.thresholded),
            **dict.fromkeys(("least_squares", "softmax", "simplex_projection"), wrong.thresholded),
        },
        by_hand=False,
    ),
    Mistake(
        "look-ahead",
        "The weights for an observation already include the loss on that observation.",
        "Record the weights and predict first; add the observation's loss only afterwards.",
        {"online_weights": wrong.look_ahead},
        by_hand=False,
    ),
    Mistake(
        "half-squared-loss",
        "The loss is half the squared error.",
        "Drop the factor 1/2, or double the loss where your code meets the suite.",
        {**_exponential(wrong.halved_exponent), "aggregate_risk": wrong.halved_risk},
        by_hand=False,
    ),
    Mistake(
        "root-mean-square",
        "The square root of the loss is used in place of the loss.",
        "Use the squared error itself: a root keeps the order of risks, but not their gaps.",
        {**_exponential(wrong.root_exponent), "aggregate_risk": wrong.root_risk},
        by_hand=False,
    ),
    Mistake(
        "one-based-index",
        "The index counts from 1.",
        "Subtract 1: the first candidate has the index 0.",
        {"selection": wrong.next_index},
        by_hand=False,
    ),
    Mistake(
        "model-averaging",
        "Each candidate is weighed by its own total likelihood, which is not stacking.",
        "Maximise the sum over observations of the logarithm of the mixture's density.",
        {"stacking": wrong.model_average},
        by_hand=False,
    ),
    Mistake(
        "no-max-shift",
        "Exponentials are taken without a shift by the maximum, so they overflow or vanish.",
        "Subtract the largest value before calling exp: always, whatever its sign, row by row.",
        {},
        by_hand=False,
    ),
    Mistake(
        "rounded-normalizer",
        "logsumexp is rounded at the size of the logits, and only then subtracted from them.",
        "Subtract the largest logit first, and take logsumexp of what is left.",
        {},
        by_hand=False,
    ),
    Mistake(
        "single-precision",
        "The answers are single-precision floats, and have only their 7 digits.",
        "Keep doubles from the input to the output; some libraries narrow them by default.",
        {},
        by_hand=False,
    ),
    Mistake(
        "unconstrained",
        "The constraints on the weights are ignored.",
        "The weights must be nonnegative and sum to 1; the optimum may be on the boundary.",
        {"least_squares": wrong.unconstrained},
        in_code=False,
    ),
    Mistake(
        "root-risk",
        "The square root of the risk is given.",
        "The risk is the mean squared error itself; take no root.",
        {"risks": wrong.root_risks},
        in_code=False,
    ),
    Mistake(
        "absolute-loss",
        "The errors are not squared.",
        "Square each error before taking the mean.",
        {"risks": wrong.absolute_risks},
        in_code=False,
    ),
)

MISTAKES = {mistake.id: mistake for mistake in _CATALOGUE}
