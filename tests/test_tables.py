"""Files as users save them give the clean file's table, or a message that names the cause."""

import pandas as pd
import pytest
import rdata

from parity.study import limits
from parity.study.tables import read_table

CLEAN = "dose,age,site,ill\n1.5,61,north,Yes\n0.25,,south,No\n1250,47,None,Yes\n3,50,north,Yes\n"
LINES = CLEAN.splitlines()
SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"'),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Trial 7, final data\nexported today,,,\n\n" + CLEAN,
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "NA": CLEAN.replace(",,", ",NA,"),
    "question mark": CLEAN.replace(",,", ", ?,"),
    "write.csv": "\n".join(f'"{i or ""}",{line}' for i, line in enumerate(LINES)),
    "write.table": "\n".join(f"{i},{line}" if i else line for i, line in enumerate(LINES)),
    "margins": "\n".join(f",{line},," for line in LINES),
    "label case": CLEAN.replace("None,Yes", "None, YES"),
}


def read(tmp_path, text, **options):
    (tmp_path / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(tmp_path / "table.csv", **options).reset_index(drop=True)


def test_the_clean_file(tmp_path):
    table = read(tmp_path, CLEAN)
    assert table["dose"].tolist() == [1.5, 0.25, 1250, 3]
    assert table["age"].isna().tolist() == [False, True, False, False]
    assert table["site"].cat.categories.tolist() == ["None", "north", "south"]


@pytest.mark.parametrize("variant", SAME)
def test_variants_read_as_the_clean_file(tmp_path, variant):
    pd.testing.assert_frame_equal(read(tmp_path, SAME[variant]), read(tmp_path, CLEAN))


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "rds"])
def test_other_formats(tmp_path, suffix):
    clean, path = read(tmp_path, CLEAN), tmp_path / f"table.{suffix}"
    if suffix == "xlsx":
        clean.to_excel(path, index=False, startrow=2, startcol=1)
    else:
        clean.to_parquet(path) if suffix == "parquet" else rdata.write_rds(path, clean)
    pd.testing.assert_frame_equal(read_table(path).reset_index(drop=True), clean)
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(ValueError, match=f"cannot read table.{suffix}"):
        read_table(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN.replace("47", "4 7 years"),
            "row 4, column 'age': '4 7 years' is not a plain number",
        ),
        (CLEAN.replace("0.25", "<0.3"), "row 3, column 'dose': '<0.3'"),
        (
            CLEAN.replace("1250", '"1,250"'),
            "row 4, column 'dose': '1,250' seems to have a thousands",
        ),
        ('a,b\n"1,250",x\n2,y\n', "row 2, column 'a': '1,250' may hold a decimal or a thousands"),
        ("a;b\n1.250;x\n2;y\n", "'1.250' may hold a decimal or a thousands"),
        (CLEAN.replace("south", "south,east"), "row 3 has 5 cells"),
        (CLEAN.replace("south", '"south'), "row 3: a quotation mark is not closed"),
        (CLEAN.replace("age", "dose"), "2 columns are named 'dose'"),
        (CLEAN.replace("age", ""), "column 2 has values, but no name"),
        ("gene,y\nAA,1\nAa,2\nAA,3\n", "row 3, column 'gene': 'Aa' differs from 'AA' only in case"),
        (CLEAN.replace("north", "nörd").encode("cp1252"), "--encoding cp1252"),
        ("", "found no table"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_each_remedy_works(tmp_path):
    assert read(tmp_path, 'a,b\n"1,250",x\n2,y\n', decimal=".")["a"].tolist() == [1250, 2]
    assert read(tmp_path, 'a,b\n"1,250",x\n2,y\n', decimal=",")["a"].tolist() == [1.25, 2]
    assert read(tmp_path, "g,y\nAA,1\nAa,2\n", factors=["g"])["g"].tolist() == ["AA", "Aa"]
    assert "age" not in read(tmp_path, CLEAN.replace("47", "old"), drop=["age"])
    assert read(tmp_path, "é,y\n1,2\n".encode("cp1252"), encoding="cp1252").columns[0] == "é"


def test_a_table_past_the_limits_is_refused(tmp_path):
    with pytest.raises(ValueError, match="limit of 200,000 rows"):
        read(tmp_path, "a,b\n" + "1,2\n" * (limits.MOST_ROWS + 1))
