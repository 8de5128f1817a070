"""How texts become terms. Word lists are held by content, to key a cache or travel in a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from fsalgos.text.stopwords import DEFAULT_STOP_WORDS

SEGMENTERS = ("auto", "jieba", "chars", "words", "spaces")
UserWords = tuple[tuple[str, int | None], ...]

_JIEBA_WORD = re.compile(r"(?=.*[^\W\d_])[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+")


@dataclass(frozen=True)
class TextSettings:
    segmenter: str = "auto"
    user_words: UserWords = ()  # word and frequency; None leaves the frequency to jieba
    stop_words: tuple[str, ...] = DEFAULT_STOP_WORDS
    stem: str | None = None
    simplify: bool = False
    replaced_frequency: int | None = None  # of the dictionary words that user words replace, once resolved
    strip: tuple[str, ...] = ()  # rules for `strip_text`, which comes before all else

    def remarks(self) -> list[str]:
        dead = [word for word, _ in self.user_words if not _JIEBA_WORD.fullmatch(word)]
        if self.segmenter != "jieba" or not dead:
            return []
        return [
            f"With the jieba segmenter, {len(dead)} user dictionary entries can never be terms, since they "
            f"hold a space or a mark, or no letter: {', '.join(dead[:5])}. The auto segmenter finds them."
        ]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        user_words = tuple((word, frequency) for word, frequency in saved["user_words"])
        lists = {name: tuple(saved.get(name, ())) for name in ("stop_words", "strip")}
        return cls(**{**saved, **lists, "user_words": user_words})
