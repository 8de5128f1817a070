"""What a flow gives back."""

from pathlib import Path
from typing import Any


class Outcome:
    """Not a dataclass, which Prefect would search for futures value by value."""

    def __init__(
        self,
        out: Path | None,
        content: Any = None,
        stages: dict[str, dict[str, int]] | None = None,
        problems: list[str] | None = None,
    ) -> None:
        self.out = out  # the result folder, model folder or terms file
        self.content = content  # what the command prints: a report, a table of terms, a paper's claims
        self.stages, self.problems = stages or {}, problems or []


class IncompleteRun(Exception):
    """Part of a run failed. `outcome` holds what did not."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome

    def __str__(self) -> str:
        return "\n".join(self.outcome.problems)
