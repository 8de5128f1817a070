"""Findings as text for the terminal, and as Markdown."""

from collections import Counter
from textwrap import fill
from typing import Any

from fsalgos.papers.verdict import CONFIDENCE, FAILS, RULE
from fsalgos.report.markdown import escape_markdown, markdown_table

_WIDTH = 100
_SPREAD = "Our figures are the mean ± standard deviation over the seeds."
_INTERVAL = f"{CONFIDENCE:.0%} interval"


def findings_text(findings: dict[str, Any], corpus: str) -> str:
    indent = " " * (len(FAILS) + 2)
    lines = [f"{findings['title']} on {corpus}", "", *(fill(s, _WIDTH) for s in findings["setting"]), ""]
    for row in findings["claims"]:
        ours, interval = _figures(row)
        detail = row["reason"] or f"ours {ours}, {_INTERVAL} {interval}; needs {row['needed']}"
        published = f"published {row['published']}; " if row["published"] else ""
        for start, text in ((row["verdict"].ljust(len(indent)), row["claim"]), (indent, published + detail)):
            lines.append(fill(text, _WIDTH, initial_indent=start, subsequent_indent=indent))
    return "\n".join([*lines, "", fill(f"{tally(findings)} {_SPREAD} {RULE}", _WIDTH)])


def findings_markdown(findings: dict[str, Any], corpus: str) -> str:
    claims = [
        [
            row["claim"],
            row["published"] or "–",
            *_figures(row),
            row["needed"] or "–",
            row["verdict"] + (f": {row['reason']}" if row["reason"] else ""),
        ]
        for row in findings["claims"]
    ]
    blocks = [
        f"# {findings['title']} on {escape_markdown(corpus)}",
        "\n".join(f"- {line}" for line in findings["setting"]),
        _table(["Claim", "Published", "Ours", _INTERVAL, "Needs", "Verdict"], claims),
        f"{_SPREAD} {RULE}",
    ]
    for table in findings["tables"]:
        blocks += [f"## {table['title']}", _table(table["header"], table["rows"])]
    return "\n\n".join(blocks) + "\n"


def tally(findings: dict[str, Any]) -> str:
    verdicts = Counter(row["verdict"] for row in findings["claims"])
    return f"Verdicts: {', '.join(f'{verdict} ({n})' for verdict, n in verdicts.most_common())}."


def _figures(row: dict[str, Any]) -> tuple[str, str]:
    if row["mean"] is None:
        return "–", "–"
    size = max(abs(row["low"]), abs(row["high"]))
    digits = 3 if 0 < size < 0.1 else 2 if size < 10 else 1
    mean, std, low, high = (f"{row[name]:z.{digits}f}" for name in ("mean", "std", "low", "high"))
    return f"{mean} ± {std}", f"{low} to {high}"


def _table(header: list[str], rows: list[list[str]]) -> str:
    return markdown_table([header, ["---"] * len(header), *rows])
