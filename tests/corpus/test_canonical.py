import pandas as pd
import pyarrow as pa

from fsalgos.corpus import canonical
from fsalgos.corpus.facts import corpus_facts
from fsalgos.corpus.reader import CorpusReader
from fsalgos.corpus.sample import sample_path


def canonical_form(frame, scratch, rows_per_batch):
    table = pa.concat_tables(CorpusReader(frame))
    batches = [table.slice(start, rows_per_batch) for start in range(0, len(table), rows_per_batch)]
    return canonical.CanonicalCorpus(batches, scratch, workers=1)


def test_shards_depend_on_content_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(canonical, "_DOCUMENTS_PER_SHARD", 5)
    frame = pd.read_csv(sample_path()).rename_axis("id").reset_index()
    first = canonical_form(frame, tmp_path / "a", 7)
    shuffled = canonical_form(frame.sample(frac=1, random_state=0), tmp_path / "b", 50)
    shards = dict(first.shards())
    assert len(shards) > 16 and shards == dict(shuffled.shards()) and first.digest() == shuffled.digest()
    titles = pa.concat_tables(shards.values())["title"].to_pylist()
    ids = [int(id_) for id_ in first.documents["id"].to_pylist()]
    assert titles == frame["title"].str.normalize("NFKC")[ids].tolist()

    frame.loc[0, "text"] += "新"
    edited = canonical_form(frame, tmp_path / "c", 7)
    assert 1 <= len(set(dict(edited.shards())) - set(shards)) <= 2 and edited.digest() != first.digest()


def test_repeats_are_counted(tmp_path):
    rows = [
        ("a", "ＡＢ", "train"),
        ("a", "AB ", "test"),
        ("a", "cd", "train"),
        ("b", "cd", "train"),
        ("b", "e", "test"),
    ]
    facts = corpus_facts(
        canonical_form(pd.DataFrame(rows, columns=["label", "text", "split"]), tmp_path / "a", 2)
    )
    assert [facts[name] for name in ("duplicates", "conflicting", "test_documents", "test_in_training")] == [
        2,
        1,
        2,
        1,
    ]
