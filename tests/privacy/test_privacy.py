import json
import pickle

import pytest

from proctor_site import Attempt, Case, GraderResult, Run, Status
from proctor_site.config.schema import Config, RedactPattern, SuiteConfig
from proctor_site.model.inputs import Inputs
from proctor_site.privacy.redactor import Redactor
from proctor_site.privacy.stage import protect
from proctor_site.testing import build_site, make_case, make_run, write_runs
from proctor_site.text import timed_pattern
from support.commands import proctor
from support.series import files_of, on_day

TOKEN = "sk-" + "plantedKEY0123456789"
SECRETS = ["zebedee@planted.example", "+1 415 555 0142", TOKEN, "ACME-73119"]
TRACES = ["zebedee", "planted", "555 0142", "5550142", "73119"]
EVERY_RENDERER = "plugins = ['spy.py']\nrenderers = ['junit', 'csv', 'badges', 'spy']\n"
SPY = """
import pickle
from proctor_site import hookimpl

def render(report, site):
    site.write("everything.pickle", pickle.dumps(report))

def explode(answer):
    raise ValueError(answer.output)

@hookimpl
def proctor_renderers():
    return {"spy": lambda: render}

@hookimpl
def proctor_graders():
    return {"explode": lambda: explode}
"""
REDACT = "[privacy]\nredact = ['email', 'phone', 'token', { pattern = 'ACME-\\d+' }]\n"


def planted_runs(in_names):
    def cases(day):
        for number, secret in enumerate(SECRETS):
            expected = json.dumps({"to": secret})
            outputs = [expected] * 2 if day == 1 else [json.dumps({secret: secret}), "x" * 2985 + " " + secret, None]
            case = make_case(secret if in_names else f"c{number}", outputs, expected, input=f"Write to {secret}")
            case["attempts"][-1]["note"] = f"Refused: {secret}"
            yield case
        yield make_case("case-1", r'{"to": "zebedee\u0040planted.example"}', '{"to": 1}', input=SECRETS[0])
        yield make_case("emphasis", "zebedee**@**planted.example")

    return [on_day(day, list(cases(day)), device=SECRETS[0] if in_names else "Phone") for day in (1, 2)]


def everything_shown(project, config, runs):
    paths = write_runs(project / "proctor-results", *runs)
    (project / "spy.py").write_text(SPY)
    (project / "proctor-site.toml").write_text(EVERY_RENDERER + config)
    built = proctor("build", "--site-url", "https://example.invalid/", "--fail-on", "regression")
    assert built.exit_code == 1, built.output
    files = files_of(project / "site")
    assert {"everything.pickle", "pr-comment.md"} <= files.keys()
    terminal = built.output + proctor("compare", *paths).output
    return b"\n".join([terminal.encode(), *(name.encode() + content for name, content in files.items())]).lower()


GRADING = "[suites.suite]\nnormalizers = ['tidyText']\ngraders = ['jsonFields', 'explode']\n"


def test_the_search_for_secrets_finds_them_when_nothing_is_redacted(project):
    shown = everything_shown(project, GRADING, planted_runs(in_names=True))
    assert all(trace.encode() in shown for trace in TRACES if trace != "5550142")
    assert b"looks like a credential" in shown


@pytest.mark.parametrize("theme", ["default", "plain"])
def test_no_byte_of_a_redacted_site_holds_a_secret(project, theme):
    shown = everything_shown(project, f"theme = '{theme}'\n{GRADING}{REDACT}", planted_runs(in_names=True))
    assert [trace for trace in TRACES if trace.encode() in shown] == []
    assert b"[email 1]" in shown
    assert b"looks like a credential" not in shown


def test_no_byte_of_a_verdicts_only_site_holds_any_text(project):
    shown = everything_shown(project, f"{GRADING}publish = 'verdicts'", planted_runs(in_names=False))
    assert [trace for trace in [*TRACES, "write to", "refused:", "xxxx"] if trace.encode() in shown] == []


@pytest.mark.parametrize("config", [REDACT, "[suites.suite]\npublish = 'verdicts'"])
def test_grading_and_comparing_still_see_the_raw_text(tmp_path, config):
    def run(day, name, fence):
        mail = f"{name}@example.org"
        cases = [
            make_case("drift", [mail] * 2),
            make_case("edit", "yes", input=mail),
            make_case("ann", mail, "ann@example.org"),
        ]
        return on_day(day, [*cases, make_case("format", [f"{fence}\n{{}}\n{fence}"] * 2)])

    runs = run(1, "ann", ""), run(2, "bob", "```")
    private, public = (build_site(tmp_path / name, *runs, config=each) for name, each in [("a", config), ("b", "")])
    assert len(public.json["comparisons"][0]["changes"]) == 4
    assert private.json["comparisons"] == public.json["comparisons"]
    assert private.json["runs"] == public.json["runs"]


def test_a_secret_that_a_normalizer_respelled_is_still_removed(tmp_path):
    config = "[suites.suite]\nnormalizers = ['extractNumber']\ngraders = ['numberMatch']\n" + REDACT
    site = build_site(tmp_path, make_run([make_case("a", "Answer: 0731194455", "1")]), config=config)
    (attempt,) = site.report.runs[0].run.cases[0].attempts
    assert attempt.regrading.normalized == "[phone 1]"
    assert "731194455" not in repr(attempt)


def test_accept_matches_a_case_by_its_raw_id(tmp_path):
    runs = [on_day(day, {SECRETS[0]: [answer] * 2}) for day, answer in [(1, "yes"), (2, "no")]]
    config = f"{REDACT}[gate]\nfail_on = ['regression']\naccept = [{{ case = '{SECRETS[0]}' }}]"
    assert build_site(tmp_path, *runs, config=config).report.gate.passed


def test_an_error_message_is_redacted_too(project):
    write_runs(project / "proctor-results", make_run([make_case(SECRETS[0], "yes")] * 2))
    (project / "proctor-site.toml").write_text(REDACT)
    assert "repeats the id '[email 1]'" in proctor("build").stderr


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("Mail o'neil+x@mail.example.co.uk.", "Mail [email 1]."),
        ("a@b.io, c@b.io, a@b.io", "[email 1], [email 2], [email 1]"),
        ("(415) 555-0142 or 415.555.0143", "[phone 1] or [phone 2]"),
        ("+44 20 7946 0958, 020 7946 0958", "[phone 1], [phone 2]"),
        (f"Bearer abcdefgh12345678ZZ and {TOKEN}", "[token 1] and [token 2]"),
        ("password: hunter2hunter2", "password: [token 1]"),
        ("tel:020 7946 0958, Tel.030 1234567: or Call.4158675309", "tel:[phone 1], Tel.[phone 2]: or Call.[phone 3]"),
        ("415 - 867 - 5309 or +1 415  867 5309", "[phone 1] or [phone 2]"),
        ('password:  p@ssw0rd99 secret_key = "abcd1234abcd"', 'password:  [token 1] secret_key = "[token 2]"'),
        ("postgres://u:s3cretpass@db/x, bearer abcdefgh12345678", "postgres://u:[token 1]@db/x, bearer [token 2]"),
        ("请联系bob@ex.com谢谢你", "请联系[email 1]谢谢你"),
        (r'```{"a": "Hi\nbob@ex.com\nb\u0040ex.com"}```', r'```{"a": "Hi\n[email 1]\n[email 2]"}```'),
        (r"~~bob~~@ex.com, ann\\@ex.com, cy&#64;ex.com", "~~[email 1], [email 2], [email 3]"),
        ("03/04/2026, 05-06-2026, 01.02.2026, 250-1000, 0900-1700, +37.7749295, 02134-1234, 2+3000000", None),
        ("icon@2x.png a2368184536b6bf8 the token: budget", None),
        ("Order 48213 of 2026-10-29T14-01-12.964471Z, $2,340.00", None),
        ("Android 17 (API 37, build CD1A.261005.003), task-list-of-many-many-things", None),
    ],
)
def test_the_built_in_kinds(text, redacted):
    assert Redactor(["email", "phone", "token"]).text(text) == (redacted or text)


def test_one_rule_does_not_cut_anothers_match_short():
    assert Redactor([RedactPattern(pattern=r"\d+"), "email"]).text("ann99@example.org") == "[email 1]"


@pytest.mark.parametrize(
    "piece", ["a", "a.", "1 ", "+1", "a@", "-eyJ", "token=", "\\", "&#", "_", "0", "://a:", "bearer "]
)
def test_long_repetitive_text_stalls_no_pattern(piece):
    assert Redactor(["email", "phone", "token"]).text(piece * 100_000)


def test_a_pattern_that_matches_digits_changes_no_pairing_and_no_selector(tmp_path):
    def numbered(day, **answers):
        return on_day(day, [make_case(f"case-{n}", answers[text], input=text) for n, text in enumerate(answers, 1)])

    config = "[privacy]\nredact = [{ pattern = '[0-9]+' }]\n[gate]\nfail_on = ['regression']\n"
    report = build_site(tmp_path, numbered(1, x="yes"), numbered(2, new="yes", x="no"), config=config).report
    assert not report.gate.passed
    assert build_site(tmp_path, config=f"{config}ignore = [{{ run = '{report.runs[1].id}' }}]").report.gate.passed


def test_a_bad_file_is_not_quoted_when_a_suite_is_withheld(project):
    bad = make_run({"b": "yes"})
    bad["cases"][0]["attempts"][0]["status"] = "the patient's\nplanted note"
    write_runs(project / "proctor-results", make_run({"a": "yes"}), bad)
    (project / "proctor-site.toml").write_text("[suites.suite]\npublish = 'verdicts'")
    output = proctor("build").output + proctor("build", "--skip-invalid").output
    assert output.count("cases[0].attempts[0].status") == 2
    assert "planted" not in output + str(files_of(project / "site"))


def test_a_withheld_graders_name_loses_its_arguments(tmp_path):
    run = make_run({"a": "yes"})
    names = ['contains("planted")', 'not(contains("planted"))', "not(isJson)"]
    run["cases"][0]["attempts"][0]["graders"] = [{"name": name, "status": "Passed"} for name in names]
    (shown,) = build_site(tmp_path, run, config="[suites.suite]\npublish = 'verdicts'").report.runs
    assert [each.name for each in shown.run.cases[0].attempts[0].graders] == [
        "contains(…)",
        "not(contains(…)",
        "not(isJson)",
    ]


def test_withheld_graders_stay_apart_under_the_same_names_in_every_run(tmp_path):
    first, second = 'contains("planted")', 'contains("planted too")'
    runs = [on_day(day, {"a": "yes"}) for day in (1, 2)]
    for run, names in zip(runs, [[first, second], [second, "has-word(planted)", first]], strict=True):
        run["cases"][0]["attempts"][0]["graders"] = [{"name": name, "status": "Passed"} for name in names]
    config = f"[suites.suite]\npublish = 'verdicts'\ngraders = [{{ use = 'isJson', name = '{first}' }}]"
    report = build_site(tmp_path, *runs, config=config).report
    assert [[each.name for each in run.run.cases[0].attempts[0].graders] for run in report.runs] == [
        ["contains(…) #2", "contains(…)"],
        ["contains(…) #2", "has-word(…)", "contains(…)"],
    ]
    assert b"planted" not in pickle.dumps(report)


def test_a_pass_condition_follows_its_withheld_grader():
    results = [GraderResult(name, Status.PASSED) for name in ("contains(a)", "contains(b)")]
    run = Run(suite="suite", prompt_version="v1", cases=(Case.of("a", "", None, [Attempt.graded("", results)]),))
    suite = SuiteConfig(publish="verdicts", pass_when={"score": 0.5, "graders": {"contains(b)": 0.8}})
    inputs, config = protect(Inputs(runs=(run,)), Config(suites={"suite": suite}))
    assert inputs.runs[0].cases[0].attempts[0].graders[1].name == "contains(…) #2"
    assert config.suites["suite"].pass_when == {"score": 0.5, "graders": {"contains(…) #2": 0.8}}


@pytest.mark.parametrize("in_an_error", [False, True])
def test_a_redaction_that_times_out_stops_the_build_and_prints_no_text(project, monkeypatch, in_an_error):
    monkeypatch.setattr(timed_pattern, "_RESERVE", 0.05)
    text = "a" * 80 + "! planted"
    write_runs(project / "proctor-results", make_run([make_case(text, text)] * (1 + in_an_error)))
    (project / "proctor-site.toml").write_text("[privacy]\nredact = ['email', { pattern = '(a|aa)+$|planted-too' }]")
    built = proctor("build", "--debug")
    assert built.exit_code == 2
    assert "`privacy.redact[1]` ran out of time" in built.stderr
    assert "planted" not in built.output
    assert not (project / "site").exists()


def test_a_redaction_may_use_unicode_properties():
    assert Redactor([RedactPattern(pattern=r"Dr \p{Lu}\p{L}+")]).text("See Dr Müller.") == "See [redacted 1]."
