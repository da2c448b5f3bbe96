"""Answers that the token limit ended, from the backend to the run file and the terminal."""

import pytest

from proctor_site import Reply, Sampling, Status, build, run_suite
from proctor_site_backends.openai_backend import OpenAIBackend
from run.rigs.scripted_server import Response, answer
from run.rigs.suites import Echo, attempts, suite, written


class Unfinished(str):
    cut_off = True


def marks():
    return [attempt.get("cutOff", False) for attempt in attempts(written()[0])]


def test_a_cut_off_answer_is_graded_and_marked_up_to_the_report(ask, server):
    server.script = [answer("yes", "length")]
    assert ask().exit_code == 0
    assert marks() == [True, False]
    (report,) = build(output=None).runs
    assert [case.attempts[0].cut_off for case in report.run.cases] == [True, False]


@pytest.mark.parametrize(("cut", "counted", "advised"), [(0, False, False), (1, True, False), (2, True, True)])
def test_the_advice_comes_when_one_answer_in_ten_is_cut_off(ask, server, cut, counted, advised):
    server.script = [answer("yes", "length")] * cut
    said = ask("--repeat", 10).stdout
    assert (f"{cut} of 20 answers" in said, "Raise max_output_tokens" in said) == (counted, advised)


@pytest.mark.parametrize("draft", ["<think>It may be yes", "[THINK]yes", "It may be yes</think>\n", " "])
def test_cut_off_reasoning_passes_no_grader(project, draft):
    backend = Echo(Unfinished(draft), Unfinished("<think>Hm.</think>yes, and"))
    (run,) = run_suite(suite(graders=[{"use": "contains", "text": "yes"}]), backend).values()
    drafted, answered = (case.attempts[0] for case in run.cases)
    assert (drafted.answered, drafted.status) == (False, Status.NOT_GRADED)
    assert "max_output_tokens" in drafted.note
    assert (answered.cut_off, answered.status) == (True, Status.PASSED)


@pytest.mark.parametrize(
    "reply",
    [
        Response(body={"choices": [{"finish_reason": "length", "message": {}}]}),
        answer("", "length", reasoning="It may be yes"),
        answer("\n\n", "length"),
        answer([{"type": "thinking", "thinking": [{"text": "yes"}]}], "length"),
        answer([{"type": "reasoning", "text": "yes"}], "length"),
    ],
)
def test_a_reply_that_is_cut_off_before_its_answer_is_a_failed_request(ask, server, reply):
    server.script = [reply]
    ask()
    first, second = attempts(written()[0])
    assert (first["status"], first["output"], second["status"]) == ("NotGraded", None, "Passed")
    assert "max_output_tokens" in first["note"]


def test_the_mark_outlasts_an_interruption(project):
    with pytest.raises(KeyboardInterrupt):
        run_suite(suite(), Echo(Unfinished("yes"), KeyboardInterrupt()))
    run_suite(suite(), Echo())
    assert marks() == [True, False]


@pytest.mark.parametrize("ending", ["length", "MAX_TOKENS"])
def test_a_caller_of_generate_still_gets_text(server, ending):
    server.script = [answer("It is", ending)]
    text = OpenAIBackend(server.url, "tiny").generate("Well?", Sampling(), 60)
    assert (isinstance(text, str), text, text.cut_off) == (True, "It is", True)


def test_a_backend_may_return_a_reply(project):
    run_suite(suite(), Echo(Reply("yes", cut_off=True), Reply("no")))
    assert marks() == [True, False]
    assert [attempt["output"] for attempt in attempts(written()[0])] == ["yes", "no"]


def test_a_subclass_that_overrides_generate_is_still_called(project, server):
    class Shouting(OpenAIBackend):
        def generate(self, prompt, sampling, timeout):
            return super().generate(prompt, sampling, timeout).upper()

    run_suite(suite(), Shouting(server.url))
    assert [attempt["output"] for attempt in attempts(written()[0])] == ["YES", "NO"]
