"""What is wrong, as a check's result."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from orchestration.defs.assets.metadata import markdown_text, sample
from orchestration.messages.progress import Progress
from orchestration.scheduling.health import Finding

NAMED_SITES = 3


def reported(problems: list[str], progress: Progress) -> dg.AssetCheckResult:
    """Of a step that must not stop the publish: told at once, and as a check that warns."""
    for problem in problems:
        progress.note(problem)
    return dg.AssetCheckResult(
        passed=not problems,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"problems": "\n".join(problems)},
    )


def check_result(
    findings: Mapping[str, Finding], **more: dg.MetadataValue[Any]
) -> dg.AssetCheckResult:
    """The sites that fail come first, and the first of those are in the description."""
    failing = {site: finding for site, finding in findings.items() if not finding.passed}
    said = [f"{len(findings) - len(failing)} of {len(findings)} sites pass."]
    said += [f"{site}: {failing[site].reason}" for site in list(failing)[:NAMED_SITES]]
    is_sure = any(not finding.is_doubt for finding in failing.values())
    rows = [(site, found.passed, found.reason) for site, found in {**failing, **findings}.items()]
    return dg.AssetCheckResult(
        passed=not failing,
        severity=dg.AssetCheckSeverity.ERROR if is_sure else dg.AssetCheckSeverity.WARN,
        description="\n\n".join(map(markdown_text, said)),
        metadata={"sites": sample(("site", "passed", "reason"), rows), **more},
    )
