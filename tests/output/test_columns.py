import csv
import io

import pytest

from kgbot.output.columns import write_columns, write_csv


def through_csv(cell):
    stream = io.StringIO(newline="")
    write_csv([[cell, "x"]], stream)
    return next(csv.reader(io.StringIO(stream.getvalue(), newline="")))[0]


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "-1\n=2"]
)
def test_text_never_becomes_a_formula(cell):
    assert through_csv(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["Rosa", "-7.5", "+41", "-", "+", "a=b", 'say "a,b"', "a\rb", ""])
def test_numbers_cover_signs_and_other_text_stay_as_they_are(cell):
    assert through_csv(cell) == cell


def test_columns_align_and_keep_control_characters_from_the_terminal():
    stream = io.StringIO()
    write_columns(["name", "n"], [["Bellis\nperennis", 1], ["\x1b[2J", None]], stream)
    assert stream.getvalue().splitlines() == [
        "name             n",
        "---------------  -",
        "Bellis perennis  1",
        " [2J",
    ]
