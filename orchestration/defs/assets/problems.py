"""What went wrong in a step that must not stop the publish."""

import dagster as dg

from orchestration.messages.progress import Progress


def reported(problems: list[str], progress: Progress) -> dg.AssetCheckResult:
    """Told on the command line, and as a check that warns."""
    for problem in problems:
        progress.note(problem)
    return dg.AssetCheckResult(
        passed=not problems,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"problems": "\n".join(problems)},
    )
