"""How texts become terms. Word lists are held by content, to key a cache or travel in a model."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from fsalgos.errors import InputError
from fsalgos.text.normalise import normalise, simplify
from fsalgos.text.stopwords import DEFAULT_STOP_WORDS

SEGMENTERS = ("auto", "jieba", "chars", "words", "spaces")
UserWords = tuple[tuple[str, int | None], ...]
WordList = str | PathLike[str] | Iterable[str]

_DICTIONARY_ENTRY = re.compile(r"(.+?)(?:\s+([0-9]+))?(?:\s+[a-z]+)?")
_JIEBA_WORD = re.compile(r"[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+")
_CHINESE_SHARE = 0.01


@dataclass(frozen=True)
class TextSettings:
    segmenter: str = "auto"
    user_words: UserWords = ()  # word and frequency; None leaves the frequency to jieba
    stop_words: tuple[str, ...] = DEFAULT_STOP_WORDS
    stem: str | None = None
    simplify: bool = False

    def for_corpus(self, chinese_share: float) -> "TextSettings":
        """Settle `auto`. jieba handles English passably, while `words` cannot cut Chinese at all."""
        if self.segmenter != "auto":
            return self
        needs_jieba = self.user_words or chinese_share >= _CHINESE_SHARE
        return replace(self, segmenter="jieba" if needs_jieba else "words")

    def resolved(self) -> "TextSettings":
        """With every user word's frequency filled in, which takes jieba a second."""
        if not self.user_words:
            return self
        from fsalgos.text.chinese import resolve_frequencies

        return replace(self, user_words=resolve_frequencies(self.user_words))

    def remarks(self) -> list[str]:
        dead = [word for word, _ in self.user_words if not _JIEBA_WORD.fullmatch(word)]
        if not dead:
            return []
        return [
            f"{len(dead)} user dictionary entries can never match, since jieba always cuts at spaces "
            f"and marks such as '·': {', '.join(dead[:5])}"
        ]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "TextSettings":
        user_words = tuple((word, frequency) for word, frequency in saved["user_words"])
        return cls(**{**saved, "user_words": user_words, "stop_words": tuple(saved["stop_words"])})


def text_settings(
    segmenter: str = "auto",
    user_dict: WordList | None = None,
    stopwords: WordList | None = "default",
    stem: str | None = None,
    simplify: bool = False,
) -> TextSettings:
    """Check the text options and read their word lists, each a file or the lines themselves."""
    if segmenter not in SEGMENTERS:
        raise InputError(f"Unknown segmenter '{segmenter}'. Choose from: {', '.join(SEGMENTERS)}.")
    if user_dict is not None and segmenter not in ("auto", "jieba"):
        raise InputError(f"A user dictionary needs the jieba segmenter, not '{segmenter}'.")
    if stem is not None:
        import Stemmer

        if stem not in Stemmer.algorithms():
            raise InputError(f"Cannot stem '{stem}'. Choose from: {', '.join(Stemmer.algorithms())}.")
    user_words = tuple(map(_user_word, _lines(user_dict, "user dictionary", simplify)))
    keyword = stopwords if isinstance(stopwords, str) else None
    if keyword == "default":
        stop_words = DEFAULT_STOP_WORDS
    else:
        lines = _lines(None if keyword == "none" else stopwords, "stop list", simplify)
        stop_words = tuple(sorted({line.lower() for line in lines}))
    return TextSettings(segmenter, user_words, stop_words, stem, simplify)


def _user_word(line: str) -> tuple[str, int | None]:
    entry = _DICTIONARY_ENTRY.fullmatch(line)
    assert entry is not None  # the pattern takes any line that is not empty
    return entry[1], None if entry[2] is None else int(entry[2])


def _lines(source: WordList | None, what: str, fold: bool) -> list[str]:
    if source is None:
        return []
    if isinstance(source, str | PathLike):
        from fsalgos.corpus.decoding import decode

        try:
            text = decode(Path(source).read_bytes(), None)
        except OSError as error:
            raise InputError(f"Cannot read the {what} {source}: {error.strerror}.") from None
    else:
        text = "\n".join(source)
    text = simplify(normalise(text)) if fold else normalise(text)
    return [line.strip() for line in text.split("\n") if line.strip()]
