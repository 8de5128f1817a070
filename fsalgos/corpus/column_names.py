"""What people call the columns of a corpus, in English and Chinese."""

import re
import unicodedata
from functools import lru_cache

CERTAIN, LIKELY, POSSIBLE = 0, 1, 2
_NAMES = {
    ("label", CERTAIN): "label labels class category 类别 标签 分类 類別 標籤 標簽 分類",
    ("label", LIKELY): "target topic sentiment polarity y type tag tags genre intent emotion cat classes "
    "categories classification classindex newsgroup 类 类型 类目 类名 主题 情感 栏目 频道 類型 主題",
    ("text", CERTAIN): "text content body 正文 内容 文本 內容 內文",
    ("text", LIKELY): "texts contents review sentence document doc article message comment tweet post story "
    "description question query utterance news 评论 句子 文章 新闻 全文 描述 评价 評論 新聞",
    ("title", CERTAIN): "title 标题 標題",
    ("title", LIKELY): "headline 题目 题名 篇名 題目",
    ("keywords", CERTAIN): "keywords keyword 关键词 关键字 關鍵詞 關鍵字",
    ("summary", CERTAIN): "summary abstract 摘要",
    ("id", CERTAIN): "id 编号 編號",
    ("id", LIKELY): "docid documentid textid articleid newsid uid guid uuid idx 序号 序號",
    ("split", CERTAIN): "split",
    ("split", LIKELY): "set subset partition dataset 划分 数据集 劃分 資料集",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
# Compounds such as `class_name`, `Review Text` and `新闻标题`. The first to match wins.
_COMPOUNDS = {
    "label": re.compile(
        r"^(label|class|category) ?(name|text|id|desc)$|\b(label|class|category)$|(类别|标签|分类)$"
    ),
    "title": re.compile(r"\btitle$|标题$"),
    "text": re.compile(r"\b(text|content|body)$|(正文|内容|文本)$"),
}
_LONGEST_NAME = 40


def plain_name(name: str) -> str:
    """The words of a header in lower case, without punctuation or a remark in brackets."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name).replace("\0", ""))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\w)\s*[(\[].*[)\]]\s*$", "", name).casefold()))


def role_of(name: str) -> tuple[str, int] | None:
    """The role that a header suggests, and how surely."""
    return _role_of(name.strip()) if len(name.strip()) <= _LONGEST_NAME else None


def role_name(name: str) -> str:
    """That role alone, or "" if the header suggests none."""
    return role[0] if (role := role_of(name)) else ""


@lru_cache(maxsize=4096)
def _role_of(name: str) -> tuple[str, int] | None:
    plain = plain_name(name)
    joined = plain.replace(" ", "")
    if joined in _ROLES:
        return _ROLES[joined]
    if plain.count(" ") > 1 or (not plain.isascii() and len(joined) > 6):  # a sentence, not a name
        return None
    return next(((role, POSSIBLE) for role, pattern in _COMPOUNDS.items() if pattern.search(plain)), None)


def is_text_header(name: str) -> bool:
    """Whether it can only be a header: `review`, `full_text` or `评论内容`, but not `great content`."""
    if role_name(name) in ("", "label", "id", "split"):
        return False
    joined = plain_name(name).replace(" ", "")
    halves = ((joined[:at], joined[at:]) for at in range(len(joined)))
    return "_" in name or any(rest in _ROLES and (not start or start in _ROLES) for start, rest in halves)


def columns_called(wanted: str, names: list[str]) -> list[str]:
    """The one column of that name, if there is any. The exact spelling wins."""
    return [wanted] if wanted in names else [name for name in names if same_name(wanted, name)][:1]


def same_name(one: str, other: str) -> bool:
    plain = plain_name(one).replace(" ", "")
    return one == other or (bool(plain) and plain == plain_name(other).replace(" ", ""))
