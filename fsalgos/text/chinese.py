"""jieba's terms at jieba-rs's speed.

jieba-rs cuts the text. jieba itself settles the two things on which they differ: Latin runs such as
`F-35`, which jieba-rs keeps whole, and the frequencies of user words.
"""

import re
import warnings
from functools import cache
from typing import Any

import rjieba

from fsalgos.text.settings import UserWords

# jieba yields these rare characters one by one, where jieba-rs would join them to their neighbours.
_RARE_HAN = re.compile(r"[\u3400-\u4dbf\u9fd6-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_LATIN_JOINT = re.compile(r"[a-zA-Z0-9][._-][a-zA-Z0-9]")


class JiebaSegmenter:
    def __init__(self, user_words: UserWords = ()) -> None:
        self._jieba = rjieba.Jieba() if user_words else rjieba
        frequencies = dict(resolve_frequencies(user_words))
        for word, frequency in frequencies.items():
            self._jieba.add_word(word, frequency, None)
        self._banned = {word for word, frequency in frequencies.items() if frequency == 0}

    def cut(self, text: str) -> list[str]:
        return self._jieba.cut(_RARE_HAN.sub(r" \g<0> ", text))

    def recut(self, token: str) -> list[str] | None:
        if token in self._banned:
            return list(token)
        if _LATIN_JOINT.search(token) and not self._jieba.has_word(token):
            return list(_jieba().finalseg.cut(token))
        return None


def resolve_frequencies(user_words: UserWords) -> UserWords:
    """Give each word without a frequency the one that jieba's `load_userdict` would."""
    if all(frequency is not None for _, frequency in user_words):
        return user_words
    tokenizer = _jieba().Tokenizer()
    # Not `initialize`, which logs, and trusts a cache in the shared temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    resolved = []
    for word, frequency in user_words:
        if frequency == 0:
            tokenizer.FREQ[word] = 0  # `add_word` would ban it in every tokenizer of the process
        else:
            tokenizer.add_word(word, frequency)
        resolved.append((word, tokenizer.FREQ[word]))
    return tuple(resolved)


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its old escape sequences and pkg_resources
        import jieba

    return jieba
