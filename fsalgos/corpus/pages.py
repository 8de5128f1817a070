"""The fields of an HTML page."""

import re
from typing import Any

# Anchored at the start, so tags that stray into plain text do not make it a page.
_PAGE_START = re.compile(
    r"[\s\ufeff]*+(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_UNSEEN = ["script", "style", "noscript", "template", "iframe", "svg", "select", "title"]
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_EMPHASIS = _HEADINGS | {"b", "strong"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li"),
    *("main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_META_FIELDS = {"keywords": "keywords", "description": "summary"}
_SOURCE_SPACE = re.compile(r"[ \t\r\n\f]+")
# Browsers show no space where a Chinese sentence merely wraps in the source.
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff])\r?\n[ \t]*(?=[\u4e00-\u9fff])")
_BLANK_LINE = re.compile(r"\n\s*\n")


def is_page(text: str) -> bool:
    return _PAGE_START.match(text) is not None


def as_page(markup: str) -> str:
    """Markup that is known to be HTML, though it may be only a fragment, in a form that `is_page` accepts."""
    return markup if is_page(markup) else "<html>" + markup


def page_fields(page: str) -> dict[str, str]:
    """The page's text by field. `&` stays escaped, because all text is unescaped once more later."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(page.lstrip("\ufeff").encode("utf-8", "replace").decode())
    fields = {}
    if title := tree.css_first("title:not(svg title)"):
        fields["page_title"] = _collapsed(title.text()).strip()
    for meta in tree.css("meta[name][content]"):
        if field := _META_FIELDS.get((meta.attributes["name"] or "").strip().lower()):
            fields.setdefault(field, _collapsed(meta.attributes["content"] or "").strip())
    tree.strip_tags(_UNSEEN)
    fields["text"], fields["emphasis"] = _text_and_emphasis(tree.body)
    return {field: value.replace("&", "&amp;") for field, value in fields.items()}


def _text_and_emphasis(body: Any) -> tuple[str, str]:
    text: list[str] = []
    emphasis: list[str] = []
    # A stack, since pages with unclosed tags nest deeper than Python recurses. A string closes that tag.
    pending = [body] if body else []
    emphasised = preformatted = 0
    while pending:
        node = pending.pop()
        closing = isinstance(node, str)
        tag = node if closing else node.tag
        if tag == "-text":
            piece = node.text_content if preformatted else _collapsed(node.text_content)
        elif tag == "br":
            piece = "\n"
        else:
            piece = "\n\n" if tag in _BLOCKS else ""
            step = -1 if closing else 1
            emphasised += step * (tag in _EMPHASIS)
            preformatted += step * (tag == "pre")
            if closing and tag in _EMPHASIS and not emphasised:
                emphasis.append("\n\n")
            if not closing and node.is_element_node:
                pending += [tag, *reversed(list(node.iter(include_text=True)))]
        text.append(piece)
        if emphasised:
            emphasis.append(piece)
    return _paragraphs(text), _paragraphs(emphasis)


def _collapsed(text: str) -> str:
    return _SOURCE_SPACE.sub(" ", _WRAP_IN_CHINESE.sub("", text))


def _paragraphs(pieces: list[str]) -> str:
    lines = (re.sub(" +", " ", line).strip() for line in "".join(pieces).split("\n"))
    return _BLANK_LINE.sub("\n\n", "\n".join(lines)).strip()
