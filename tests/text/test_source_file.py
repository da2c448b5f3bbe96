from pathlib import Path

import pytest

from proctor_site import InvalidFile, SourceFile, read_table

WESTERN = ["naïve", "Größe", "£5", "it’s late", "déjà vu", "à", "25°C", "½ cup", "äöüß", "————", "«\xa0créé…\xa0»"]
OTHERS = {
    "Верните деньги": "cp1251",
    "Θέλω επιστροφή των χρημάτων για την παραγγελία": "cp1253",
    "请退款给我，谢谢": "gb18030",
}


def saved(text, encoding):
    return SourceFile(Path("a.csv"), data=text.encode(encoding))


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_no_guess(encoding, mark):
    for text in ("id\nВерните деньги 😀", "a\n"):
        file = saved(mark + text, encoding)
        assert (file.text(), file.head(), file.guessed_encoding) == (text, text, None)


@pytest.mark.parametrize(("text", "encoding"), [*((text, "cp1252") for text in WESTERN), *OTHERS.items()])
def test_a_short_table_in_an_older_encoding_is_read(text, encoding):
    assert read_table(saved(f"id,input\na,{text}\n", encoding)) == [["id", "input"], ["a", text]]


@pytest.mark.parametrize("text", ["päääää\n" * 30, "".join(f"………… {each}\n" for each in WESTERN)])
def test_repetition_makes_no_wrong_guess_surer(text):
    assert saved(text, "cp1252").guessed_encoding == "Windows-1252"


def test_a_callers_fallback_is_used_as_given_and_only_for_what_is_not_unicode():
    assert saved("Верните", "utf-8").text(fallback="cp1252") == "Верните"
    assert saved("Верните", "cp1251").text(fallback="cp1252") == "Âåðíèòå"
    with pytest.raises(InvalidFile, match="line 2 is not valid UTF-8"):
        saved("a\nВерните", "cp1251").text()
