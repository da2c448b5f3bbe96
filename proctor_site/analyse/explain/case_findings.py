"""A sentence about a case that fails somewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence

from proctor_site import wording
from proctor_site.analyse.explain.phrases import Part, both_or_all, case_link, listed, quoted, run_link, say
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Status
from proctor_site.model.groups import grouped
from proctor_site.model.runs import Case
from proctor_site.model.sentences import Finding, Sentence
from proctor_site.model.suites import CaseReport, SuiteReport

Result = tuple[RunReport, Case]
# By run id, the cases that its series' history shows to vary by chance.
Flaky = Mapping[str, frozenset[str]]
_SHORT_ANSWER = 40


def finding_kind(case: CaseReport, flaky: Flaky) -> str | None:
    if "failing" not in case.flags:
        return None
    graded = [result for _, result in case.results if result.graded]
    if all(result.passed or case.key in flaky.get(run.id, ()) for run, result in case.results if result.graded):
        return "flaky"
    if "different" in case.flags:
        return "disagreement"
    everywhere = sum(result.status is Status.FAILED for result in graded) == len(case.results) > 1
    return "fails everywhere" if everywhere else "fails"


def case_finding(suite: SuiteReport, case: CaseReport, kind: str) -> Finding:
    describe = _everywhere if kind == "fails everywhere" else _here_and_there
    sentence = say(case_link(case.results[0][0], case.key), " ", describe(suite, case.results))
    if len({(result.input, result.expected) for _, result in case.results}) > 1:
        sentence = say(sentence, " The runs did not all have the same input and expected value for it.")
    return Finding(kind, "warning" if kind == "flaky" else "bad", suite.name, sentence)


def _everywhere(suite: SuiteReport, results: Sequence[Result]) -> Sentence:
    variants = len({run.variant.id for run, _ in results})
    where = f"in {both_or_all(len(results))} runs" if variants == 1 else f"on {both_or_all(variants)} variants"
    if variants < len({row.variant.id for row in suite.rows}):
        where += " that ran it"
    sometimes = [(run, case) for run, case in results if case.passed]
    verb = "gets" if len(sometimes) == 1 else "get"
    ending = (
        say(
            " Only ",
            listed([_name(suite, run) for run, _ in sometimes], 3),
            f" ever {verb} it right",
            _counts(sometimes),
            ".",
        )
        if sometimes
        else " No attempt gets it right."
    )
    return say(f"fails {where}", _despite(results), _how(results), ".", ending)


def _here_and_there(suite: SuiteReport, results: Sequence[Result]) -> Sentence:
    failing = [(run, case) for run, case in results if case.graded and not case.passed]
    flaky = [(run, case) for run, case in results if case.flaky]
    passing = [run for run, case in results if case.status is Status.PASSED]
    ungraded = len(results) - len(failing) - len(flaky) - len(passing)
    clauses: list[Part] = []
    if failing:
        tries = {case.graded for _, case in failing}
        times = "every attempt " if len(tries) > 1 else "" if tries == {1} else f"{min(tries)} of {min(tries)} "
        alone = " alone" if len(failing) == 1 and len(passing) > 1 and not flaky and not ungraded else ""
        clauses.append(say(f"fails {times}on ", _names(suite, [run for run, _ in failing]), alone, _how(failing)))
    if flaky:
        how = say() if failing else _how(flaky)
        where = say("on ", _names(suite, [run for run, _ in flaky]), how if how.spans else _counts(flaky, " pass"))
        many = failing and len(flaky) > 2
        clauses.append(say("is flaky ", f"in {len(flaky)} runs" if many else where))
    if ungraded:
        clauses.append(f"is not graded in {wording.count(ungraded, 'run')}")
    if passing:
        clauses.append(
            say("passes on ", run_link(passing[0], len(suite.prompts) > 1))
            if len(passing) == 1
            else f"passes in the other {len(passing)} runs"
        )
    return say(listed(clauses, last=", and "), ".")


def _name(suite: SuiteReport, run: RunReport) -> Part:
    return run_link(run, with_prompt=len(suite.prompts) > 1)


def _names(suite: SuiteReport, runs: Sequence[RunReport]) -> Sentence:
    """A variant that does the same with every prompt is named once."""
    names: list[Part] = []
    for same in grouped(runs, lambda run: run.label).values():
        with_every_prompt = len(same) == len(suite.prompts)
        names += [run_link(same[0], with_prompt=False)] if with_every_prompt else [_name(suite, run) for run in same]
    return listed(names, 3)


def _counts(results: Sequence[Result], verb: str = "") -> str:
    counts = dict.fromkeys(f"{case.passed} of {case.graded}" for _, case in results)
    return f" ({next(iter(counts))}{verb})" if len(counts) == 1 else ""


def _despite(results: Sequence[Result]) -> Sentence:
    """The graders that pass every failing answer."""
    failed = [each for _, case in results for each in case.attempts if each.status is Status.FAILED]
    passes = Counter(result.name for each in failed for result in each.graders if result.status is Status.PASSED)
    names = [quoted(name) for name, number in passes.items() if number == len(failed)]
    return say(" though ", listed(names), " passes" if len(names) == 1 else " pass") if names else say()


def _how(results: Sequence[Result]) -> Sentence:
    """The commonest wrong answer if it is short, or else the commonest reason."""
    failed = [each for _, case in results for each in case.attempts if each.status is Status.FAILED]
    # An answer that is right, and failed for being slow or badly formed, explains nothing.
    right = {(case.expected or "").strip().casefold() for _, case in results if case.expected}
    texts = (each.output.strip() for each in failed if each.output is not None)
    answers = Counter(text for text in texts if right and text.casefold() not in right)
    reasons = Counter(r.rationale for each in failed for r in each.graders if r.status is Status.FAILED and r.rationale)
    for answer, times in answers.most_common(1):
        if len(answer) <= _SHORT_ANSWER and times * 2 > len(failed):
            sometimes = any(case.passed for _, case in results)
            often = "sometimes " if sometimes else "" if times == len(failed) else "mostly "
            return say(f" (it {often}answers ", quoted(answer), ")")
    for reason, times in reasons.most_common(1):
        if times * 2 > len(failed):
            return say(" (" if times == len(failed) else " (mostly ", quoted(reason, 90), ")")
    return say()
