"""Which one to ship."""

from collections.abc import Iterator, Sequence

from proctor_site import wording
from proctor_site.analyse.compare.leaders import (
    Channels,
    Contender,
    Contest,
    answered_cases,
    channels,
    contests,
    unanswered,
)
from proctor_site.analyse.explain.phrases import Part, listed, out_of, run_link, say
from proctor_site.analyse.runs.watched import LATENCY, matters
from proctor_site.model.sentences import Sentence
from proctor_site.model.statements import Section, Statement
from proctor_site.model.suites import SuiteReport

_EVENLY = ", on equal repeats"


def advice(suite: SuiteReport) -> Iterator[Statement]:
    unfit = unanswered(suite)
    prompts, variants = contests(suite, {run.id for run in unfit})
    if suite.runs[1:] and unfit:
        names = listed([say(run_link(run), f" ({out_of(answered_cases(run))})") for run in unfit], 3)
        rest = ", so no prompt is named as the best" if suite.prompts[1:] and not prompts else ""
        sentence = say("Too few cases were answered to rank ", names, f"{rest}.")
        yield _advice("not ranked", "warning", suite.name, sentence, sentence)
    if prompts:
        ranked = {each.runs[0].run.prompt_version for each in prompts.ranked}
        others = wording.listed([wording.shortened(each, 40) for each in suite.prompts if each not in ranked], 3)
        rest = f" Not ranked, for want of runs on the same variants: {others}." if others else ""
        brief = _in_brief(prompts, [*map(_prompt, reversed(_leaders(prompts)))], "Prompt")
        yield _advice("best prompt", "neutral", suite.name, say(_best_prompt(prompts, suite), rest), brief)
    if variants:
        sentence, leaders = _best_variant(variants, len(suite.prompts) > 1), _leaders(variants)
        with_prompt = f" with {_prompt(leaders[0])}" if suite.prompts[1:] else ""
        # The table shows a tie well enough.
        alone = None if leaders[1:] else _in_brief(variants, [leaders[0].runs[0].label + with_prompt])
        yield _advice("best variant", "neutral", suite.name, sentence, alone)
    if pairs := list(channels(suite)):
        sentence = say(listed([*map(_preview, pairs)], 4, "; "), ".")
        unlike = [_preview(pair) for pair in pairs if pair.apart or _pace(pair)]
        yield _advice(
            "stable and preview", "neutral", suite.name, sentence, say(listed(unlike, 4, "; "), ".") if unlike else None
        )


def _advice(kind: str, tone: str, suite: str, sentence: Sentence, brief: Sentence | None) -> Statement:
    section: Section = "advice" if brief else "more advice"
    return Statement(section=section, title=brief or sentence, in_full=sentence, kind=kind, tone=tone, suite=suite)


def _in_brief(contest: Contest, leaders: Sequence[str], noun: str = "") -> Sentence:
    best, second, *_ = contest.ranked
    if leaders[1:]:
        return say(f"{noun}s {wording.listed(leaders, 4)} tie at {out_of(best.passed)}{_EVENLY * contest.uneven}.")
    doubt = "is more than chance" if contest.cases_needed is None else "may be chance"
    counts = f"{out_of(best.passed)} against {second.passed.numerator:,}{_EVENLY * contest.uneven}"
    return say(f"{noun} {leaders[0]} does best ({counts}), which {doubt}.".strip())


def _leaders(contest: Contest) -> Sequence[Contender]:
    return [each for each in contest.ranked if each.passed == contest.ranked[0].passed]


def _prompt(contender: Contender) -> str:
    return wording.shortened(contender.runs[0].run.prompt_version, 40)


def _best_prompt(contest: Contest, suite: SuiteReport) -> Sentence:
    (best, second, *_), leaders = contest.ranked, _leaders(contest)
    across = f" across {len(best.runs)} variants" if best.runs[1:] else ""
    if len(best.runs) < len({(run.variant.id, run.run.environment.device) for run in suite.runs}):
        across = f"{across or ' on ' + best.runs[0].variant.label} (the others lack a prompt)"
    if leaders[1:]:
        names = wording.listed([_prompt(each) for each in reversed(leaders)], 4)
        opening = f"Prompts {names} tie{across}, with {out_of(best.passed)} passing."
    else:
        counts = f"{out_of(best.passed)} pass, against {second.passed.numerator:,} with {_prompt(second)}"
        opening = f"Prompt {_prompt(best)} does best{across}: {counts}."
    judged = [(result, run) for result, run in zip(best.results, best.runs, strict=True) if result.denominator]
    result, worst = min(judged, key=lambda pair: pair[0].value or 0)
    if len({each.value for each, _ in judged}) > 1:
        weakest = say(f" {_prompt(best)} is weakest on ", run_link(worst, with_prompt=False), f" ({out_of(result)}).")
    else:
        weakest = say(f" {_prompt(best)} does the same on each." if best.runs[1:] else "")
    return say(opening, _certainty(contest), weakest)


def _best_variant(contest: Contest, several_prompts: bool) -> Sentence:
    (best, second, *_), leaders = contest.ranked, _leaders(contest)
    names = listed([run_link(each.runs[0], with_prompt=False) for each in leaders], 3)
    with_prompt = f" with prompt {_prompt(best)}" if several_prompts else ""
    if leaders[1:]:
        who = say("All variants") if len(leaders) == len(contest.ranked) > 2 else names
        return say(who, f" tie{with_prompt} at {out_of(best.passed)}.", _certainty(contest))
    counts = f"{out_of(best.passed)} pass, against {second.passed.numerator:,} on "
    runner_up = run_link(second.runs[0], with_prompt=False)
    return say(names, f" does best{with_prompt}: {counts}", runner_up, ".", _certainty(contest))


def _certainty(contest: Contest) -> str:
    counted = " The runs have different repeats, so these counts are what the fewest would give on average."
    return counted * contest.uneven + _chance(contest)


def _chance(contest: Contest) -> str:
    if contest.cases_needed is None:
        return " That lead is more than chance."
    rough = f"{int(float(f'{contest.cases_needed:.2g}')):,}" if contest.cases_needed > contest.cases * 1.1 else None
    more = f"about {rough} cases" if rough else "a few more cases"
    if len(_leaders(contest)) > 1:
        return f" A gap of 5 points would take {more} to show."
    return f" That may be chance: it would take {more} to tell."


def _preview(pair: Channels) -> Part:
    old, new = pair.stable.passed, pair.preview.passed
    doubt = "" if pair.apart else ", which may be chance"
    cases = "passes as many" if old == new else f"passes {out_of(new)} against {old.numerator:,}{doubt}"
    speed = f" is {_pace(pair) or 'as fast as'} stable, and" if _medians(pair) else ", beside stable,"
    return say(run_link(pair.preview.runs[0], with_prompt=False), f"{speed} {cases}")


def _medians(pair: Channels) -> list[float]:
    times = [each.p50 for each in pair.latency or ()]
    return times if all(times) else []


def _pace(pair: Channels) -> str:
    """Empty unless there is a difference that a user would notice."""
    times = _medians(pair)
    if not times or not matters(LATENCY, *times):
        return ""
    return f"{max(times) / min(times):.1f} times {'slower' if times[1] > times[0] else 'faster'} than"
