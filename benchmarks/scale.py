"""Corpora far larger than the given one, made by recombining its sentences within each class."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measure import Bench, Timed
from fsalgos.selectors.registry import SELECTORS

_NEW_TERMS_PER_DOCUMENT = 3


def enlarge(corpus: Path, target: Path, n_documents: int) -> None:
    """Documents keep their class's lengths. Made-up words, Zipf-distributed, grow the vocabulary."""
    random = np.random.default_rng(0)
    frame = pd.read_parquet(corpus).fillna("")
    with pq.ParquetWriter(
        target, pa.schema({"label": pa.string(), "text": pa.string()}), compression="lz4"
    ) as writer:
        for label, texts in frame.groupby("label")["text"]:
            split = [re.findall(r"[^。！？]+[。！？]?", text) or [""] for text in texts]
            sentences = [sentence for document in split for sentence in document]
            lengths = random.choice(
                [len(document) for document in split], round(n_documents * len(texts) / len(frame))
            )
            for batch in np.array_split(lengths, 1 + len(lengths) // 2000):
                words = random.zipf(1.05, (len(batch), _NEW_TERMS_PER_DOCUMENT))
                made = [
                    "".join([sentences[i] for i in random.integers(len(sentences), size=length).tolist()])
                    + "".join(f" w{word}" for word in own)
                    for length, own in zip(batch, words.tolist(), strict=True)
                ]
                writer.write_table(pa.table({"label": [label] * len(made), "text": made}))


def _compare(bench: Bench, corpus: Path, *options: str) -> Timed:
    bench.new_home()
    return bench.time(
        "fsalgos", "compare", corpus, *options, "--k", "100,1600", "--out", "out", watch_memory=True
    )


def tenfold(bench: Bench) -> None:
    """Every selector on the corpus and on ten times as many documents."""
    large = bench.scratch / "tenfold.parquet"
    enlarge(bench.corpus, large, 10 * pq.read_metadata(bench.corpus).num_rows)
    corpora, seconds = {"once": bench.corpus, "tenfold": large}, {}
    for name, corpus in corpora.items():
        run = _compare(bench, corpus, "--selectors", ",".join(SELECTORS))
        print(f"{name}: {run.seconds:.0f} s, {run.gigabytes:.1f} GB")
        results = bench.results()
        selecting = results.groupby(["selector", "fold"])["select_seconds"].max().groupby("selector").sum()
        seconds[name] = selecting + results.groupby("selector")["evaluate_seconds"].sum()
    table = pd.DataFrame(seconds).assign(ratio=lambda t: t["tenfold"] / t["once"])
    print("Seconds spent selecting and classifying alone:", table.round(2).to_string(), sep="\n")
    worst = (table["tenfold"] - 10 * table["once"]).idxmax()
    once, ten = (_compare(bench, corpus, "--selectors", worst).seconds for corpus in corpora.values())
    print(
        f"{worst}, which grows most, in a run of its own: {once:.0f} s, {ten:.0f} s ({ten / once:.1f} times)"
    )


def million(bench: Bench) -> None:
    """A million documents through chi, local-chi and tdpig."""
    enlarge(bench.corpus, bench.scratch / "million.parquet", 1_000_000)
    run = _compare(bench, bench.scratch / "million.parquet", "--selectors", "chi,local-chi,tdpig")
    print(f"A million documents: {run.seconds:.0f} s, {run.gigabytes:.1f} GB")


def wide(bench: Bench) -> None:
    """500 classes and a million distinct terms, each in two documents. The corpus is not used."""
    random = np.random.default_rng(0)
    terms = np.concatenate([random.permutation(1_000_000).reshape(20_000, 50) for _ in range(2)])
    labels = np.arange(len(terms)) % 500
    terms = np.hstack([terms, labels[:, None] * 8 + random.integers(8, size=(len(terms), 5))])
    texts = [" ".join(f"t{term}" for term in row) for row in terms.tolist()]
    pd.DataFrame({"label": [f"c{c}" for c in labels], "text": texts}).to_parquet(
        bench.scratch / "wide.parquet"
    )
    options = ["--selectors", "chi,local-chi,tdpig", "--min-df", "1", "--folds", "2"]
    run = _compare(bench, bench.scratch / "wide.parquet", *options)
    print(f"500 classes, a million terms: {run.seconds:.0f} s, {run.gigabytes:.1f} GB")
