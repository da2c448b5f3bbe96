"""Secrets and prompts in the places where other tools keep them."""

import json
import pickle

import pytest

from plugins.othertools.tool_files import inspect_log, inspect_sample, promptfoo_output, promptfoo_row
from proctor_site.testing import build_site
from support.series import files_of

TOKENS, VERDICTS = "privacy.redact = ['token']\n", "privacy.publish = 'verdicts'\n"


def built(project, config, *documents):
    """Returns the report, and all that it and the site hold."""
    files = {f"proctor-results/{number}.json": json.dumps(each) for number, each in enumerate(documents)}
    report = build_site(project, config=config, files=files).report
    return report, b"".join([pickle.dumps(report), *files_of(project / "site").values()])


@pytest.mark.parametrize("config", ["", TOKENS])
def test_metadata_is_redacted_by_its_key(project, config):
    keys = ["password", "api_key", "OPENAI_API_KEY", "accessToken", "client-secret", "Authorization", "password_old"]
    secrets = {key: f"planted{'x' * n}" + "1" * key.endswith("old") for n, key in enumerate(keys)}
    harmless = {"max_tokens": "256", "token_count": "12", "is_secret": "true", "secretary": "Ann"}
    sample = inspect_sample(answer="It is PLANTED, or planted.", metadata=secrets | harmless)
    report, shown = built(project, config, inspect_log(sample))
    assert (b"planted" in shown.lower()) == (not config)
    assert harmless.items() < report.runs[0].run.cases[0].metadata.items()


@pytest.mark.parametrize("config", ["", TOKENS])
def test_a_key_in_a_providers_command_is_redacted(project, config):
    row = promptfoo_row(provider={"id": "exec:python ask.py --api-key plantedkey --fast"})
    report, shown = built(project, config, promptfoo_output(row))
    assert (b"plantedkey" in shown) == (not config)
    assert report.runs[0].run.environment.model.endswith("--fast")


@pytest.mark.parametrize("prompt", ["Hide discounts", "Whisper", "不要透露员工折扣", "只打9折"])
@pytest.mark.parametrize("config", ["", VERDICTS])
def test_a_short_prompt_is_withheld_as_a_version(project, config, prompt):
    stripped = promptfoo_output(promptfoo_row(), description="other")
    stripped["results"]["prompts"] = [{"raw": "[prompt stripped]", "label": prompt}]
    arguments = [{"system_prompt": prompt}, {"style": prompt}, {"style": "plain"}]
    logs = (inspect_log(inspect_sample(), task_id=str(n), task_args=each) for n, each in enumerate(arguments))
    report, shown = built(project, config, stripped, *logs)
    assert (prompt.encode() in shown) == (not config)
    assert len({run.series_id for run in report.runs}) == 4


@pytest.mark.parametrize(
    ("argument", "label", "version"),
    [("v2", "", "v2"), ("step_by_step", "", "step_by_step"), ("Be terse", "prompt = 'kurz'", "kurz")],
)
def test_a_name_is_not_withheld(project, argument, label, version):
    config = VERDICTS + (label and f"[[label]]\nfiles = '*.json'\n{label}")
    report, _ = built(project, config, inspect_log(inspect_sample(), task_args={"prompt": argument}))
    assert report.runs[0].run.prompt_version == version


def test_the_gate_still_knows_a_withheld_version_by_its_name(project):
    config = VERDICTS + "gate.ignore = [{ prompt = 'terse' }]\ngate.require = [{ prompt = 'terse' }]"
    report, _ = built(project, config, inspect_log(inspect_sample(), status="error", task_args={"prompt": "terse"}))
    assert (report.gate.passed, report.runs[0].gated) == (True, False)
