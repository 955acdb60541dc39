"""The mixin through which a result prints in a terminal and renders in Jupyter."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from symagg.errors import SymaggError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symagg.render.plot import Plot
    from symagg.render.report import Report


class Presenter(Protocol):
    """What knows the report and the plot of each result."""

    def report(self, result: Displayed) -> Report: ...

    def plot(self, result: Displayed) -> Plot | None: ...


class Displayed:
    """A result that shows itself as its report.

    A subclass defines `to_report`, or leaves it to the `presenter`, so that the code which computes
    a result need not know the code which words it. A writer is imported when it is first used.
    """

    presenter: ClassVar[Presenter]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # `dataclass` generates a repr unless it finds one in the class's own namespace.
        if "__repr__" not in vars(cls):
            cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def to_report(self) -> Report:
        """The neutral report, from which every format is written."""
        return self.presenter.report(self)

    def plot(self) -> Figure:
        """The result as a matplotlib figure, which Jupyter shows and `savefig` writes."""
        if (plot := self.presenter.plot(self)) is None:
            raise SymaggError("this result has no plot")
        from symagg.render.plot import figure

        return figure(plot)

    def render(self, format: str = "text") -> str:
        """The result as "text", "markdown", "latex", "json", "csv" or "ipynb"."""
        from symagg.render.formats import write

        return write(self.to_report(), format)

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_latex_(self) -> str:
        from symagg.render.mathjax import write

        return write(self.to_report())

    def _repr_markdown_(self) -> str:
        from symagg.render.markdown import for_jupyter

        return for_jupyter(self.to_report().titled(), depth=3)
