"""Testing every selector against one that the user named, such as their own."""

from fsalgos.evaluation.influence import Influence
from fsalgos.evaluation.significance import ALPHA, holm, paired_test
from fsalgos.evaluation.summary import Row, key_of


def compare_with_reference(summary: list[Row], influence: Influence, reference: str | None) -> dict[str, str]:
    """Gives rows `reference_gap`, `reference_p_value` and `against_reference`, and returns each selector's
    record in words. Holm's correction runs over the selectors at one budget and classifier."""
    if not reference:
        return {}
    own = {(row["k"], row["classifier"]): row for row in summary if row["selector"] == reference}
    families: dict[tuple, list[Row]] = {}
    for row in summary:
        row["against_reference"] = None
        if row["selector"] != reference:
            families.setdefault((row["k"], row["classifier"]), []).append(row)
    verdicts: dict[str, list[str]] = {}
    for (k, classifier), rows in families.items():
        if rival := own.get((k, classifier)) or own.get((None, classifier)):  # all terms meet every budget
            raw = [paired_test(influence.rows[key_of(rival)], influence.rows[key_of(row)]) for row in rows]
            for row, p_value in zip(rows, holm(raw), strict=True):
                gap = row["macro_f1"] - rival["macro_f1"]
                verdict = "level" if p_value >= ALPHA else "better" if gap > 0 else "worse"
                row.update(reference_gap=gap, reference_p_value=p_value, against_reference=verdict)
                verdicts.setdefault(row["selector"], []).append(verdict)
    return {
        selector: f"Significantly worse than {reference} in {found.count('worse')} of {len(found)} "
        f"combinations of budget and classifier, and better in {found.count('better')}."
        for selector, found in verdicts.items()
    }
