"""The base of everything in this package that shows itself."""

from symagg.display import Displayed


class AggregationResult(Displayed):
    """A problem, or what a procedure makes of one."""
