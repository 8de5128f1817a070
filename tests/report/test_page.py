"""report.html in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from fsalgos.report.page import render_page

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, written, tmp_path):
    """Open a shape's page. Any console message, error, dialog or request fails the test."""
    page, trouble, path = browser.new_page(), [], tmp_path / "report.html"
    for event in ("console", "pageerror"):
        page.on(event, lambda happening: trouble.append(str(happening)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def open_page(shape, width=1200):
        report = written(shape)[2]
        html = render_page(
            report, title=MARKUP, corpus={MARKUP: MARKUP}, settings={"seed": "0"}, remarks=[MARKUP]
        )
        path.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page, report

    yield open_page
    page.close()
    assert trouble == []


def test_every_shape_draws_within_a_phones_width(visit, shape):
    page, report = visit(shape, width=390)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".sentence")).to_contain_text("Use" if report["summary"] else "No selector")
    assert page.locator("#legend button").count() == len(report["selectors"])
    assert page.locator("#chart .trace").count() >= len(report["selectors"])
    assert page.locator("#confusion table").count() == bool(report["summary"])
    assert page.locator("img, u").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_controls_work(visit):
    page, report = visit("ordinary")
    rows = {(row["selector"], row["k"], row["classifier"]): row for row in report["summary"]}
    page.select_option("[data-control=classifier]", "svm")
    page.select_option("#curves [data-control=metric]", label="Macro recall")
    drawn = page.evaluate(
        "document.getElementById('chart').data.find((trace) => trace.meta?.selector === 'df').y"
    )
    assert drawn == pytest.approx([100 * rows["df", k, "svm"]["macro_recall"] for k in (10, 40)])

    score = page.locator("#score-table tr", has_text="df").locator("button").first
    expect(score).to_contain_text(f"{drawn[0]:.1f}")
    score.click()
    expect(page.locator("[data-control=k]")).to_have_value("10")
    expect(page.locator("#confusion-scope")).to_have_text("df at k = 10 with svm")
    assert sum(int(text or 0) for text in page.locator("#confusion td").all_inner_texts()) == 300
    page.select_option("[data-control=classMetric]", "Recall")
    expect(page.locator("#classes-scope")).to_contain_text("Recall")

    expect(page.locator("#term-cards tbody tr")).to_have_count(10)
    page.fill("#term-search", "ＴＥＲＭ0")
    expect(page.locator("#term-cards tbody th")).to_have_text(["term0"])
    page.fill("#term-search", "term25")
    expect(page.locator("#terms-scope")).to_contain_text("chosen by chi at k = 40")

    page.locator("#legend button").first.click()
    expect(page.locator("#legend [aria-pressed=false]")).to_have_count(1)
    page.locator("#chart .point").first.click(force=True)
    expect(page.locator("[data-control=selector]")).to_have_value("chi")
    page.select_option("[data-control=selector]", "all")
    expect(page.locator("#confusion-scope")).to_have_text("All terms with svm")


def test_labels_and_terms_stay_text(visit, written):
    page, _ = visit("awkward")
    texts = set(written("awkward")[0].classes)
    assert set(page.locator("#confusion tbody th").all_inner_texts()) == texts
    assert texts <= set(page.locator("#term-cards tbody th").all_inner_texts())
