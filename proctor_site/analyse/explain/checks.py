"""What plugins' checks found, as part of the finished report."""

from collections.abc import Sequence

from msgspec.structs import replace

from proctor_site import wording
from proctor_site.analyse.explain.phrases import quoted, say, suite_link
from proctor_site.model.groups import grouped, in_turns
from proctor_site.model.inputs import CheckResult
from proctor_site.model.report import Reason, Report
from proctor_site.model.sentences import Finding


def with_checks(report: Report, results: Sequence[CheckResult]) -> Report:
    """Their findings come first, where a list is not folded."""
    gate = report.gate
    found = [
        _of_check(finding, result.name, gated=result.name in gate.fail_on)
        for result in sorted(results, key=lambda result: result.name not in gate.fail_on)
        for finding in result.findings
    ]
    failing = [finding for finding in found if finding.kind in gate.fail_on]
    faults = [result.fault for result in results if result.fault]
    reasons = (
        *(Reason(say(f"The {fault.culprit} broke: ", quoted(fault.message, 400))) for fault in faults),
        *(_reason(finding, report) for finding in _in_turns(failing)),
    )
    sentences = [
        _naming([result.name for result in results if result.fault], "broke"),
        _naming([*dict.fromkeys(finding.kind for finding in failing)], "failed"),
        *gate.sentences,
    ]
    return replace(
        report,
        gate=replace(
            gate,
            passed=gate.passed and not reasons,
            sentences=tuple(filter(None, sentences)),
            reasons=(*reasons, *gate.reasons),
        ),
        findings=(*_in_turns(found), *report.findings),
        suites=tuple(
            replace(suite, findings=(*_in_turns([each for each in found if each.suite == suite.name]), *suite.findings))
            for suite in report.suites
        ),
        faults=(*report.faults, *faults),
    )


def _of_check(finding: Finding, name: str, gated: bool) -> Finding:
    return replace(finding, kind=name, tone="bad" if gated else "warning", brief=finding.sentence, by_check=True)


def _in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """So that a check with many findings does not bury another's."""
    return in_turns(grouped(findings, lambda finding: finding.kind).values())


def _reason(finding: Finding, report: Report) -> Reason:
    # A check may be about a suite that is missing, which has no page.
    present = any(suite.name == finding.suite for suite in report.suites)
    suite = suite_link(finding.suite) if present else quoted(finding.suite)
    return Reason(say("The check ", quoted(finding.kind), " fails ", suite, ": ", finding.sentence))


def _naming(names: Sequence[str], verb: str) -> str:
    return f"The {'check' if len(names) == 1 else 'checks'} {wording.listed(names)} {verb}." if names else ""
