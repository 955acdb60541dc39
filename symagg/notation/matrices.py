"""Terms hold real numbers, so vectors and matrices may only be added and scaled."""

from symagg.terms import Apply, Call, Div, Moment, Mul, Opaque, Pow, Symbol, Term, children, walk


def is_linear_in_matrices(term: Term, matrices: frozenset[str]) -> bool:
    """Whether the laws of real numbers hold for `term`. A bold name is a vector or matrix."""

    def is_matrix(part: Term) -> bool:
        if isinstance(part, Symbol):
            return "bold(" in part.name or (part.name in matrices and not part.indices)
        return not isinstance(part, Apply | Opaque) and any(map(is_matrix, children(part)))

    def is_linear(part: Term) -> bool:
        if isinstance(part, Mul):
            return sum(map(is_matrix, part.factors)) <= 1
        if isinstance(part, Div):
            return not is_matrix(part.denominator)
        of_reals = isinstance(part, Pow | Call) or (isinstance(part, Moment) and part.name != "E")
        return not (of_reals and is_matrix(part))

    return all(map(is_linear, walk(term)))
