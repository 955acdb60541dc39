"""Rows and columns that are not what they seem: summaries, ids, bounds, long form and the like."""

import random
import statistics
import zipfile
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg import SymaggError, load
from symagg.files import grid, layout

CASES = Path(__file__).parent / "cases"

Y = ["100.0", "104.7", "107.8", "109.6", "111.0", "110.1", "109.9", "109.7"]
A = ["100.7", "103.3", "108.2", "111.5", "108.8", "109.7", "106.6", "107.6"]
B = ["99.3", "103.3", "101.3", "107.4", "109.9", "109.3", "105.5", "107.6"]
YAB = {"y": Y, "a": A, "b": B}
MONTHS = [f"2025-0{k}" for k in range(1, 9)]
FRUIT = ["Apples", "Pears", "Plums", "Figs", "Kiwi", "Nuts", "Oats", "Rye"]


def text(columns, separator=","):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def moved(values, by):
    return [f"{float(value) + by:.1f}" for value in values]


def long(order=None, header="ds,y,model,forecast", row="{ds},{y},{model},{f}"):
    rows = [
        row.format(ds=MONTHS[i], y=Y[i], model=model, f=f[i], n=8 * j + i, j=j + 1, b=B[i])
        for j, (model, f) in enumerate([("a", A), ("b", B)])
        for i in range(8)
    ]
    return "\n".join([header, *(rows if order is None else [rows[k] for k in order])]) + "\n"


@pytest.fixture
def read(tmp_path):
    def loaded(content, name="data.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return load(tmp_path / name, **options)

    return loaded


def is_yab(problem, rows=8):
    values = [tuple(map(Fraction, column[:rows])) for column in (Y, A, B)]
    return problem.names == ("a", "b") and [problem.y, *problem.candidates] == values


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("hash-label.csv", 8),
        ("id-with-gaps.csv", 8),
        ("serial-dates.csv", 8),
        ("month-day.csv", 8),
        ("numpy-reprs.csv", 8),
        ("r-table.txt", 8),
        ("intervals.csv", 4),
        ("long-form.csv", 3),
    ],
)
def test_stored_tables_that_are_read(name, rows):
    assert is_yab(load(CASES / name), rows)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("open-quote.csv", 'row 3: the quote before "odd month"'),
        ("mean-and-sd.csv", r"row 10: .* mean of 8 .*\(and 11\)"),
        ("monthly-average.csv", "row 10: .* mean of 8"),
        ("rounded-sum.csv", "row 10: .* sum of 8"),
        ("euro-thousands.csv", "row 2.*--decimal"),
        ("uncalculated.xlsx", 'row 2, column "avg": the formula was never calculated'),
    ],
)
def test_stored_tables_that_are_refused(name, message):
    with pytest.raises(SymaggError, match=message):
        load(CASES / name)


def test_stored_amounts_of_money():
    thousands = tuple(1000 * Fraction(value) for value in Y)
    assert load(CASES / "accounting.csv").y == thousands
    assert load(CASES / "euro-thousands.csv", decimal=",").y == thousands


READ = {
    "unordered ids": text(
        {**YAB, "Kunde": [88123, 10442, 57310, 99001, 23415, 61200, 45871, 30019]}
    ),
    "unix times": text({"Zeitpunkt": range(1700000000, 1700028800, 3600), **YAB}),
    "decimal years": text({"Aika": [round(2020 + k / 12, 3) for k in range(8)], **YAB}),
    "two ids": text({"Filiale": [4711] * 8, "Beleg": range(900000, 900024, 3), **YAB}),
    "months in Polish": text({"Miesiąc": [9, 10, 11, 12, 1, 2, 3, 4], **YAB}),
    "days across months": text(
        {"Dia": ["28/1", "4/2", "11/2", "18/2", "25/2", "4/3", "11/3", "18/3"], **YAB}
    ),
    "ids with a letter": text({"Ticket": [*range(70001, 70008), "A7"], **YAB}),
    "ranks": text({"place": [f"#{k}" for k in range(1, 9)], **YAB}),
    "a quoted hash": text({"item": ['"# sold, net"', *FRUIT[1:]], **YAB}),
    "a hash in the header": text({"# of run": FRUIT, **YAB}),
    "a comment with commas": text(YAB).replace("\n", "\n# first, second, third\n", 1),
    "a month commented out": text({"m": MONTHS, **YAB}) + "# 2025-09,1,2,3\n",
    "a cell of two lines": text({**YAB, "why": ['"wet,\ncold"', *FRUIT[1:]]}),
    "inches": text({"size": ['5" pipe', *FRUIT[1:]], **YAB}),
    "prophet": text({**YAB, "a_lower": moved(A, -2), "a_upper": moved(A, 3)}),
    "forecast": text({**YAB, "Lo 80": moved(B, -2), "Hi 80": moved(B, 2)}),
    "quantiles": text({**YAB, "q05": moved(B, -5), "q95": moved(B, 9)}),
    "percentiles": text({**YAB, "2.5%": moved(A, -5), "97.5%": moved(A, 9)}),
    "German bounds": text({**YAB, "a unten": moved(A, -2), "a oben": moved(A, 2)}),
    "one bound": text({**YAB, "b_upper": moved(B, 2)}),
    "NumPy": text({**YAB, "a": [f"np.float32({value})" for value in A]}),
    "R's names": text(YAB, "\t").replace("\n1", "\nR{}\t1").format(*"ABCDEFGH"),
    "long": long(),
    "long by date": long([k // 2 + 8 * (k % 2) for k in range(16)]),
    "long and shuffled": long([*range(8), 15, 9, 8, 12, 11, 10, 14, 13]),
    "long in French": long(header="date,y,modèle,prévision"),
    "long without dates": long(header="y,algo,value", row="{y},{model},{f}"),
    "long from pandas": long(header=",ds,y,model,yhat", row="{n},{ds},{y},{model},{f}"),
    "long with a family": long(header="kind,ds,y,model,f", row="x{model},{ds},{y},{model},{f}"),
    "a fence": f"```csv\n{text(YAB)}```\n",
    "a dash for no unit": text(YAB).replace("\n", "\n-,MW,MW\n", 1),
    "a place named SD": text({"state": [*FRUIT[:7], "SD"], **YAB}),
    "a last row without its date": text({"m": [*MONTHS[:7], "latest"], **YAB}),
}


@pytest.mark.parametrize("name", READ)
def test_tables_that_hold_y_a_and_b(read, name):
    assert is_yab(read(READ[name]))


ROWS = text({"item": FRUIT, **YAB})
REFUSED = {
    "a Finnish sum": (ROWS + "Yhteensä,862.8,856.4,843.6\n", "row 10: .* sum"),
    "a sum in whole numbers": (ROWS + "Razem,863,856,844\n", "row 10: .* sum"),
    "a Japanese mean": (ROWS + "平均,107.9,107.1,105.5\n", "row 10: .* mean"),
    "a spread": (ROWS + "Écart-type,3.72,3.54,3.79\n", "row 10: .* standard deviation"),
    "extremes": (ROWS + "Hoch,111.0,111.5,109.9\nTief,100.0,100.7,99.3\n", "row 10: .* maximum"),
    "a mean with no label": (text(YAB) + "107.85,107.05,105.45\n", "row 10: .* mean"),
    "a sum on top": (ROWS.replace("\n", "\nAlles,862.8,856.4,843.6\n", 1), "row 2: .* sum"),
    "a sorted sum": (ROWS.replace("Kiwi", "Gesamt,862.8,856.4,843.6\nKiwi"), "row 6: .* sum"),
    "a subtotal": (ROWS.replace("Kiwi", "Obst,422.1,423.7,411.3\nKiwi"), "row 6: .* sum of 4"),
    "a count": (text({"m": MONTHS, **YAB}) + "Anzahl,8,8,8\n", "row 10: its label and all"),
    "a median": (text({"m": MONTHS, **YAB}) + "Mediana,109.65,107.9,106.45\n", "row 10: .* median"),
    "a sum under years": (
        text({"Vuosi": range(2011, 2019), **YAB}) + "Yht.,862.8,856.4,843.6\n",
        "row 10: .* sum",
    ),
    "two stray quotes": ('y,a,why\n1,2,"wet\n3,4,ok\n5,6,"dry\n', 'row 2: the quote before "wet"'),
    "ditto marks": ('y,a,why\n1,2,wet\n3,4,"\n5,6,"\n7,8,dry\n', "row 3: the quote"),
    "a cut file": ('y,a\n"1","2"\n"3","4', "row 3: the quote"),
    "a label or a comment": (ROWS.replace("Plums", "# Plums"), "row 4: .* commented out"),
    "other units": (text({**YAB, "kW": [round(1000 * float(v)) for v in A]}), '"kW" could number'),
    "rather far": (
        text({**YAB, "stock": [201, 250, 310, 222, 280, 199, 305, 240]}),
        '"stock" could',
    ),
    "scenarios": (text({**YAB, "low": moved(B, -4), "high": moved(B, 2)}), '"low" could bound'),
    "unnamed bounds": (text({**YAB, "ala": moved(B, -4), "ylä": moved(B, 4)}), '"ala" could bound'),
    "tensors": (text({**YAB, "c": [f"tensor({v})" for v in B]}), 'row 2, column "c"'),
    "lists": (text({**YAB, "c": [f"[{v}]" for v in B]}), 'row 2, column "c"'),
    "thousands beside hundreds": ("y\ta\n987\t1.020\n1.105\t995\n", "row 2.*--decimal"),
    "the first bad cell": ("y,a,b\n1,2,3\n4,5,x\n?,8,9\n1,2\n", 'row 3, column "b"'),
    "a model that lacks a row": (long(range(15)), 'row 9: "b" has no row'),
    "a model with a row twice": (long([*range(16), 15]), 'row 18: "a" has no row'),
    "a total in long form": (long() + "Summe,1725.6,,1700\n", "row 18: .* sum of 16"),
    "two responses": (long().replace("109.6,b", "109.5,b"), 'row 13: the response .* under "a"'),
    "two columns of forecasts": (
        long(header="ds,y,model,raw,tuned", row="{ds},{y},{model},{f},{f}1"),
        'could be in "raw", "tuned"',
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_tables_that_are_refused(read, name):
    content, message = REFUSED[name]
    with pytest.raises(SymaggError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "y,a,b\n0,0,1000\n1,1,2000\n2,1,3000\n",
        "a,b,y\n1,500,0\n2,0,5\n3,7,1\n",
        "y,low,mid,high\n0,0,1,2\n1,0,1,2\n",
        "y,p1,p2,p3\n0,0.1,0.2,0.3\n1,0.4,0.5,0.6\n",
        "y,a\n10,11\n30,31\n20,21\n",
        "y,a,b\n1,1,0\n2,1,2\n3,2,2\n",
        text({**YAB, "zero": [0] * 8, "flat": [100] * 8, "trend": range(100, 116, 2)}),
        text({**YAB, "wild": [v + "1" for v in moved(B, 5000)]}),
        text({**YAB, "a_high": B[::-1], "a_low": A[::-1]}),
        text({"y": Y, "under": moved(A, -3), "over": moved(B, 9), "mean": moved(A, 1)}),
        text(YAB) + "111.0,108.8,109.9\n",
    ],
)
def test_poor_candidates_and_ordinary_rows_are_kept(read, content):
    header, *rows = content.splitlines()
    problem = read(content)
    assert (problem.n, {*problem.names, "y"}) == (len(rows), set(header.split(",")))


def test_a_panel_is_not_long_form(read):
    panel = {"ds": MONTHS[:4] * 2, "model": ["Golf"] * 4 + ["Polo"] * 4, "y": Y, "forecast": A}
    problem = read(text(panel))
    assert (problem.n, problem.names) == (8, ("forecast",))


def test_choices_in_long_form(read):
    assert read(long(), candidates=["B"]).candidates == (tuple(map(Fraction, B)),)
    assert read(long(), candidates=["forecast"]).n == 16
    assert read(long(row="{ds},{y},{j},{f}")).names == ("1", "2")
    with_naive = long(header="ds,y,model,f,naive", row="{ds},{y},{model},{f},{b}")
    assert read(with_naive).names == ("a", "b", "naive")
    with pytest.raises(SymaggError, match='no model "c" among "a", "b"'):
        read(long(), candidates=["c"])


def test_a_model_that_starts_in_a_later_block(read, monkeypatch):
    monkeypatch.setattr(layout, "_BLOCK_CELLS", 1)
    rows = [f"d{i},{i % 17},{m},{i % 17 + k}\n" for k, m in enumerate("ab") for i in range(450)]
    problem = read("at,y,algo,f\n" + "".join(rows))
    assert (problem.n, problem.names, problem.risks) == (450, ("a", "b"), (0, 1))


def test_the_accounting_format(read):
    assert read('y,a\n" $ (1,250.50)"," $ -   "\n" $ 3.00 ",1\n').y == (Fraction(-2501, 2), 3)


def workbook(path, stored, recalculate):
    """A workbook whose column b holds formulas with these stored values."""
    book = openpyxl.Workbook()
    for row in (["y", "a", "b"], [1, 2, "=B2-2"], [2, 5, "=B3-2"]):
        book.active.append(row)
    book.calculation.fullCalcOnLoad = recalculate
    book.save(draft := path.with_name("draft.xlsx"))
    with zipfile.ZipFile(draft) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name).decode().replace("<v></v>", "<v />")
            for value in stored:
                content = content.replace("<v />", f"<v>{value}</v>", 1)
            target.writestr(name, content)
    return path


@pytest.mark.parametrize(("stored", "recalculate"), [((0, 3), True), ((0, 0), None)])
def test_formulas_whose_values_were_saved(tmp_path, stored, recalculate):
    assert load(workbook(tmp_path / "a.xlsx", stored, recalculate)).candidates[1] == stored


@pytest.mark.parametrize(("stored", "recalculate"), [((0, 0), True), ((), None)])
def test_formulas_whose_values_were_not(tmp_path, stored, recalculate):
    path = workbook(tmp_path / "a.xlsx", stored, recalculate)
    for reader in (load, lambda path: list(grid.rows(path))):
        with pytest.raises(SymaggError, match=r"row 2, column .*never calculated"):
            reader(path)
    assert load(path, candidates=["a"]).n == 2


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 2**32),
    st.integers(6, 40),
    st.sampled_from([sum, statistics.mean, statistics.stdev, statistics.pvariance]),
    st.booleans(),
)
def test_a_statistic_is_found_and_the_rows_alone_are_read(tmp_path_factory, seed, n, of, on_top):
    draw, path = random.Random(seed).gauss, tmp_path_factory.mktemp("summary") / "a.csv"
    y = [round(draw(50, 20), 2) for _ in range(n)]
    columns = {"y": y} | {name: [round(draw(v, 5), 2) for v in y] for name in "ab"}
    path.write_text(text(columns))
    assert load(path).n == n
    for values in columns.values():
        values.insert(0 if on_top else n, round(of(values), 2))
    path.write_text(text(columns))
    with pytest.raises(SymaggError, match=f"row {2 if on_top else n + 2}: .*summary"):
        load(path)
