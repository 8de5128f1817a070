"""The wiring from a corpus to its matrices: segment and vectorize. Each is made once, when first needed."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from flows.runtime.session import Session
from fsalgos.features.counting import CountSettings
from fsalgos.features.views import View, count_terms
from fsalgos.text.settings import TextSettings
from tasks.segment import segment
from tasks.store.references import MatrixRef
from tasks.vectorize import count, estimate_entries, recount, vectorize, vocabulary


class Matrices:
    def __init__(self, session: Session, ingested: Any, text: TextSettings) -> None:
        self.session, self._ingested, self.text = session, ingested, text
        self.corpus = session.result(ingested)
        self.facts = self.corpus.facts
        self._processes = session.workers if len(self.facts["shards"]) > 1 else 1  # one needs no process
        self.made_by: dict[MatrixRef, Any] = {}  # a future, for the graph
        self._matrices: dict[Any, MatrixRef] = {}
        self._entries: dict[CountSettings, int] = {}

    def stripping(self, rules: tuple[str, ...]) -> "Matrices":
        """Of the same corpus, less what these further rules match."""
        return Matrices(self.session, self._ingested, replace(self.text, strip=(*self.text.strip, *rules)))

    def entries(self, settings: CountSettings) -> int:
        """An estimate, without counting the corpus."""
        if settings not in self._entries:
            self._entries[settings] = estimate_entries(self.corpus, self.text, settings)
        return self._entries[settings]

    def of_words(self, view: View = count_terms, options: dict[str, Any] | None = None) -> MatrixRef:
        """Documents x words: the counts, or what another view reads from the same tokens."""
        name = f"{view.__name__.replace('_', ' ')} {options or ''}".strip()
        if name not in self._matrices:
            futures = [
                self.session.submit(
                    vectorize, f"{name}{self._shard(i)}", tokens, view, options or {}, after=[made]
                )
                for i, (tokens, made) in enumerate(
                    zip(self.session.results(self._segmented), self._segmented, strict=True)
                )
            ]
            self._keep(name, self._words, futures)
        return self._matrices[name]

    def counts(self, settings: CountSettings) -> MatrixRef:
        """Documents x terms of any kinds. Only kinds that need it are segmented."""
        if settings.is_words and settings not in self._matrices:
            return self.of_words()
        if settings not in self._matrices:
            session, futures = self.session, []
            for i in range(len(self.facts["shards"])):
                made = self._segmented[i] if settings.needs_segmenter else self._ingested
                tokens = session.result(made) if settings.needs_segmenter else None
                label = f"count {settings.terms}{self._shard(i)}"
                arguments = (self.corpus, i, tokens, settings, self.text.strip, self._processes)
                futures.append(session.submit(count, label, *arguments, after=[made]))
            self._keep(settings, self._merged(f"{settings.terms} vocabulary", futures), futures)
        return self._matrices[settings]

    def correct_words(self, settings: CountSettings, original: "Matrices") -> None:
        """Make `counts` of words from those of the matrices that these strip further. No view fits them."""
        session, rules = self.session, self.text.strip[len(original.text.strip) :]
        words = original.of_words()
        futures = [
            session.submit(
                recount,
                f"recount words{self._shard(i)}",
                *(self.corpus, i, tokens, counts, original.text, rules, self._processes),
                after=[original.made_by[words]],
            )
            for i, (tokens, counts) in enumerate(
                zip(session.results(original._segmented), words.shards, strict=True)
            )
        ]
        self._keep(settings, self._merged("vocabulary", futures), futures)

    @cached_property
    def _segmented(self) -> list[Any]:
        session = self.session
        return [
            session.submit(
                segment,
                self._shard(i).strip(),
                self.corpus,
                i,
                self.text,
                self._processes,
                after=[self._ingested],
            )
            for i in range(len(self.facts["shards"]))
        ]

    @cached_property
    def _words(self) -> Any:
        return self._merged("vocabulary", self._segmented)

    def _merged(self, label: str, shards: list[Any]) -> Any:
        return self.session.submit(
            vocabulary, label, self.session.results(shards), self.session.workers, after=shards
        )

    def _keep(self, name: Any, merged: Any, shards: list[Any]) -> None:
        self._matrices[name] = MatrixRef(self.session.result(merged), tuple(self.session.results(shards)))
        self.made_by[self._matrices[name]] = shards[-1]

    def _shard(self, number: int) -> str:
        return f" {number + 1}/{len(self.facts['shards'])}" if len(self.facts["shards"]) > 1 else ""
