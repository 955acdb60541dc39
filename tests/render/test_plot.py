import pytest

from symagg import LimitError, Problem, SymaggError
from symagg.render import plot
from symagg.render.plot import Panel, Plot, Series, figure, image
from symagg.reports.curves import temperature_plot

ODD = Plot("x", [Panel("y", [Series(n, [1, 2], [3, 4]) for n in ("_first", r"$\bad{$ 中")])])


def test_labels_are_plain_text():
    legend = figure(ODD).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_first", r"$\bad{$ 中"]


@pytest.mark.parametrize(
    ("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")]
)
def test_the_same_plot_gives_the_same_file(suffix, start):
    first = image(ODD, suffix)
    assert first.startswith(start)
    assert first == image(ODD, suffix)


def test_without_matplotlib_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(plot, "find_spec", lambda name: None)
    with pytest.raises(SymaggError, match="pip install matplotlib"):
        image(ODD, ".png")


def test_the_curves_are_the_risk_and_the_weights():
    problem = Problem([0, 1], [[0, 0], [2, 2]])
    risks, weights = temperature_plot(problem, problem.best_temperature()).panels
    expected = [0.5 - 2 * q + 4 * q**2 for q in weights.series[1].ys]
    assert risks.series[0].ys == pytest.approx(expected)
    assert [*risks.series[-1].xs, *risks.series[-1].ys] == pytest.approx([1.8204784, 0.25])


def test_a_scale_beyond_floats_is_refused():
    with pytest.raises(LimitError, match="a plot needs"):
        temperature_plot(Problem([0], [["1e200"], ["2e200"]]))
