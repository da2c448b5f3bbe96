from proctor_site import build
from proctor_site.testing import make_run
from support.bare_site import build_bare_site
from support.sentences import says


def scoring(passing, cases=20, **fields):
    return make_run({f"c{n}": "yes" if n < passing else "no" for n in range(cases)}, **fields)


def advice(folder, *runs):
    return {each["kind"]: each["text"] for each in build_bare_site(folder, *runs).json["advice"]}


def test_a_prompt_is_judged_across_variants_and_its_worst_is_named(tmp_path):
    scores = {("v1", "a"): 20, ("v1", "b"): 4, ("v2", "a"): 19, ("v2", "b"): 15}
    runs = [scoring(passing, prompt=prompt, model=name, backend=name) for (prompt, name), passing in scores.items()]
    said = advice(tmp_path, *runs)["best prompt"]
    assert says(said, "v2", "best", "2 variants", "34 of 40", "24", "v1")
    assert "more than chance" in said
    assert says(said, "weakest", "b", "15 of 20")


def test_one_case_is_no_lead_however_many_variants_share_it(tmp_path):
    runs = [scoring(19 + (prompt == "v2"), prompt=prompt, backend=f"b{n}") for prompt in ("v1", "v2") for n in range(8)]
    # 7.85 × 0.0475 / 0.05² is 149.
    assert says(advice(tmp_path, *runs)["best prompt"], "may be chance", "150 cases")


def test_cases_that_one_side_lacks_do_not_count(tmp_path):
    said = advice(tmp_path, scoring(10, cases=10, backend="a"), scoring(20, backend="b", model="other"))
    assert " tie at 10 of 10" in said["best variant"]


def test_a_lone_run_gets_no_advice(tmp_path):
    assert advice(tmp_path, scoring(3)) == {}


def test_the_real_runs_say_that_full_preview_is_slower(shared):
    classifier, _ = build(shared / "proctor-runs", None).suites
    assert says(classifier.advice[-1].sentence, "nano-v4-full · preview", "1.8", "slower", "stable")


def test_a_prompt_that_does_not_answer_is_not_called_the_best(tmp_path):
    silent = make_run({f"c{n}": "yes" if n >= 16 else None for n in range(20)}, prompt="v2")
    said = advice(tmp_path, scoring(19), silent)
    assert list(said) == ["not ranked"]
    assert "prompt v2 (4 of 20)" in said["not ranked"]


def test_a_prompt_that_cannot_be_ranked_is_named(tmp_path):
    runs = [scoring(9, prompt=prompt, backend=name) for name, prompt in ["a1", "a2", "b1", "b3"]]
    assert "on the same variants: 3." in advice(tmp_path, *runs)["best prompt"]
