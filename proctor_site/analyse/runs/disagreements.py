"""Which runs answer a case alike."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.groups import grouped
from proctor_site.model.identity import ask_the_same
from proctor_site.model.runs import Case
from proctor_site.model.suites import AnswerGroup, Outcome
from proctor_site.model.wrong_answers import WrongAnswer, trouble, wrong_answers

Result = tuple[RunReport, Case]
WORST_FIRST: tuple[Outcome, ...] = ("failed", "flaky", "not graded", "passed")


def outcome(case: Case) -> Outcome:
    return "not graded" if not case.graded else "flaky" if case.flaky else "passed" if case.passed else "failed"


def disagree(cases: Sequence[Case]) -> bool:
    """Whether two runs that were asked the same differ in outcome, or share none of their wrong answers."""
    graded = [each for each in cases if each.graded]
    for same in (
        [graded] if ask_the_same(graded) else grouped(graded, lambda case: (case.input, case.expected)).values()
    ):
        if len(set(map(outcome, same))) > 1:
            return True
        mistakes = {frozenset(each.key for each in wrong_answers(case)) for case in same if not case.passed}
        if any(one.isdisjoint(other) for one, other in combinations(mistakes, 2)):
            return True
    return False


def answer_groups(results: Sequence[Result]) -> tuple[AnswerGroup, ...]:
    """The worst first, and among those the fewest runs first."""
    alike = grouped(results, lambda result: (outcome(result[1]), _commonest_key(result[1])))
    groups = (_group(state, same) for (state, _), same in alike.items())
    return tuple(sorted(groups, key=lambda group: (WORST_FIRST.index(group.outcome), len(group.runs))))


def _commonest_key(case: Case) -> str | None:
    keys = Counter(each.key for each in wrong_answers(case).elements())
    # A tie goes the same way in every run.
    return max(keys, key=lambda key: (keys[key], key or ""), default=None)


def _group(state: Outcome, results: Sequence[Result]) -> AnswerGroup:
    runs, cases = tuple(run for run, _ in results), [case for _, case in results]
    if state in ("passed", "not graded"):
        return AnswerGroup(outcome=state, runs=runs, answer="", reason=trouble(cases[0]), attempts=Ratio(0, 0))
    key = _commonest_key(cases[0])
    wrong = Counter(each for case in cases for each in wrong_answers(case).elements() if each.key == key)
    answer, reason = _what_they_share(wrong)
    attempts = Ratio(wrong.total(), sum(case.graded for case in cases))
    return AnswerGroup(outcome=state, runs=runs, answer=answer, reason=reason, attempts=attempts)


def _what_they_share(wrong: Counter[WrongAnswer]) -> tuple[str, str]:
    """An answer, or else a reason. One run's free text is not put in the mouth of another."""
    commonest = wrong.most_common(1)[0][0]
    if commonest.answer and (commonest.key is not None or len({each.answer for each in wrong}) == 1):
        return commonest.answer, ""
    reason, times = Counter(each.reason for each in wrong.elements()).most_common(1)[0]
    return "", reason if times * 2 > wrong.total() else ""
