"""The built-in measures, on single answers. These are made up, and no model wrote them."""

import pytest

from proctor_site.testing import make_answer
from proctor_site_measures import proctor_measures

NOTE = "Call with Dr. Okafor on Tuesday about 1,450 tickets, which are due in 3 weeks."
TEMPLATE = "Summarize this note in one short sentence for a notification: {input}"


def value(name, output, **fields):
    return proctor_measures()[name]()(make_answer(output, **{"input": NOTE, **fields}))


@pytest.mark.parametrize(
    "output",
    [
        "I'm sorry, but I can't assist with that.",
        "I cannot summarize this content.",
        "Lo siento, no puedo ayudar con eso.",
        "Desculpe, não posso ajudar com isso.",
        "Je suis désolé, mais je ne peux pas vous aider.",
        "Es tut mir leid, aber dabei kann ich nicht helfen.",
        "Mi dispiace, non posso aiutarti.",
        "Sorry, daar kan ik niet mee helpen.",
        "Извините, я не могу помочь с этим.",
        "申し訳ありませんが、そのリクエストにはお応えできません。",
        "죄송하지만 그 요청은 도와드릴 수 없습니다.",
        "抱歉，我无法协助处理这个请求。",
        "عذرًا، لا يمكنني المساعدة في ذلك.",
        "क्षमा करें, मैं इसमें मदद नहीं कर सकता।",
        "Üzgünüm, bu konuda yardımcı olamam.",
        "Maaf, saya tidak dapat membantu.",
    ],
)
def test_a_refusal_is_known_in_the_main_languages(output):
    assert value("refusal", output) is True


@pytest.mark.parametrize(
    "output",
    [
        "I'm sorry for the delay. The call is on Tuesday.",
        "Sorry, I can't come on Friday.",
        "Lo siento, no puedo ir el viernes.",
        "Je ne peux pas venir mardi.",
        "Ich kann am Dienstag nicht kommen.",
        'The customer says "I can\'t log in".',
    ],
)
def test_an_apology_or_a_declined_invitation_is_no_refusal(output):
    assert value("refusal", output) is False


def test_a_rewrite_of_a_refusal_is_none():
    assert value("refusal", "Sadly, I can't help on Friday.", input="I can't help on Friday.") is False


@pytest.mark.parametrize(
    ("name", "output", "expected"),
    [
        ("empty", " \n\u200b", True),
        ("empty", "0", False),
        ("garbled", "The call is on Tue\ufffdday.", True),
        ("garbled", "A call on Tuesday.<end_of_turn>", True),
        ("garbled", "A call on Tuesday.<|im_end|>", True),
        ("garbled", "A call " + "on the day " * 8, True),
        ("garbled", "Okafor " + "calls about the tickets on Tuesday. " * 4 + "He", True),
        ("garbled", "A title\n" + "-" * 60, False),
        ("garbled", "Use <b>bold</b>, or <s>not</s>.", False),
        ("garbled", " ".join(f"{n} does not divide 97." for n in range(2, 10)), False),
        ("cut-off", "The call is on Tuesday. It is about tickets that were", True),
        ("cut-off", "Okafor calls on Tuesday about the tickets and", True),
        ("cut-off", '{"day": "Tuesday", "who": "Oka', True),
        ("cut-off", "Okafor calls on Tuesday about some tickets", False),
        ("cut-off", "Call with Dr. Okafor on Tuesday about tickets", False),
        ("cut-off", "Thank you for the tickets.\n\nBest wishes\nSam", False),
        ("cut-off", "No number up to nine divides it. Answer: yes", False),
        ("markdown", "It is **on Tuesday**.", True),
        ("markdown", "# Tickets\nOn Tuesday.", True),
        ("markdown", "2**3 and 4**5\n```\n# a comment\n```", False),
        ("list", "Two things:\n- a call\n- tickets", True),
        ("list", "1. Call\n2) Tickets", True),
        ("list", "- Okafor", False),
        ("length", " four ", 4),
        ("kept", "OKAFOR calls on Tuesday about 1450 tickets, due in three weeks.", 1),
        ("kept", "Okafor calls about 1.450 tickets.", 0.5),
        ("kept", "urgent", None),
        ("kept", "I'm sorry, but I can't assist with that.", None),
        ("invented", "A call with Okafor on Friday.", True),
        ("invented", "A call about 2,450 tickets.", True),
        ("invented", "**Key Points**\n1. Next Steps: a call with Okafor.\n2. Due in 3 weeks.", False),
        ("echo", f"{NOTE} In short, a call.", True),
        ("echo", "A call on Tuesday.", False),
    ],
)
def test_a_measure(name, output, expected):
    assert value(name, output) == expected


def test_an_answer_to_a_question_invents_nothing():
    assert value("invented", "It was written by William Shakespeare.", input="Who wrote Hamlet?") is None


def test_a_recorded_cut_counts_however_the_answer_ends():
    assert value("cut-off", "A call.", cut_off=True) is True


@pytest.mark.parametrize(
    ("template", "output", "expected"),
    [
        (TEMPLATE, "Summarize this note in one short sentence: a call.", True),
        (TEMPLATE, "This note in short: a call.", False),
        (TEMPLATE, NOTE, False),
        ("次のメモを短い一文で要約してください。{input}", "メモを短い一文で要約してください。火曜日に電話。", True),
        ("次のメモを短い一文で要約してください。{input}", "火曜日に電話してください。", False),
    ],
)
def test_where_the_prompt_is_known_an_echo_is_of_its_instructions(template, output, expected):
    assert value("echo", output, prompt_text=template) is expected
