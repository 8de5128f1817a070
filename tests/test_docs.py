import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_chinese_readme_mirrors_the_english_one():
    def skeleton(page):
        body = page.partition("\n")[2]
        figures = [re.findall(r"\d[\d,.]*\d|\d", row) for row in re.findall(r"^\|.*", body, re.M)]
        parts = (r"^#+ ", r"^```.*?^```", r"\]\((.+?)\)")
        return [re.findall(part, body, re.M | re.S) for part in parts], [sorted(row) for row in figures]

    assert skeleton(text("README.zh.md")) == skeleton(text("README.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
