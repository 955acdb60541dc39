import datetime
import json
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

from symagg import SymaggError, load
from symagg.exact.digits import rounded
from symagg.files import layout
from symagg.files.inline import numbers

# Every spelling below is y = (1250.5, −2), a = (1/4, 3), b = (1000, 0).
VALUES = (Rational(2501, 2), -2), ((Rational(1, 4), 3), (1000, 0))
SPELLINGS = {
    "plain.csv": "y,a,b\n1250.5,0.25,1000\n-2,3,0\n",
    "windows.CSV": "\ufeffY,a,b\r\n1250.5,1/4,1e3\r\n−2,3.,+0\r\n\r\n",
    "mac.csv": "y, a, b\r1250.5, .25, 1000\r-2, 3, 0",
    "german.csv": "sep=;\ny;a;b\n1.250,5;0,25;1.000\n-2;3;0\n",
    "french.csv": "Année;y;a;b\n2020;1\u202f250,5;25 %;1 000\n2021;-2;3;0\n",
    "accounts.csv": 'y,a,b\n"$1,250.50",25%,"1,000"\n(2),3,0\n',
    "titled.csv": "Response,y\n\ny,a,b,,\n1250.5,0.25,1000,,\n,,,,\n-2,3,0\nSource: our books\n",
    "pandas.csv": ",y,a,b\n7,1250.5,0.25,1000\n3,-2,3,0\n",
    "labels.tsv": "on\tin\ty\ta\tb\n1.2.24\tA, b\t1250.5\t0.25\t1000\n2.2.24\t\t-2\t3\t0\n",
    "dates.csv": "at,tax year,id,y,a,b\n1/2024,2020,5,1250.5,0.25,1000\n2/2024,2020,2,-2,3,0\n",
    "spaces.txt": "# made by hand\ny  a  b\n1250.5  0.25  1000\n-2  3  0\n",
    "write.table.txt": '"y" "a" "b"\n"1" 1250.5 0.25 1000\n"2" -2 3 0\n',
    "row.names.csv": "y,a,b\nOslo,1250.5,0.25,1000\nRome,-2,3,0\n",
    "savetxt.txt": "# y a b\n1.2505e+03 2.5e-01 1e+03\n-2 3 0\n",
    "savetxt.csv": "# made by hand\n# y,a,b\n1250.5,0.25,1000\n-2,3,0\n",
    "saved twice.csv": "X,Unnamed: 0,...1,y,a,b\n1,7,4,1250.5,0.25,1000\n2,3,2,-2,3,0\n",
    "units.csv": "on,y,a,b\n,MW,(MW),m3/s\nx,1250.5,0.25,1000\nz,-2,3,0\nSource: ours\n",
    "pasted.txt": "| y | a | b |\n|---|---|---:|\n| 1250.5 | 0.25 | 1000 |\n| -2 | 3 | 0 |\n",
    "days.csv": "y,when,a,b\n1250.5,20240131,0.25,1000\n-2,20240201,3,0\nNote: 2 models, fitted\n",
    "calendar.csv": "Jahr;Monat;y;a;b\n2020;12;1250,5;0,25;1000\n2021;1;-2;3;0\n",
    "table.toml": 'y = [1_250.5, -2]\n[candidates]\na = ["1/4", 3]\nb = [1e3, 0]\n',
    "flat.toml": "Y = [1250.5, -2]\na = [0.25, 3]\nb = [1000, 0]\n",
    "lists.json": '{"y": [1250.5, -2], "candidates": [[0.25, 3], [1000, 0]], "names": ["a", "b"]}',
    "records.json": '[{"y": 1250.5, "a": 0.25, "b": 1000}, {"y": -2, "a": 3, "b": 0}]',
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", SPELLINGS)
def test_files_as_people_save_them(saved, name):
    problem = load(saved(SPELLINGS[name], name))
    assert (problem.y, problem.candidates) == VALUES
    assert problem.names == ("a", "b")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "y,a\n1,2\n\n3,\n", 'row 4, column "a": the cell is empty'),
        ("a.csv", "y,a,b\n1,2,\n3,4,\n", 'column "b": the cell is empty'),
        ("a.csv", "y,a,b\n1,2,x\n3,4,5\n", 'row 2, column "b": "x" is not a number'),
        ("a.csv", "y,a,b\n1,2,NaN\n3,4,NaN\n", "not a finite number"),
        ("a.csv", "y,a,b\n1,2,5 kg\n3,4,6 kg\n", '"5 kg" is not a number'),
        ("a.csv", "y,a\n1,1e999999999\n", "exponent"),
        ("a.csv", "y,a\n1,2\n3\n", "row 3: expected 2 cells"),
        ("a.csv", "y,a\n1,2,5\n", "row 2: expected 2 cells"),
        ("a.csv", "y,a,\n1,2,5\n", "column 3 has values but no name"),
        ("a.csv", "y;a\n1.250;2\n", "--decimal"),
        ("a.csv", 'y,a\n"1,250",2.5\n', "--decimal"),
        ("a.csv", "y;a\n1,5;2,5\n1.5;2,5\n", "row 3.*decimal mark"),
        ("a.csv", "k,y,a\nx,1,2\nz,1,2\nTotal,2,4\n", "row 4.*summary"),
        ("a.csv", "k,y,a\nTotal 2020,2,4\nx,1,2\nz,1,2\n", "row 2.*summary"),
        ("a.csv", "k,y,a\nx,1,2\nz,1,2\nRMSE,0,1\n", "row 4.*summary"),
        ("a.csv", "k,y,a\nx,1,2\nz,1,2\n,2,4\n", "row 4.*summary"),
        ("a.csv", "y,a\n1,2\n2,2\n3,2\n4,2\n10,8\n", "row 6.*summary"),
        ("a.csv", "y,prob,b\n1,0.9,0.6\n0,0.2,0.5\n", "weigh the rows or predict them"),
        ("a.csv", "trend,y\n1,1\n2,2\n3,3\n4,5\n5,5\n6,6\n", "number the rows or predict"),
        ("a.csv", "y,a\n1,5,2\n2,5,3\n", "row 2: expected 2 cells"),
        ("a.tsv", "t\ty\ta\n1\t5\t2\t0\n2\t5\t3\t0\n", "row 2: expected 3 cells"),
        ("a.csv", "k,y,a\nx,1,2\nWeek: 3,NA,NA\n", '"NA" is not a number'),
        ("a.csv", "y,a\nNA,NA\n1,2\n", '"NA" is not a number'),
        ("a.csv", "y,a\n1,2\nsecond part\n3,4\n", "row 3: text"),
        ("a.csv", "sales,a\n1,2\n", '--response; it has "sales", "a"'),
        ("a.csv", "y,Y,a\n1,2,3\n", "just one column"),
        ("a.csv", "y,a,a\n1,2,3\n", "more than once"),
        ("a.csv", "y,a\n", "no rows"),
        ("a.csv", "", "empty"),
        ("a.csv", "y,é\n1,2\n".encode("cp1252"), "UTF-8"),
        ("a.csv", "y,a\n1,2\n".encode("utf-16"), "UTF-8"),
        ("a.xlsx", "y,a\n1,2\n", "not a readable workbook"),
        ("a.toml", "", "empty"),
        ("a.toml", "y = [1", "not valid TOML"),
        ("a.toml", "y = [1]\na = [2]\npriors = [1]", 'is it "prior"'),
        ("a.toml", "y = [1]\n[candidates]\na = [2]\nprior = [1]", "move it above"),
        ("a.toml", "y = [1]\ncandidates = [[nan]]", "finite"),
        ("a.toml", "y = [1]\ncandidates = [[2]]\nprior = [-1]", "negative"),
        ("a.json", '{"y": [1], "y": [2]}', "twice"),
        ("a.json", '{"schema": "symagg.problem/2"}', "schema"),
        pytest.param("a.json", "[" * 100_000, "nested", id="deep"),
    ],
)
def test_errors_name_the_file_and_the_cause(saved, name, text, message):
    with pytest.raises(SymaggError, match=f"{name}.*{message}"):
        load(saved(text, name))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path / "absent.json", tmp_path):
        with pytest.raises(SymaggError, match=path.name):
            load(path)


def test_the_decimal_mark_settles_an_ambiguous_file(saved):
    path = saved("y;a\n1.250;2\n")
    assert (load(path, decimal=".").y, load(path, decimal=",").y) == ((Rational(5, 4),), (1250,))


def test_columns_are_chosen_by_name_and_the_rest_reported(saved):
    path = saved("year,Sales,prévision,last year,probability\n2020,1,2,7,1\n2021,3,4,1,3\n")
    problem = load(path, response="sales")
    assert problem.names == ("prévision", "last year")
    assert (problem.source.response, problem.source.skipped) == ("Sales", ("year",))
    assert problem.probabilities == (Rational(1, 4), Rational(3, 4))
    assert load(path, response="Sales", candidates=["year"]).candidates == ((2020, 2021),)


def test_candidates_whose_names_suggest_an_index(saved):
    rows = "y,week,x,index\n100,101,0,100.5\n110,108,1,107.25\n105,104,2,107.5\n120,117,3,119\n"
    assert load(saved(rows)).names == ("week", "x", "index")


def test_a_last_row_that_is_a_sum_or_an_average_by_chance(saved):
    assert load(saved("y,a\n0,0\n0,1\n0,0\n1,0\n1,1\n")).n == 5
    assert load(saved("rating,y,a\naverage,1,2\ngood,2,2\naverage,5,2\n")).n == 3
    assert load(saved("region,y,a\nTotal,1,2\nTotal,2,2\n")).n == 2


def test_a_formula_that_was_never_calculated(tmp_path):
    book = openpyxl.Workbook()
    for row in (["y", "a", "b"], [1, "=A2+1", 3]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SymaggError, match=r'column "a".*formula'):
        load(tmp_path / "a.xlsx")


def test_a_candidate_that_starts_late_is_no_label(saved, monkeypatch):
    monkeypatch.setattr(layout, "_BLOCK_CELLS", 1)
    with pytest.raises(SymaggError, match='row 402, column "b"'):
        load(saved("y,a,b\n" + "1,2,pending\n" * 400 + "1,2,3\n" * 200))


def test_a_short_last_block_leaves_a_long_column_packed(saved, monkeypatch):
    monkeypatch.setattr(layout, "_BLOCK_CELLS", 1)
    y, _, _ = load(saved("y,a\n" + "0.12345678901234567,1\n" * 403)).columns
    assert (len(y), y.magnitudes.dtype) == (403, "uint64")


def test_blocks_of_different_kinds_of_number_join(saved, monkeypatch):
    monkeypatch.setattr(layout, "_BLOCK_CELLS", 1)
    cells = ["0.5"] * 250 + ["1/3"] * 250 + ["1" * 25] * 250
    problem = load(saved("y,a\n" + "".join(f"0,{cell}\n" for cell in cells)))
    assert problem.risks == (sum(Fraction(cell) ** 2 for cell in cells) / 750,)


def test_a_workbook_with_a_cover_sheet_and_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    day = datetime.date(2024, 1, 2)
    for row in (
        ["Title"],
        [],
        [None, "when", "y", "a", "b"],
        [None, day, 1250.5, 0.25, 1000],
        [None, day, -2, "3", 0],
    ):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    problem = load(tmp_path / "a.xlsx")
    assert (problem.y, problem.candidates) == VALUES
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SymaggError, match="--sheet"):
        load(tmp_path / "a.xlsx")
    assert load(tmp_path / "a.xlsx", sheet="data").y == VALUES[0]


def test_probabilities_may_be_formulas(saved):
    text = 'y = [0, 1]\ncandidates = [[0, 0], [1, 1]]\nprobabilities = ["1 - p", "p"]'
    assert load(saved(text, "a.toml")).risks == (Symbol("p"), 1 - Symbol("p"))


def test_choosing_candidates_keeps_their_shares_of_the_prior(saved):
    text = json.dumps({"y": [0], "candidates": [[1], [2], [3]], "prior": [1, 2, 3]})
    problem = load(saved(text, "a.json"), candidates=["f3", "f1"])
    assert problem.prior == (Rational(3, 4), Rational(1, 4))


@given(
    st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=1, max_size=4),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(",;\t"),
)
def test_grouped_digits_in_any_convention(tmp_path_factory, values, marks, separator):
    path = tmp_path_factory.mktemp("grouped") / "a.csv"
    cells = [f"{value:,}".translate(str.maketrans(",.", marks)) for value in values]
    path.write_text(f"y{separator}a\n" + "".join(f'"{cell}"{separator}0\n' for cell in cells))
    assert load(path).y == tuple(map(Fraction, values))


@pytest.mark.parametrize("text", ["0, 0.5, 1/3", "(0,0.5,1 / 3)", "0 0.5 1/3", "0; 0,5; 1/3"])
def test_inline_numbers(text):
    assert numbers(text) == ["0", "0.5", "1/3"]


def test_inline_commas_that_could_be_decimal_marks_are_refused():
    with pytest.raises(SymaggError, match="decimal marks"):
        numbers("0,5 1,5")


@pytest.mark.parametrize(
    ("name", "published"),
    [
        (
            "prop99_outcome",
            {"Utah": "0.3939", "Montana": "0.2318", "Nevada": "0.2049", "Connecticut": "0.1091"}
            | {"New Hampshire": "0.0454", "Colorado": "0.0148"},
        ),
        ("opera_load", {"gam.forecast": "0.719", "ar.forecast": "0.201", "gbm.forecast": "0.0799"}),
        (
            "basque_1955_69",
            {"Madrid (Comunidad De)": "0.483", "Baleares (Islas)": "0.311", "Rioja (La)": "0.206"},
        ),
    ],
)
def test_published_weights(shared, name, published):
    problem = load(shared / "data" / f"{name}.csv")
    fit = problem.least_squares()
    found = {problem.names[j]: fit.weights[j] for j in fit.support}
    assert fit.unique
    assert {
        k: rounded(w, places=len(published[k]) - 2).positional for k, w in found.items()
    } == published
