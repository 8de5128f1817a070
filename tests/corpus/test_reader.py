"""What holds for every format."""

import contextlib
import gzip
import io
import json
import random
import shutil
import subprocess
import sys
import tarfile
from dataclasses import fields

import pandas as pd
import pytest

from fsalgos.corpus import limits
from fsalgos.corpus.documents import BATCH_BYTES, SCHEMA
from fsalgos.corpus.notes import describe_notes
from fsalgos.corpus.options import ReadOptions
from fsalgos.corpus.reader import CorpusReader
from fsalgos.errors import InputError

WRITERS = {
    "c.csv": lambda frame, path: frame.to_csv(path, index=False),
    "c.tsv.gz": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "c.csv.zip": lambda frame, path: frame.to_csv(path, index=False),
    "c.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "c.parquet": lambda frame, path: frame.to_parquet(path),
    "c.xlsx": lambda frame, path: frame.to_excel(path, index=False),
}
FRAME = pd.DataFrame({"label": ["a", None, "b", "b"], "text": ["one", "two", None, "four"]})


@pytest.mark.parametrize("name", WRITERS)
def test_prediction_keeps_every_row(read, tmp_path, name):
    WRITERS[name](FRAME, tmp_path / name)
    assert read(tmp_path / name).pairs == [("a", "one"), ("b", "four")]
    assert read(tmp_path / name, labelled=False)["text"] == ["one", "two", "", "four"]
    WRITERS[name](FRAME[["text"]], tmp_path / name)
    assert read(tmp_path / name, labelled=False)["text"] == ["one", "two", "", "four"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("lines.txt", 'one, "two\n\n\tthree\n', ['one, "two', "", "\tthree"]),
        ("lines.txt", "a\tfirst text\nb\tsecond text\n", ["first text", "second text"]),
        ("lines.txt", "__label__a __label__b first\n__label__b second\n", ["first", "second"]),
        ("one.csv", "text\nHello, world\n\nagain\n", ["Hello, world", "", "again"]),
        ("prose.csv", "If it rains today, we stay at home\n", ["If it rains today, we stay at home"]),
        ("both.csv", "label,category,text\na,b,x\n", ["x"]),
        ("texts.json", '["one", "", "two"]', ["one", "", "two"]),
        ("page.html", "<p>one\n<p>two", ["one\n\ntwo"]),
        ("empty.txt", "", []),
    ],
)
def test_unlabelled_files(read, save, name, content, texts):
    assert read(save(name, content), labelled=False)["text"] == texts


def test_unlabelled_folders_documents_and_sequences(read, folder):
    flat = folder({"1.txt": "Title\r\nbody\nmore", "2.txt": "", "test.txt": "x"})
    assert read(flat, labelled=False)["id"] == ["1.txt", "2.txt", "test.txt"]
    assert read(flat / "1.txt", labelled=False, format="document")["text"] == ["Title\r\nbody\nmore"]
    titled = read(flat / "1.txt", labelled=False, title_line=True)
    assert (titled["title"], titled["text"]) == (["Title"], ["body\nmore"])
    assert read(pd.Series(["x", None]), labelled=False, text_column="body")["text"] == ["x", ""]


@pytest.mark.parametrize("name", ["c.csv", "c.jsonl", "c.parquet"])
def test_batches_are_bounded_and_in_order(tmp_path, name):
    texts = [f"{n} " + "word " * 2000 for n in range(900)]
    WRITERS[name](pd.DataFrame({"label": "a", "text": texts}), tmp_path / name)
    tables = list(CorpusReader(tmp_path / name))
    assert len(tables) == 3
    assert all(table.schema == SCHEMA and table.nbytes <= BATCH_BYTES for table in tables)
    assert [text for table in tables for text in table["text"].to_pylist()] == texts


def test_the_first_batch_comes_before_the_rest_is_read(save):
    line = json.dumps({"label": "a", "text": "word " * 2000}) + "\n"
    batches = iter(CorpusReader(save("c.jsonl", line * 900 + "{broken")))
    assert len(next(batches))
    with pytest.raises(InputError, match="Line 901"):
        list(batches)


def test_notes_are_plain_and_hold_no_path(read, save):
    notes = read(save("secret.csv", "label,text,url\na,x,u\n" + ",y,u\n" * 6 + "b,,u\n")).notes
    assert json.loads(json.dumps(notes)) == notes
    assert "secret" not in str(notes)
    assert describe_notes(notes) == [
        "Read 1 document (CSV).",
        "Columns: text from 'text', label from 'label'. Not read: 'url'.",
        "Encoding: utf-8 (1 file).",
        "Set aside, no label: 6 (row 3, row 4, row 5, row 6, row 7, ...).",
        "Set aside, no text: 1 (row 9).",
    ]


@pytest.mark.parametrize("name", WRITERS)
def test_damage_never_shows_a_library_error(read, save, tmp_path, name):
    WRITERS[name](FRAME, tmp_path / name)
    whole, rng = (tmp_path / name).read_bytes(), random.Random(0)
    for _ in range(30):
        at = rng.randrange(len(whole))
        damaged = whole[:at] + rng.choice([b"", rng.randbytes(2) + whole[at + 2 :]])
        with contextlib.suppress(InputError):
            read(save(name, damaged))


def test_what_is_no_corpus(read, save, tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a/1.txt"))
    (tmp_path / "bare").mkdir()
    for source, message in [
        (tmp_path / "missing.csv", "no file or folder"),
        (tmp_path / "bare", "no text files"),
        (save("c.tar.gz", gzip.compress(packed.getvalue())), "Unpack"),
        (save("c.pdf", b"%PDF-1.7"), "not a kind of file"),
        (["a text"], "no labels"),
        (3, "not int"),
    ]:
        with pytest.raises(InputError, match=message):
            read(source)


@pytest.mark.parametrize("name", ["c.csv", "c.jsonl", "c.parquet", "folder"])
def test_a_document_has_a_size_limit(read, folder, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_SIZE", 1_000_000)
    text = "x" * 2_000_000
    if name == "folder":
        folder({"a/1": "x", "b/1": text}, name)
    else:
        WRITERS[name](pd.DataFrame({"label": ["a", "a", "b"], "text": ["x", "y", text]}), tmp_path / name)
    with pytest.raises(InputError, match="limit of 1 MB for one document"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"format": "pdf"},
        {"title_line": "yes"},
        {"sheet": []},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match="--" + next(iter(options)).replace("_", "-")):
        ReadOptions(**options)


def test_every_option_has_help():
    assert all(option.metadata["help"] for option in fields(ReadOptions))


def test_plain_input_loads_no_heavy_library(save):
    script = (
        "import sys; from fsalgos.corpus.reader import CorpusReader\n"
        "for source in (['text'], sys.argv[1]): list(CorpusReader(source, labelled=False))\n"
        "print({'pandas', 'python_calamine', 'selectolax', 'pyarrow.parquet'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, str(save("c.csv", "label,text\na,x\n"))]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"


def test_raw_sogou_reads_as_gb18030(read, corpora):
    root = corpora / "raw/sogou"
    corpus = read(root)
    assert (len(corpus.rows), len(set(corpus["label"]))) == (40, 9)
    assert corpus["text"] == [
        (root / name).read_bytes().decode("gb18030", "replace") for name in corpus["id"]
    ]


def test_raw_thucnews_has_titles_and_survives_zipping(read, corpora, tmp_path):
    root = corpora / "raw/thucnews"
    corpus = read(root, title_line=True)
    assert corpus.notes["set_aside"] == {"no text": {"count": 1, "places": ["体育/1568.txt"]}}
    assert corpus["title"] == [(root / name).read_text("utf-8").split("\n")[0] for name in corpus["id"]]
    zipped = shutil.make_archive(tmp_path / "news", "zip", root.parent, root.name)
    assert len(corpus.rows) == 47
    assert read(zipped, title_line=True).rows == corpus.rows
