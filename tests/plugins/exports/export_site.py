"""A site with every export, from runs that have every kind of result."""

from proctor_site.testing import make_case, make_run
from support.bare_site import build_bare_site

RENDERERS = 'renderers = ["junit", "csv", "badges"]\n'
HOSTILE = "<script>]]>&amp;\"' \x00\x1b[2J\x0c\u202e\uffff😀"
HOSTILE_AS_SHOWN = "<script>]]>&amp;\"' \\x00\\x1b[2J\\x0c\\u202e\\uffff😀"
MIXED = {"good": ["yes", "yes"], "bad": ["yes", "no"], "lost": [None, None], "patchy": ["yes", None]}


def exported(folder, *runs, config=RENDERERS, **options):
    return build_bare_site(folder, *runs, config=config, **options)


def with_history(folder, config=RENDERERS):
    return exported(
        folder, make_run({"good": "yes"}, started_at="2025-12-31T12:00:00Z"), make_run(MIXED), config=config
    )


def hostile_site(folder):
    case = make_case(HOSTILE, HOSTILE, expected=f"not {HOSTILE}", input=HOSTILE)
    return exported(folder, make_run([case], suite=HOSTILE, prompt=HOSTILE, model=HOSTILE, device=HOSTILE))


def undated_sheets(folder):
    header = "case_id,source_fact_count,generated_cards,supported_answers,covered_facts,latency_ms,outcome\n"
    rows = "cells,5,4,{},2,,manual-review-complete\nrivers,5,0,0,0,,timeout\n"
    return exported(folder, files={f"proctor-results/{count}.csv": header + rows.format(count) for count in (3, 4)})
