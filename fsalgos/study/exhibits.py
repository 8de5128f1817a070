"""The standings in words and tables, for the page, the terminal and LaTeX alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fsalgos.evaluation.significance import ALPHA
from fsalgos.report.score_grid import Row, points
from fsalgos.report.tabular import Table, largest
from fsalgos.study.friedman import ENOUGH_CORPORA


@dataclass(frozen=True)
class Exhibits:
    standings: dict[str, Any]
    corpora: list[Row]  # each one's name, documents, classes, smallest_class, largest_class, length, folds
    names: Mapping[str, str]

    def name(self, spec: str) -> str:
        return self.names.get(spec, spec)

    def conclusions(self) -> list[str]:
        ranks, test, n = self.standings["ranks"], self.standings["friedman"], len(self.corpora)
        corpora = "1 corpus" if n == 1 else f"{n} corpora"
        unranked = [
            f"{self.name(spec)} is not ranked, since it has no results on some corpora."
            for spec in self.standings["unranked"]
        ]
        if len(ranks) < 2:
            return [
                "Fewer than two selectors have results on every corpus, so there is no contest.",
                *unranked,
            ]
        leaders = [self.name(row["selector"]) for row in ranks if row["mean_rank"] == ranks[0]["mean_rank"]]
        lines = [
            f"Best mean rank of {len(ranks)} selectors on {corpora}: {' and '.join(leaders)} "
            f"({ranks[0]['mean_rank']:.2f})."
        ]
        friedman = f"Friedman's test (chi-square {test['statistic']:.1f}, p {_p_relation(test['p_value'])})"
        if not test["enough_corpora"]:
            lines.append(
                f"That is too few corpora to tell the selectors apart: it takes at least {ENOUGH_CORPORA}, "
                "and more budgets or folds do not help. The ranks describe these corpora only."
            )
        elif not test["significant"]:
            lines.append(f"{friedman} finds no difference between the selectors.")
        else:
            lines += [f"{friedman} finds that the selectors differ.", self._post_hoc()]
        return lines + unranked

    def tables(self) -> dict[str, list[Table]]:
        """By the stem of their LaTeX file."""
        classifiers = list(dict.fromkeys(row["classifier"] for row in self.standings["scores"]))
        return {
            "ranks": [self.ranks()],
            "ranks-by-budget": [self._ranks_by_budget(name) for name in classifiers],
            "macro-f1": [self._scores("macro_f1", name) for name in classifiers],
            "micro-f1": [self._scores("micro_f1", name) for name in classifiers],
            "terms-needed": [self._terms_needed(name) for name in classifiers],
            "corpora": [self._corpora()],
        }

    def ranks(self) -> Table:
        ranks = self.standings["ranks"]
        rival = self.name(ranks[0]["against"]) if ranks else "the leader"
        caption = (
            "Mean rank over the corpora, by macro-F1 (%) averaged over budgets and classifiers. "
            f"W/T/L: the corpora on which the row is above, level with and below {rival}. "
        )
        is_tested = self.standings["friedman"]["enough_corpora"]
        caption += f"p: {self._test}; bold if significant." if is_tested else "Too few corpora for a test."
        head = ["Selector", "Mean rank", "Macro-F1", "W/T/L", *["p"] * is_tested]
        rows = []
        for row in ranks:
            record = p_value = ""  # the rival's own row has neither
            if row["p_value"] is not None:
                record = f"{row['wins']}/{row['ties']}/{row['losses']}"
                p_value = _p_relation(row["p_value"]).removeprefix("= ")
            standing = [self.name(row["selector"]), f"{row['mean_rank']:.2f}", points(row["mean_macro_f1"])]
            rows.append([*standing, record, *[p_value] * is_tested])
        return Table(caption, head, rows, {(r, 4) for r, row in enumerate(ranks) if row["significant"]})

    @property
    def _test(self) -> str:
        return (
            "the rank test against a control, with Holm's correction"
            if self.standings["reference"]
            else "Nemenyi's test"
        )

    def _post_hoc(self) -> str:
        ranks = self.standings["ranks"]
        rival = next(row for row in ranks if row["selector"] == row["against"])
        apart = [row for row in ranks if row["significant"]]
        above = [self.name(row["selector"]) for row in apart if row["mean_rank"] < rival["mean_rank"]]
        return (
            f"By {self._test} (p < {ALPHA}), {self.name(rival['selector'])} is significantly better than "
            f"{len(apart) - len(above)} of the other {len(ranks) - 1}"
            + (f", and worse than {', '.join(above)}." if above else ".")
        )

    def _corpora(self) -> Table:
        head = ["Corpus", "Documents", "Classes", "Class sizes", "Length", "Folds"]
        rows = [
            [
                row["name"],
                f"{row['documents']:,}",
                f"{row['classes']:,}",
                " to ".join(f"{size:,}" for size in sorted({row["smallest_class"], row["largest_class"]})),
                f"{row['length']:,}",
                str(row["folds"]) if row["folds"] > 1 else "one split",
            ]
            for row in self.corpora
        ]
        return Table("The corpora. Length is the mean number of characters in a document.", head, rows)

    def _scores(self, metric: str, classifier: str) -> Table:
        values = self._across("scores", classifier, "corpus", metric)
        contest = [list(values[row["selector"]].values()) for row in self.standings["ranks"]]
        caption = f"{metric[:5].title()}-F1 (%) with {self.name(classifier)}, averaged over budgets. "
        return self._table(
            caption + "Bold: the best selection.", values, points, largest(contest, in_each="column")
        )

    def _ranks_by_budget(self, classifier: str) -> Table:
        values = self._across("ranks_by_budget", classifier, "k", "mean_rank")
        caption = f"Mean rank over the corpora at each budget, with {self.name(classifier)}."
        return self._table(caption, values, "{:.1f}".format, set())

    def _terms_needed(self, classifier: str) -> Table:
        tolerance = self.standings["tolerance"]
        caption = (
            f"The smallest budget whose macro-F1 with {self.name(classifier)} is within {tolerance:g} "
            f"point{'s' * (tolerance != 1)} of all terms. A dash: none of those tried."
        )
        return self._table(
            caption, self._across("terms_needed", classifier, "corpus", "k"), "{:,}".format, set()
        )

    def _across(self, part: str, classifier: str, column: str, value: str) -> dict[str, dict[Any, Any]]:
        """Selectors x columns, the ranked selectors first and in their order."""
        rows = [row for row in self.standings[part] if row["classifier"] == classifier]
        blank = dict.fromkeys(row[column] for row in rows)
        table = {row["selector"]: dict(blank) for row in (*self.standings["ranks"], *rows)}
        for row in rows:
            table[row["selector"]][row[column]] = row[value]
        return table

    def _table(
        self,
        caption: str,
        values: dict[str, dict[Any, Any]],
        show: Callable[[Any], str],
        bold: set[tuple[int, int]],
    ) -> Table:
        columns = next(iter(values.values()), {})
        rows = [
            [self.name(spec), *("-" if value is None else show(value) for value in row.values())]
            for spec, row in values.items()
        ]
        return Table(
            caption, ["Selector", *(f"k = {c:,}" if isinstance(c, int) else c for c in columns)], rows, bold
        )


def _p_relation(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else f"= {p_value:.3f}"
