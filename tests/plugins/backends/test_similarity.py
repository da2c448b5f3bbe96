import sys

import pytest

from proctor_site import ProctorError
from proctor_site.testing import build_site, make_answer, make_case, make_run
from proctor_site_backends.similarity import SemanticSimilarity
from support.needs import need_module

EXPECTED = "The parcel has not arrived yet."


def test_the_real_model_tells_a_paraphrase_from_another_topic_and_is_cached(tmp_path, monkeypatch):
    need_module("sentence_transformers", "embeddings")
    outputs = [EXPECTED, "The parcel still hasn't arrived.", "Bananas are rich in potassium."]
    run = make_run([make_case(f"case-{number}", output, EXPECTED) for number, output in enumerate(outputs)])
    config = 'suites.suite = { graders = ["semanticSimilarity"], device_graders = false }'
    first = build_site(tmp_path, run, config=config).json["runs"][0]
    assert (first["passed"], first["failed"]) == (2, 1)
    assert 0.6 < first["meanScore"] < 0.75

    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert build_site(tmp_path, config=config).json["runs"][0] == first


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ProctorError, match="`embeddings` extra"):
        SemanticSimilarity()(make_answer("a", "b"))


def test_a_model_folder_counts_by_its_content_and_shows_no_path(tmp_path):
    keys = []
    for weights in ("one", "two"):
        (tmp_path / "weights").write_text(weights)
        keys.append(SemanticSimilarity(model_dir=tmp_path).cache_key(make_answer("a", "b")))
    assert keys[0] != keys[1]
    assert SemanticSimilarity(model_dir=tmp_path).description == tmp_path.name
    assert SemanticSimilarity(model=str(tmp_path)).description == tmp_path.name
