"""How configured graders and normalizers combine with each other and with the device's."""

import pytest

from proctor_site import Ratio
from proctor_site.testing import make_case, make_run
from support.plugin_files import attempts, built, registering, verdicts

# Its verdict is whatever the answer names, so that one run holds all three.
OBEDIENT = registering(
    "graders",
    "obey",
    "lambda: lambda answer: GRADES.get(answer.output, Grade.not_graded())",
    "GRADES = {'yes': Grade.passed(score=0.75, ratios={'r': (1, 2)}), 'no': Grade.failed(ratios={'r': (0, 6)})}",
)
ALWAYS_FAILS = registering("graders", "strict", "lambda: lambda answer: Grade.failed('too short')")
PICKY = registering(
    "normalizers", "picky", "lambda: lambda answer: Rejected('a refusal') if answer.output == 'no' else 'yes'"
)
THREE = make_run({"a": "yes", "b": "no", "c": "maybe"})


def test_negating_inverts_a_verdict_and_its_score_but_not_the_lack_of_one(tmp_path):
    site = built(tmp_path, OBEDIENT, 'graders = [{ use = "obey", negate = true }]\ndevice_graders = false', THREE)
    assert [(verdicts(each), each.score) for each in attempts(site).values()] == [
        ({"not(obey)": "failed"}, 0.25),
        ({"not(obey)": "passed"}, 1),
        ({"not(obey)": "not graded"}, None),
    ]


def test_ratios_are_summed_and_can_be_gated(tmp_path):
    report = built(tmp_path, OBEDIENT, 'graders = ["obey"]\npass_when = { r = 0.125 }', THREE).report
    assert (report.runs[0].figures.ratios, report.gate.passed) == ({"r": Ratio(1, 8)}, True)


def test_a_grader_joins_the_devices_and_a_new_failure_fails_the_run(tmp_path):
    site = built(tmp_path, ALWAYS_FAILS, 'graders = ["strict"]')
    attempt = attempts(site)["a"]
    assert (verdicts(attempt), attempt.score) == ({"exactMatch": "passed", "strict": "failed"}, 0.5)
    assert site.report.runs[0].regraded == {"a": "passed"}
    assert "pass_when" in str(site.report.gate.reasons[0])


def test_pass_when_replaces_the_files_verdict(tmp_path):
    run = make_run({"a": "yes"}, suite_passed=False)
    assert built(tmp_path, ALWAYS_FAILS, 'graders = ["strict"]\npass_when = { score = 0.5 }', run).report.gate.passed


def test_a_grader_replaces_the_devices_of_the_same_name(tmp_path):
    site = built(tmp_path, "", 'graders = [{ use = "exactMatch", ignore_case = true }]', make_run({"a": "YES"}))
    attempt = attempts(site)["a"]
    assert [(each.name, each.status, each.here) for each in attempt.graders] == [("exactMatch", "passed", True)]
    assert attempt.regrading.device_status == "failed"
    assert not site.report.gate.passed, "the file's own verdict stands without pass_when"


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ('graders = [{ use = "strict", name = "exactMatch" }]', "exactMatch"),
        ('graders = ["strict"]\ndevice_graders = false', "strict"),
    ],
)
def test_a_name_or_a_switch_drops_the_devices_verdict(tmp_path, config, name):
    assert verdicts(attempts(built(tmp_path, ALWAYS_FAILS, config))["a"]) == {name: "failed"}


@pytest.mark.parametrize("negate", ["true", "false"])
def test_a_rejection_fails_in_place_of_the_graders_negated_or_not(tmp_path, negate):
    config = f'normalizers = ["picky"]\ngraders = [{{ use = "isJson", negate = {negate} }}]\ndevice_graders = false'
    (result,) = attempts(built(tmp_path, PICKY, config, THREE))["b"].graders
    assert (result.name, result.status, result.rationale) == ("picky", "failed", "a refusal")


def test_normalizers_alone_change_no_verdict_and_a_warning_says_so(tmp_path):
    site = built(tmp_path, PICKY, 'normalizers = ["picky"]', THREE)
    assert [each.status for each in attempts(site).values()] == ["passed", "failed", "failed"]
    assert "normalizers but no graders" in " ".join(site.report.warnings)


def test_a_failed_request_reaches_neither(tmp_path):
    explode = "lambda: lambda answer: 1 / 0"
    plugin = registering("graders", "g", explode) + registering("normalizers", "n", explode)
    site = built(tmp_path, plugin, 'normalizers = ["n"]\ngraders = ["g"]', make_run({"a": None}))
    assert (site.report.faults, attempts(site)["a"].status) == ((), "not graded")


def test_normalizers_run_in_order_and_a_grader_sees_the_whole_answer(tmp_path):
    plugin = registering("graders", "echo", "lambda: lambda answer: Grade.passed(repr(answer))") + registering(
        "normalizers", "add", "add", "def add(text: str):\n    return lambda answer: answer.output + text"
    )
    config = 'normalizers = [{ use = "add", text = "1" }, { use = "add", text = "2" }]\ngraders = ["echo"]'
    site = built(tmp_path, plugin, config, make_run([make_case("a", "x", "y", input="q", latency_ms=7)]))
    assert attempts(site)["a"].graders[-1].rationale.replace("7.0", "7") == (
        "Answer(input='q', expected='y', output='x12', raw_output='x', latency_ms=7, case_id='a', suite='suite', "
        "prompt_version='v1', variant='test-model', metadata=immutabledict({}), prompt_text=None, cut_off=False)"
    )


def test_a_factory_gets_its_context_and_paths_beside_the_config(tmp_path):
    code = """
    def reading(context, file: Path):
        return lambda answer: Grade.passed(f"{context.suite} {context.expected_values} {file.read_text()}")
    """
    (tmp_path / "words.txt").write_text("hello")
    run = make_run([make_case("a", "x", "z"), make_case("b", "x", "y"), make_case("c", "x", "z")])
    plugin = registering("graders", "g", "reading", code)
    site = built(tmp_path, plugin, 'graders = [{ use = "g", file = "words.txt" }]', run)
    assert attempts(site)["a"].graders[-1].rationale == "suite ('y', 'z') hello"


def test_grading_changes_neither_a_run_file_nor_its_address(tmp_path):
    plain = built(tmp_path / "plain", "", "")
    regraded = built(tmp_path / "regraded", ALWAYS_FAILS, 'graders = ["strict"]')
    assert plain.report.runs[0].page == regraded.report.runs[0].page
    assert len({path.read_bytes() for path in tmp_path.glob("*/proctor-results/*")}) == 1
