"""Folders, archives and their digests."""

import bz2
import gzip
import lzma
import os
import sys
import zipfile

import pytest

from fsalgos.corpus import limits
from fsalgos.corpus.source import source_digest
from fsalgos.errors import InputError

SIMPLIFIED = "朱镕基总理今天在北京会见了来访的客人，双方就经济问题交换了意见。"
TRADITIONAL = "今天的天氣很好，我們一起到公園散步，然後去圖書館看書。"
TABLE = "label,text\na,x\nb,y\n"


def pack(path, files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_class_folders_with_mixed_encodings_and_litter(read, folder):
    files = {
        "NA/1.txt": SIMPLIFIED.encode("gb18030"),
        "NA/2.TXT": SIMPLIFIED.encode("utf-16"),
        "NA/3": SIMPLIFIED.encode("utf-8-sig"),
        "NA/4.txt.gz": gzip.compress(SIMPLIFIED.encode()),
        "test/1.txt": TRADITIONAL.encode("big5"),
        "test/2.htm": "<p>a fragment</p>",
        "test/empty.txt": "",
        "test/photo.jpg": b"\xff\xd8\xff",
        "test/scan": b"%PDF-1.7",
        "test/.DS_Store": b"\0\0\0\1Bud1",
        "__MACOSX/NA/1.txt": "x",
        "README.md": "About",
        "loose.txt": "x",
    }
    corpus = read(folder(files))
    assert corpus.pairs == [("NA", SIMPLIFIED)] * 4 + [("test", TRADITIONAL), ("test", "a fragment")]
    assert corpus["id"][:2] == ["NA/1.txt", "NA/2.TXT"]
    assert set(corpus["split"]) == {""}
    assert corpus.notes["encodings"] == {"utf-8": 5, "gb18030": 1, "utf-16le": 1, "big5": 1}
    assert corpus.notes["set_aside"] == {
        "no label": {"count": 1, "places": ["loose.txt"]},
        "no text": {"count": 1, "places": ["test/empty.txt"]},
    }
    assert "not text, not read: 2 (test/photo.jpg, test/scan)" in corpus.warnings


@pytest.mark.parametrize(
    "files",
    [
        {"train/a/1": "x", "test/b/1": "y"},
        {"a/train/1": "x", "b/test/1": "y"},
        {"news/news-train/a/1": "x", "news/news-test/b/1": "y", "news/extra/c/1": "z"},
        {"train.txt": "a\tx y z\n", "test.txt": "b\ty z x\n", "class.txt": "a\nb\n"},
        {"train/data.txt": "__label__a x", "test/data.txt": "__label__b y"},
        {"train.csv": "label,text\na,x", "test.jsonl": '{"label": "b", "text": "y"}', "sample.csv": TABLE},
    ],
)
def test_split_layouts(read, folder, tmp_path, files):
    for source in (folder(files), pack(tmp_path / "corpus.zip", files)):
        corpus = read(source)
        assert sorted(zip(corpus["label"], corpus["split"], strict=True)) == [("a", "train"), ("b", "test")]


def test_a_lone_class_keeps_its_name(read, folder):
    assert read(folder({"sport/1.txt": "x", "sport/2.txt": "y"}))["label"] == ["sport", "sport"]


def test_a_file_for_each_class(read, folder):
    corpus = folder({"neg.txt": "bad\nworse\n", "pos.txt": "good\n"})
    with pytest.raises(InputError, match=r"no class folders.*--format lines"):
        read(corpus)
    assert read(corpus, format="lines").pairs == [("neg", "bad"), ("neg", "worse"), ("pos", "good")]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("GZ", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression_is_no_part_of_a_class_name(read, folder, suffix, module):
    corpus = folder({"neg.txt": "bad\n", f"Pos.txt.{suffix}": module.compress(b"good\n")})
    assert read(corpus, format="lines").pairs == [("Pos", "good"), ("neg", "bad")]


def test_one_corpus_in_two_formats_is_not_read_twice(read, folder):
    corpus = folder({"news.csv": TABLE, "news.jsonl": '{"label": "a", "text": "x"}'})
    with pytest.raises(InputError, match="--format"):
        read(corpus)
    assert read(corpus, format="csv")["label"] == ["a", "b"]


def test_a_link_back_up_is_not_followed(read, folder):
    corpus = folder({"a/1": "x", "b/1": "y"})
    (corpus / "a" / "up").symlink_to(corpus)
    assert read(corpus)["id"] == ["a/1", "b/1"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_that_a_zip_does_not_mark(read, tmp_path, encoding):
    # zipfile marks any name that is not ASCII, so stand-ins are swapped for the real bytes afterwards.
    names = {letter * len(word.encode(encoding)): word for letter, word in {"P": "体育", "Q": "财经"}.items()}
    path = pack(tmp_path / "c.zip", {f"news\\{stand_in}\\1.txt": "x" for stand_in in names})
    for stand_in, word in names.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), word.encode(encoding)))
    assert read(path)["id"] == read(path, encoding="utf-8")["id"] == ["体育/1.txt", "财经/1.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse names that are not Unicode")
def test_chinese_names_left_by_unpacking(read, folder):
    files = {os.fsdecode(f"{label}/1.txt".encode("gbk")): "x" for label in ("体育", "财经")}
    assert read(folder(files))["label"] == ["体育", "财经"]


def test_archives_are_read_in_place_and_within_limits(read, save, tmp_path, monkeypatch):
    assert read(pack(tmp_path / "table.zip", {"news.csv": TABLE, "__MACOSX/._news.csv": ""}))["id"] == [
        "2",
        "3",
    ]
    with pytest.raises(InputError, match="points outside"):
        read(pack(tmp_path / "escape.zip", {"a/1": "x", "../escaped": "y"}))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["escape.zip", "table.zip"]

    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1_000_000)
    swollen = TABLE + " " * 2_000_000
    zipped = pack(tmp_path / "big.zip", {"big.csv": swollen}, zipfile.ZIP_DEFLATED)
    for path in (zipped, save("big.csv.gz", gzip.compress(swollen.encode()))):
        with pytest.raises(InputError, match="unpacks to more than 1 MB"):
            read(path)


def test_the_digest_follows_content_and_inner_names_only(folder, save):
    files = {"a/1.txt": "x", "b/1.txt": "y"}
    assert source_digest(folder(files, "one")) == source_digest(folder(files | {".DS_Store": "z"}, "two"))
    assert source_digest(save("one.csv", TABLE)) == source_digest(save("far/two.v2.CSV", TABLE))
    different = [
        folder(files, "one"),
        folder({"a/1.txt": "x", "c/1.txt": "y"}, "relabelled"),
        folder({"a/1.txt": "xy", "b/1.txt": ""}, "shifted"),
        save("one.csv", TABLE),
        save("one.txt", TABLE),
        save("edited.csv", TABLE + "b,z"),
    ]
    assert len(set(map(source_digest, different))) == len(different)
