import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from shiftlib._input.sheets import read_sheet

EXPORTED = Path(__file__).parent / "exported"
CLEAN = "label,prediction,age\nyes,no,1.5\nno,no,20\n"
COLUMNS = ["label", "prediction", "age"]
EXPECTED = {"label": ["yes", "no"], "prediction": ["no", "no"], "age": [1.5, 20]}
SIZE = "Size, in cm, net, dry, cut, top"


def plain(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture
def read(tmp_path):
    def read(content, columns=COLUMNS, encoding="utf-8", **options):
        (tmp_path / "rows.csv").write_bytes(content.encode(encoding))
        return plain(sl.read_columns(tmp_path / "rows.csv", columns, **options))

    return read


@pytest.fixture
def column(read):
    def column(values, separator=",", **options):
        text = "".join(f"{value}{separator}other\n" for value in ["x", *values])
        return read(text, ["x"], **options)["x"]

    return column


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , ").upper(),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ',Jim "Big" Jones\n'),
        CLEAN.replace("\n", ',"Hello,\nthanks"\n'),
        pytest.param(CLEAN.replace("\n", f",{'long ' * 40_000}\n"), id="long"),
        '"","label","prediction","age"\n"1","yes","No\u00a0",1.5\n"2","no","no",20\n',
    ],
)
def test_a_file_as_people_save_it(read, text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize(("name", "decimal"), [("commas", "."), ("semicolons", ","), ("tabs", ".")])
def test_a_sheet_that_libreoffice_exported(name, decimal):
    path, columns = EXPORTED / f"{name}.csv", ["label", "region", "children", SIZE]
    table = sl.read_columns(path, columns, text=["Label"], allow_missing=[SIZE], decimal=decimal)
    assert list(table.index) == [0, 1, 2, 3]
    assert plain(table) == {
        "label": ["1.1", "1.10", "007", "7"],
        "region": ["na", "eu", "côte", "na"],
        "children": ["0", "1", "2", "3+"],
        SIZE: [1.5, None, 20, 0.5],
    }
    whole = read_sheet(path, ["label"]).table
    assert list(whole) == ["Label", "Region", "Children", SIZE, "Note"]
    assert whole.Note.to_dict() == {2: '"5 inch', 3: "two\nlines", 4: '"5 inch', 5: "a;b"}


def test_a_lone_column_keeps_its_commas():
    table = sl.read_columns(EXPORTED / "lone.csv", "prediction")
    assert plain(table) == {"prediction": ["cold, wet", "dry"]}


@pytest.mark.parametrize(
    ("name", "columns", "options", "cause"),
    [
        ("gap", ["prediction"], {}, "'' in row 3, a missing value"),
        ("commas", [SIZE], {}, "'' in row 3, a missing value"),
        ("commas", ["label"], {}, "'1.10' in row 3, a second spelling.*in text"),
        ("semicolons", [SIZE], {"allow_missing": [SIZE]}, "'1,5' in row 2.*decimal"),
        ("thousands", ["pay"], {}, "columns found are 'Export'.*skip_rows"),
        ("thousands", ["pay"], {"skip_rows": 1}, "'1.250' in row 5.*thousands"),
        ("thousands", ["pay"], {"skip_rows": 2, "decimal": ","}, "'1.250' in row 5.*thousands"),
    ],
)
def test_an_ambiguous_export_names_the_row_and_value(name, columns, options, cause):
    with pytest.raises(sl.InvalidInput, match=cause):
        sl.read_columns(EXPORTED / f"{name}.csv", columns, **options)


@pytest.mark.parametrize(
    "written", [{"p": ["a", None, "b"]}, {"p": ["a", None]}, {"p": ["a", None, "b"], "q": None}]
)
def test_no_row_that_pandas_wrote_is_lost(read, written):
    text = pd.DataFrame(written).to_csv(index=False)
    assert read(text, ["p"], allow_missing=["p"]) == {"p": written["p"]}
    with pytest.raises(sl.InvalidInput, match="row 3, a missing value"):
        read(text, ["p"])


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["None", "NA", "null"], {}, ["none", "na", "null"]),
        (["NA", "NA"], {}, ["na", "na"]),
        (["Co\u0302te", "CÔTE"], {}, ["côte", "côte"]),
        ([1, "1.0", "0.0", "-0.0"], {}, [1, 1, 0, 0]),
        ([950, "1.250"], {}, [950, 1.25]),
        (["950.0", "1.250"], {"separator": ";"}, [950, 1.25]),
        ([950, "1.250", 0.5], {"separator": ";"}, [950, 1.25, 0.5]),
        ([950, "1,250"], {"separator": ";", "decimal": ","}, [950, 1.25]),
        ([950, "1.250"], {"separator": ";", "text": ["x"]}, ["950", "1.250"]),
        ([1.5, "1.50", "NA", "", "#N/A"], {"allow_missing": ["x"]}, [1.5, 1.5, None, None, None]),
        (["EU", "NA", ""], {"allow_missing": ["x"]}, ["eu", "na", None]),
        (["07", 7, "NA"], {"allow_missing": ["x"], "text": ["x"]}, ["07", "7", None]),
        (["", ""], {"allow_missing": ["x"]}, [None, None]),
    ],
)
def test_what_a_column_becomes(column, values, options, expected):
    assert column(values, **options) == expected


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([0, 1, "NA"], {}, "'NA' in row 4, a missing value"),
        ([0, 1, "NA"], {"text": ["x"]}, "'NA' in row 4, a missing value"),
        (["yes", "#N/A"], {}, "'#N/A' in row 3, a missing value"),
        (["007", 7], {}, "'7' in row 3, a second spelling"),
        ([2**53, 2**53 + 1, 0.5], {}, "row 3, a second spelling"),
        ([*range(30), "#DIV/0!"], {"allow_missing": ["x"]}, "'#DIV/0!' in row 32, but looks"),
        ([1.5, 2.5, "?"], {}, r"'\?' in row 4, but looks numeric"),
        ([5, "$7"], {}, r"'\$7' in row 3, but looks numeric"),
        ([950, "1.250", ""], {"separator": "\t", "allow_missing": ["x"]}, "'1.250' in row 3"),
    ],
)
def test_an_ambiguous_value_is_named(column, values, options, cause):
    with pytest.raises(sl.InvalidInput, match=cause):
        column(values, **options)


@pytest.mark.parametrize(
    "notes", [['"5 inch', "x", '"5 inch'], ['"Big" Jim', "x", "x"], ['"', "x", "x"]]
)
def test_a_stray_quotation_mark_swallows_no_rows(read, notes):
    text = "label,note\nno,x\n" + "".join(f"yes,{note}\n" for note in notes)
    with pytest.raises(sl.InvalidInput, match='Row 3 .* quotation mark.*yes,"'):
        read(text, ["label"])


def test_a_stray_quotation_mark_below_a_real_line_break(read):
    with pytest.raises(sl.InvalidInput, match="Row 3 .* quotation mark"):
        read('label,note\nno,"two\nlines"\nyes,"5 inch\nyes,"5 inch\n', ["label"])


@pytest.mark.parametrize("separator", ",;\t|")
def test_awkward_text_survives_a_round_trip(tmp_path, separator):
    pieces = np.random.default_rng(0).choice(list('ab,;\t|"\n'), (300, 3, 4))
    written = pd.DataFrame([map("".join, row) for row in pieces], columns=["x", "y;,", "z"])
    written.to_csv(tmp_path / "rows.csv", sep=separator, index=False)
    assert plain(read_sheet(tmp_path / "rows.csv", ["x"]).table) == plain(written)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("age", "years"), "no columns named 'age'.*'years'"),
        (CLEAN.replace("age", "Label"), "2 columns named 'label'"),
        (CLEAN + "\nyes\n", r"Row 5 .* 1 values \('yes'\), but the header has 3"),
        (CLEAN + "no,no,1,5\n", "Row 4 .* 4 values"),
        (CLEAN.splitlines()[0], "no rows below its header"),
        ("", "is empty"),
    ],
)
def test_a_file_that_is_not_one_table_names_the_cause(read, text, cause):
    with pytest.raises(sl.InvalidInput, match=cause) as caught:
        read(text)
    assert ("skip_rows" in str(caught.value)) == ("columns named" in cause)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": [0]}, "by their names"),
        ({"text": True}, "by their names"),
        ({"skip_rows": -1}, "skip_rows must be"),
        ({"decimal": ";"}, "decimal must be"),
        ({"encoding": "utf-16"}, "UTF-8"),
    ],
)
def test_a_wrong_argument_or_encoding(read, options, cause):
    with pytest.raises(sl.InvalidInput, match=cause):
        read(CLEAN, **options)


def test_paths(read, tmp_path, monkeypatch):
    read(CLEAN)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert plain(sl.read_columns("~/rows.csv", COLUMNS)) == EXPECTED
    for path in ("absent.csv", io.StringIO(CLEAN)):
        with pytest.raises(sl.InvalidInput, match="Cannot open"):
            sl.read_columns(path, COLUMNS)


def test_a_quoted_value_may_look_like_a_row(read):
    text = 'label,note\nyes,"Hello,\nthanks"\nno,x\n'
    assert read(text, ["label", "note"]) == {"label": ["yes", "no"], "note": ["hello, thanks", "x"]}


def test_reading_leaves_the_csv_module_as_it_was(read):
    before = csv.field_size_limit()
    read(CLEAN.replace("\n", f",{'long ' * 40_000}\n"))
    assert csv.field_size_limit() == before < 200_000
