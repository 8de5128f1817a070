"""jieba's terms at jieba-rs's speed.

jieba-rs cuts the text. jieba itself settles the two things on which they differ: Latin runs such as
`F-35`, which jieba-rs keeps whole, and the frequencies of user words.
"""

import re
import warnings
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from fsalgos.text.settings import TextSettings, UserWords

# jieba yields these rare characters one by one, where jieba-rs would join them to their neighbours.
_RARE_HAN = re.compile(r"[\u3400-\u4dbf\u9fd6-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_LATIN_JOINT = re.compile(r"[a-zA-Z0-9][._-][a-zA-Z0-9]")


class JiebaSegmenter:
    def __init__(self, settings: TextSettings) -> None:
        import rjieba  # a model on mixed terms does without it

        settings = resolved(settings)
        frequencies = dict(settings.user_words)
        self._jieba = rjieba.Jieba() if frequencies else rjieba
        for word, frequency in frequencies.items():
            self._jieba.add_word(word, frequency, None)
        if settings.replaced_frequency:
            # jieba's total goes on counting a word's old frequency. jieba-rs needs a stand-in for that.
            self._jieba.add_word("\0", settings.replaced_frequency, None)
        self._banned = {word for word, frequency in frequencies.items() if frequency == 0}

    def cut(self, text: str) -> list[str]:
        return self._jieba.cut(_RARE_HAN.sub(r" \g<0> ", text))

    def recut(self, token: str) -> list[str] | None:
        if token in self._banned:
            return list(token)
        if _LATIN_JOINT.search(token) and not self._jieba.has_word(token):
            return list(_jieba().finalseg.cut(token))
        return None


def resolved(settings: TextSettings) -> TextSettings:
    """With all that depends on jieba's dictionary filled in, which takes a second."""
    if not settings.user_words or settings.replaced_frequency is not None:
        return settings
    user_words, replaced = _resolve_frequencies(settings.user_words)
    return replace(settings, user_words=user_words, replaced_frequency=replaced)


def _resolve_frequencies(user_words: UserWords) -> tuple[UserWords, int]:
    """Each word's frequency after jieba's `load_userdict`, and what its total counts beyond its words."""
    tokenizer = _jieba().Tokenizer()
    # Not `initialize`, which logs, and trusts a cache in the shared temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word, frequency in user_words:
        if frequency == 0:
            tokenizer.FREQ[word] = 0  # `add_word` would ban it in every tokenizer of the process
        else:
            tokenizer.add_word(word, frequency)
    replaced = tokenizer.total - sum(tokenizer.FREQ.values())
    return tuple((word, tokenizer.FREQ[word]) for word in dict(user_words)), replaced


@cache
def words_with_latin_letters() -> list[str]:
    """Those of jieba's dictionary that mix scripts, such as T恤, in lower case."""
    package = find_spec("jieba")  # importing it takes longer than this search
    assert package is not None and package.origin is not None
    entries = np.fromfile(Path(package.origin).with_name("dict.txt"), np.uint8)
    ends = np.flatnonzero(entries == ord("\n"))
    starts, spaces = np.append(0, ends + 1), np.flatnonzero(entries == ord(" "))[::2]
    n_ascii = np.cumsum(entries < 128, dtype=np.int32)
    within = n_ascii[spaces - 1] - np.append(0, n_ascii[ends])[: len(spaces)]
    words = (entries[starts[i] : spaces[i]].tobytes().decode().lower() for i in np.flatnonzero(within))
    return [word for word in words if not word.isascii()]


@cache
def _jieba() -> Any:
    with warnings.catch_warnings(action="ignore"):  # its old escape sequences and pkg_resources
        import jieba

    return jieba
