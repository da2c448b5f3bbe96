from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from proctor_site.testing import build_site, make_run
from support.links import Links, dead_links
from support.needs import TOOLS, need

AXE = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
# Only what is asserted leaves the page: axe's whole result is slow to hand over.
VIOLATIONS = """async () => {
  loadAxe();
  const found = await axe.run({preload: false, resultTypes: ["violations"]});
  return found.violations.map(each => [each.id, each.nodes[0].html]);
}"""
INJECTED = """() => {
  document.head.append(Object.assign(document.createElement("script"), {text: "ran = 1"}));
  return typeof ran;
}"""


@pytest.fixture(scope="session")
def pages(eventful, plain, samples, amended):
    """One of each kind, the fullest there is."""
    report = eventful.report
    moved = report.leading[next(run.id for run in report.runs if run.variant.label == "nano-v4")]
    addresses = ["index.html", "history.html", "compare.html", "suites/suite.html", moved.page, moved.other.page]
    addresses += [f"series/{moved.other.series_id}.html", "cases/suite/field.html", "cases/suite/markdown.html"]
    addresses.append(report.events[0].page)
    others = [samples[1] / "index.html", plain.folder / "index.html", samples[1] / "suites" / "review-sentiment.html"]
    others += [amended.folder / "suites" / "suite.html", amended.folder / "cases" / "suite" / "c0.html"]
    return [*(eventful.folder / address for address in addresses), *others]


def test_every_link_is_relative_and_leads_somewhere(eventful, plain, samples):
    assert [dead_links(folder) for folder in (eventful.folder, plain.folder, samples[1])] == [[]] * 3


def test_every_attempt_has_an_address(eventful):
    for run in eventful.report.runs:
        ids = Links(eventful.text(run.page)).ids
        assert sum("-" in each for each in ids) == run.figures.requests.denominator


@pytest.fixture
def server(tmp_path_factory, running):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    root = tmp_path_factory.getbasetemp()
    with running(ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root))) as started:
        yield lambda file: f"http://127.0.0.1:{started.server_port}/{file.relative_to(root).as_posix()}"


@pytest.mark.parametrize(
    ("scheme", "width", "served"),
    [("light", 1440, False), ("dark", 390, True)],
    ids=["a light laptop, from disk", "a dark phone, under a sub-path"],
)
def test_pages_load_cleanly_are_accessible_and_run_no_injected_script(browser, pages, server, scheme, width, served):
    """One test, because loading the pages is most of each check's time."""
    with browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 844}) as context:
        if AXE.exists():
            context.add_init_script(f"window.loadAxe = () => {{ {AXE.read_text()} }}")
        page = context.new_page()
        problems, requested = [], []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: requested.append(request.url))
        for file in pages:
            address = server(file) if served else file.as_uri()
            page.goto(address, wait_until="networkidle" if file.name == "compare.html" else "load")
            assert page.evaluate("getComputedStyle(document.body).borderTopWidth") == "3px", file
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width, file
            if AXE.exists():
                assert page.evaluate(VIOLATIONS) == [], file
            assert problems == [], file
            with page.expect_console_message():
                assert page.evaluate(INJECTED) == "undefined", file
            problems.clear()
    assert {urlsplit(address).hostname for address in requested} == {"127.0.0.1" if served else None}
    # Last, so that a machine without it still makes the other checks.
    need(AXE.exists(), "axe-core is not installed: npm install --prefix .tools axe-core")


def test_pages_are_readable_without_scripts(browser, pages):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for file in pages:
            page.goto(file.as_uri())
            assert len(page.inner_text("main")) > 200
            assert page.locator("input:visible, select:visible, button:visible").count() == 0


def test_ten_variants_fit_across_a_laptop(page, tmp_path):
    names = [f"nano-v{number}-fast" for number in range(10)]
    runs = [
        make_run({"a": ["Account"] * 3}, model=name, backend=name, prompt=p) for name in names for p in ("v1", "v2")
    ]
    page.goto((build_site(tmp_path, *runs).folder / "suites" / "suite.html").as_uri())
    assert page.locator("#cases .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_print_is_light_and_cuts_no_table(page, samples):
    page.emulate_media(media="print", color_scheme="dark")
    page.set_viewport_size({"width": 720, "height": 1000})
    page.goto((samples[1] / "index.html").as_uri())
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 720
