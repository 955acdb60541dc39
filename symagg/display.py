"""The mixin through which a result prints in a terminal and renders in Jupyter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from symagg.errors import SymaggError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symagg.render.report import Report


class Displayed:
    """A result that shows itself as its report.

    A subclass names the function that builds the report, as `reported_by = "module:function"`.
    That module, and every writer, is imported only when a result is first shown. `plotted_by`
    names the function that describes its plot, if it has one.
    """

    reported_by: ClassVar[str]
    plotted_by: ClassVar[str | None] = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # `dataclass` generates a repr unless it finds one in the class's own namespace.
        if "__repr__" not in vars(cls):
            cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def to_report(self) -> "Report":
        """The neutral report, from which every format is written."""
        return _load(self.reported_by)(self)

    def plot(self) -> "Figure":
        """The result as a matplotlib figure, which Jupyter shows and `savefig` writes."""
        if self.plotted_by is None:
            raise SymaggError("this result has no plot")
        from symagg.render.plot import figure

        return figure(_load(self.plotted_by)(self))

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

        report = self.to_report()
        return for_jupyter(report.blocks, report.title, depth=3)


def _load(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(module), function)
