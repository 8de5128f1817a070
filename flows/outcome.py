"""What a flow gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Outcome:
    out: Path | None  # the result folder, model folder or terms file
    content: Any = None  # what the command prints: a report, a table of terms, a paper's claims
    stages: dict[str, dict[str, int]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


class IncompleteRun(Exception):
    """Part of a run failed. `outcome` holds what did not."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome

    def __str__(self) -> str:
        return "\n".join(self.outcome.problems)
