import re

import pytest

from proctor_site import ProctorError
from proctor_site.testing import build_site, make_case, make_run
from proctor_site_html.template_globals import template_globals
from proctor_site_html.texts import LongTexts
from support.needs import ROOT

RUN = make_run({"a": "no"})
LOGO = '<svg xmlns="http://www.w3.org/2000/svg"/>'
DOCS = ROOT / "docs" / "themes.md"


def override(template, block, content):
    return f'{{% extends "{template}" %}}{{% block {block} %}}{content}{{% endblock %}}'


def test_custom_dir_overrides_single_blocks(tmp_path):
    files = {
        "mine/base.html": override("base.html", "footer", "Ours. {{ super() }}"),
        "mine/templates/case.html": override("case.html", "history", "About {{ case.id }}"),
        "mine/assets/extra.css": "h1 { color: teal; }",
        "logo.svg": LOGO,
    }
    config = "custom_dir = 'mine'\nlogo = 'logo.svg'\ntitle = 'Triage <3'\naccent = '#ffee00'"
    site = build_site(tmp_path, RUN, config=config, files=files)
    page = site.text("cases/suite/a.html")
    for expected in ("Ours.", "Made with", "About a", 'src="../../assets/logo.svg"', "Triage &lt;3"):
        assert expected in page
    assert site.text("assets/site.css").endswith("h1 { color: teal; }")
    # Yellow stays on the top rule, and is darkened for text on white.
    assert "--brand: #ffee00; --accent: #706900;" in site.text("assets/site.css")


def test_a_theme_extends_its_parent(tmp_path):
    plugin = (
        "from pathlib import Path\nfrom proctor_site import Theme, hookimpl\n@hookimpl\ndef proctor_themes():\n"
        "    return {'child': Theme(Path(__file__).parent / 'child', parent='plain')}"
    )
    files = {"t.py": plugin, "child/templates/overview.html": override("overview.html", "footer", "The child")}
    site = build_site(tmp_path, RUN, config="plugins = ['t.py']\ntheme = 'child'", files=files)
    assert "The child" in site.text()
    assert "<style>" in site.text()


@pytest.mark.parametrize("mistake", ["{{ reprot }}", "{% if %}", '{% include "gone.html" %}', "{{ 1 / 0 }}"])
def test_a_mistake_in_a_template_names_its_line(tmp_path, mistake):
    files = {"mine/run.html": override("run.html", "attempts", "\n" + mistake)}
    with pytest.raises(ProctorError, match=r"mine.run\.html, line 2: "):
        build_site(tmp_path, RUN, config="custom_dir = 'mine'", files=files)


def test_plain_is_one_file_with_no_scripts(tmp_path):
    site = build_site(tmp_path, RUN, config="theme = 'plain'\nlogo = 'logo.svg'", files={"logo.svg": LOGO})
    assert [path.name for path in site.folder.rglob("*") if path.suffix in (".html", ".css", ".js", ".svg")] == [
        "index.html"
    ]
    assert "<script" not in site.text()
    assert all(each.startswith(("#", "data:")) for each in re.findall('(?:href|src)="([^"]*)', site.text()))
    page, anchor = site.json["runs"][0]["page"].split("#")
    assert f'id="{anchor}"' in site.text(page)


def test_plain_has_contents_and_fields_and_no_empty_comparison(tmp_path):
    def run(prompt, quantity):
        return make_run([make_case("a", f'{{"qty": {quantity}}}', '{"qty": 2}')], prompt=prompt)

    site = build_site(tmp_path, run("v1", 2), run("v2", 2), run("v3", 3), config="theme = 'plain'")
    assert 'aria-label="Contents"' in site.text()
    assert '<table class="fields">' in site.text()
    assert (len(site.report.comparisons), site.text().count('id="comparisons-')) == (3, 2)


def test_plain_has_every_section_and_finding_of_a_suite_s_page(tmp_path):
    split = make_case("split", "no")
    split["attempts"][0]["graders"].insert(0, {"name": "polite", "status": "Passed", "score": 1, "rationale": ""})
    run = make_run([split, make_case("other", "no", "no"), make_case("lost", None)])
    default, plain = (build_site(tmp_path / each, run, config=f"theme = '{each}'") for each in ("default", "plain"))
    headings = set(re.findall("<h2>(.*?)</h2>", default.text("suites/suite.html"))) - {"Cases", "Results"}
    assert "Confusion matrix" in headings
    assert headings <= set(re.findall("<h2>(.*?)</h2>", plain.text()))
    assert "answers that both judged" in plain.text()


def test_the_docs_name_every_template_block_and_variable(eventful):
    rows = {line.split("`")[1]: line for line in DOCS.read_text().splitlines() if line.startswith("| `")}
    for template in (ROOT / "themes/proctor_site_theme_default/templates").glob("*.html"):
        blocks = set(re.findall(r"{% block (\w+)", template.read_text()))
        documented = set(re.findall(r"`(\w+)`", rows[template.name] + rows["base.html"]))
        assert blocks <= documented, template.name
    for name in template_globals(eventful.report, LongTexts(None)):
        assert re.search(rf"`{name}\b", DOCS.read_text()), name


def test_every_documented_variable_reaches_its_template(tmp_path):
    rows = [line.split("|") for line in DOCS.read_text().splitlines() if re.match(r"\| `\w+\.html`", line)]
    files = {}
    for _, written, variables, *_ in rows:
        name = written.strip(" `")
        # An undefined variable has no truth value, so testing one fails the build.
        tests = "".join(f"{{% if {each} %}}{{% endif %}}" for each in re.findall(r"`(\w+)`", variables))
        files[f"mine/{name}"] = override(name, "head", tests + "{{ super() }}")
    assert len(files) == 10
    assert build_site(tmp_path, RUN, config="custom_dir = 'mine'", files=files).text()
