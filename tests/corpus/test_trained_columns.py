"""A model's input is read as its training corpus was."""

import json

import pytest

from fsalgos.errors import InputError

TABLE = "kind,title,content,body_zh,summary,extra\na,t,http://u,正文,s,e\n"


@pytest.fixture
def fields(read, save):
    """The text fields read from a source by a model trained on TABLE with the given options."""

    def run(source, training, table=TABLE, **options):
        layout = read(save("train.csv", table), **{"label_column": "1"} | training).notes["layout"]
        source = save("input.csv", source) if isinstance(source, str) else source
        [row] = read(source, labelled=False, trained=json.loads(json.dumps(layout)), **options).rows
        return " ".join(
            f"{name}={row[name]}" for name in ("title", "summary", "keywords", "text") if row[name]
        )

    return run


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (TABLE, "title=t text=正文"),
        ("Body_ZH,keywords,标题\nx,k,t\n", "title=t text=x"),
        ("body_zh\nx\n", "text=x"),
        ("id,正文,summary\n1,x,s\n", "text=x"),
        ([{"title": "t", "text": "x"}], "title=t text=x"),
        ({"content": ["x"]}, "text=x"),
        (["x"], "text=x"),
    ],
)
def test_the_trained_columns_are_read_and_no_others(fields, source, expected):
    assert fields(source, {"text_column": "body_zh", "ignore_columns": "summary"}) == expected


def test_options_win_over_training(fields):
    training = {"text_column": "body_zh", "ignore_columns": "summary"}
    assert fields(TABLE, training, text_column="summary") == "title=t text=s"
    assert fields(TABLE, training, ignore_columns="title") == "text=正文"


def test_a_table_that_lacks_the_text_is_refused(fields):
    with pytest.raises(InputError, match="trained on 'body_zh'"):
        fields("title,content\nt,http://u\n", {"text_column": "body_zh"})
    with pytest.raises(InputError, match="trained on 'extra'"):
        fields("title,body_zh\nt,x\n", {"text_column": "body_zh,extra"})
    assert fields([{"title": "t", "text": "x"}], {"text_column": "title,body_zh"}) == "title=t text=x"


def test_column_numbers_hold_for_tables_of_the_same_shape(fields):
    table, training = "1,one two,three four\n", {"text_column": "2,3", "no_header": True}
    assert fields(table, training, table) == "text=one two\n\nthree four"
    assert fields("text\nx\n", training, table) == "text=x"


def test_a_models_title_line_leaves_a_file_of_lines_as_lines(read, save, fields):
    lines = [f"line {n}" for n in range(6)]
    from_file, from_list = (
        read(source, labelled=False, trained={"title_line": True})
        for source in (save("lines.txt", "\n".join(lines)), lines)
    )
    assert from_file.rows == from_list.rows and len(from_file.rows) == 6
    assert fields([{"title": "t", "text": "x"}], {"title_line": True}, "label,text\na,x") == "title=t text=x"


def test_columns_that_are_carried_along(read, save, folder):
    path = save("c.csv", "key,label,text,summary,day\nk1,a,x,ann,2024-01-02\nk2,,y,bo,\nk3,b,z,cy,\n")
    corpus = read(path, keep=["DAY", "text"], id_column="key", group_column="summary", time_column="5")
    assert (corpus["id"], corpus["group"], corpus["summary"]) == (["k1", "k3"], ["ann", "cy"], ["", ""])
    assert corpus["time"] == corpus["kept:DAY"] == ["2024-01-02", ""]
    assert corpus["kept:text"] == ["x", "z"]
    assert read(save("k.csv", "label,text,shop,till\na,x,s,t"), keep=["shop"]).notes["unused_columns"] == [
        "till"
    ]
    assert read(save("g.csv", "label,text,group,time\na,x,g,t"))["group"] == [""]
    for source in (path, folder({"a/1": "x", "b/1": "y"})):
        with pytest.raises(InputError, match="--keep names 'url', but there is no such column"):
            read(source, keep=["url"])
        with pytest.raises(InputError, match="--group-column names 'url'"):
            read(source, group_column="url")
