"""What a study reads of each comparison, and the files that it writes."""

SUMMARY_COLUMNS = ("selector", "terms", "k", "classifier", "n_terms", "macro_f1", "micro_f1")
STANDINGS = "standings.json"
_SHEETS = ("ranks", "pairs", "ranks-by-budget", "scores", "terms-needed", "corpora", "summary")
_TABLES = ("ranks", "ranks-by-budget", "macro-f1", "micro-f1", "terms-needed", "corpora")
STUDY_FILES = (
    *(f"{stem}.csv" for stem in _SHEETS),
    *(f"{stem}.tex" for stem in _TABLES),
    *(f"{stem}.{kind}" for stem in ("critical-difference", "sensitivity") for kind in ("pdf", "svg")),
    *("references.bib", "report.html", STANDINGS),
)
