import pytest

from chancelab import InputError
from chancelab.observed.sheet import MAX_BYTES, MAX_CELLS, Cell, read_file, rows_of


@pytest.mark.parametrize("separator", ["\t", ";", ",", "|"])
def test_cells_keep_their_places(separator):
    text = 'a_ "b\n""c""" \n\n_ 3 _\n'.replace("_", separator)
    assert rows_of(text) == [[Cell("a", 1, 1), Cell('b\n"c"', 1, 2)], [Cell("3", 4, 2)]]


def test_a_declared_separator_is_followed():
    assert rows_of("sep=;\r\na,b\r\n") == [[Cell("a,b", 2, 1)]]


def test_an_open_quote_spoils_only_its_own_cell():
    assert [[cell.text for cell in row] for row in rows_of('"a,1\nb,2')] == [['"a', "1"], ["b", "2"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_files_as_spreadsheets_save_them(tmp_path, encoding, end):
    (tmp_path / "a.csv").write_bytes(f"Zoë;3 × 7{end}4".encode(encoding))
    assert read_file(tmp_path / "a.csv") == "Zoë;3 × 7\n4"


def test_a_file_that_cannot_be_read_gets_its_cause(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04\x14\0")
    (tmp_path / "big.csv").write_bytes(b"1" * (MAX_BYTES + 1))
    causes = {"none.csv": "no such file", ".": "a folder", "a.xlsx": "Save it as CSV", "big.csv": "1 MB"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_file(tmp_path / name)


@pytest.mark.parametrize("text", ["1" * (MAX_BYTES + 1), "1," * (MAX_CELLS + 1)], ids=["long", "wide"])
def test_too_much_text_is_refused(text):
    with pytest.raises(InputError, match="at most"):
        rows_of(text)
