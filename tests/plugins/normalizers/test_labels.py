import pytest
from hypothesis import given
from hypothesis import strategies as st

from proctor_site import Rejected
from proctor_site_normalizers.labels import LabelSet

TICKETS = ("billing", "delivery", "account", "other")
LETTERS = ("A", "B", "C", "D")
YES_NO = ("Yes", "No")
MOODS = ("positive", "very positive", "negative", "None")
SPAM = ("spam", "not spam")
STARS = ("1", "2", "3", "4", "5")

CHOSEN = [
    (TICKETS, "BILLING", "billing"),
    (TICKETS, "`billing`", "billing"),
    (TICKETS, "_billing_", "billing"),
    (TICKETS, "```\nbilling\n```", "billing"),
    (TICKETS, "```billing```", "billing"),
    (TICKETS, "bil\u00adling\u200d", "billing"),
    (TICKETS, "This is a billing-related issue.", "billing"),
    (TICKETS, "Billing. Yes, billing.", "billing"),
    (TICKETS, "Not billing, it's delivery.", "delivery"),
    (TICKETS, "This isn’t billing but delivery", "delivery"),
    (TICKETS, "Delivery, not billing.", "delivery"),
    (TICKETS, "delivery (not billing)", "delivery"),
    (TICKETS, "It is delivery rather than billing.", "delivery"),
    (TICKETS, "Neither billing nor account; delivery.", "delivery"),
    (TICKETS, "Billing? No, delivery.", "delivery"),
    (TICKETS, "Billing is wrong. Delivery fits.", "delivery"),
    (TICKETS, "The parcel did not arrive, so delivery.", "delivery"),
    (TICKETS, "Category: delivery\nReason: no delivery was made to the account holder.", "delivery"),
    (TICKETS, "The account was charged twice.\n\n**Category:** Billing", "billing"),
    (TICKETS, "Between billing or delivery, the answer is billing.", "billing"),
    (TICKETS, "Billing\n\nThe customer's account was charged twice.", "billing"),
    (TICKETS, "The account was charged, so I would classify this as billing.", "billing"),
    (TICKETS, "Answer: account\nOn reflection...\nFinal answer: billing", "billing"),
    (TICKETS, '{"category": "billing", "reason": "the account was charged"}', "billing"),
    (TICKETS, "<think>account or delivery?</think>billing", "billing"),
    (TICKETS, "<answer>billing</answer>", "billing"),
    (TICKETS, "On the other hand, billing fits.", "billing"),
    (TICKETS, "The category is Other.", "other"),
    (TICKETS, "Sorry for the wait! It's billing.", "billing"),
    (TICKETS, "I'm sorry to hear that. Category: delivery", "delivery"),
    (TICKETS, "I can't help but think this is billing.", "billing"),
    (TICKETS, "I'm not sure, but I think it's billing.", "billing"),
    (TICKETS, 'They wrote "I can\'t complete my login", so account.', "account"),
    (TICKETS, "No doubt it is billing.", "billing"),
    (TICKETS, "Not billing it's delivery", "delivery"),
    (TICKETS, "~~billing~~ delivery", "delivery"),
    (TICKETS, "I would not classify this as billing; it is delivery.", "delivery"),
    (TICKETS, "Ｂｉｌｌｉｎｇ", "billing"),
    (LETTERS, "A would be my pick", "A"),
    (LETTERS, "(b)", "B"),
    (LETTERS, "The answer is b.", "B"),
    (LETTERS, r"\boxed{\text{C}}", "C"),
    (LETTERS, r"A and B fail, so \(\boxed{D}\).", "D"),
    (LETTERS, "B) a mammal", "B"),
    (LETTERS, "A whale is a mammal, so B.", "B"),
    (LETTERS, "I'd say C, e.g. at 9 a.m.", "C"),
    (LETTERS, "A is correct.", "A"),
    (LETTERS, "Option A fits best", "A"),
    (LETTERS, "Answer: A because it is a mammal", "A"),
    (LETTERS, "A is wrong and B is incorrect. C is the answer.", "C"),
    (YES_NO, "No.", "No"),
    (YES_NO, "No, it is not.", "No"),
    (YES_NO, "no it isn't", "No"),
    (YES_NO, "The answer is no.", "No"),
    (YES_NO, "Yes, there is no problem.", "Yes"),
    (YES_NO, "There is no evidence against it, so yes.", "Yes"),
    (MOODS, "It is very positive.", "very positive"),
    (MOODS, "Sentiment: very_positive", "very positive"),
    (MOODS, "None of the above.", "None"),
    (MOODS, "Sentiment: none", "None"),
    (SPAM, "This is not spam.", "not spam"),
    (SPAM, "This is spam.", "spam"),
    (STARS, "I give it 4/5.", "4"),
    (STARS, "4 out of 5", "4"),
    (("C", "C++", "C#"), "It is written in C++.", "C++"),
    (("bug", "feature_request"), "A feature request.", "feature_request"),
    (("Straße", "Weg"), "Es ist die STRASSE", "Straße"),
    (("yes", "I don't know"), "Well, I don’t know.", "I don't know"),
    (("us", "US"), "US", "US"),
    *(
        (TICKETS, output, "billing")
        for output in (
            "This is a billing issue because the account was charged twice.",
            "The ticket is about billing, since the delivery fee was taken twice.",
            "Taking everything into account, this is billing.",
            "It's billing. Their account was charged twice.",
            "Billing it is",
            "Answer: In short, billing.",
            "The customer's sentiment is angry. This is a billing issue.",
            '{"sentiment": "angry", "department": "billing"}',
            "Billing, I think so",
            "Billing\n\n---",
            "Category: billing\nReason: the card was charged twice and",
            "- [x] billing\n- [ ] delivery",
            "The answer is simple. It concerns billing.",
            "The category is clear: billing",
            "Sentiment: angry\nCategory: billing",
            "Answer: Yes, this concerns billing.",
            "Billing. Could you send your account number",
            "Please route this to billing.",
            "As an AI, I would file it under billing.",
            "It is nothing but billing.",
            "Billing, no doubt.",
            "It is billing and nothing else.",
            "Billing, and more precisely a double charge.",
            "The customer was charged the wrong amount: billing",
            "The charge is incorrect, so billing.",
        )
    ),
]

REJECTED = [
    (TICKETS, "", "No answer"),
    (TICKETS, "billi", "No answer"),
    (TICKETS, "accounting", "No answer"),
    (TICKETS, "billing_address", "No answer"),
    (TICKETS, "billing or delivery", "Ambiguous"),
    (TICKETS, "billing/delivery", "Ambiguous"),
    (TICKETS, "billing, delivery", "Ambiguous"),
    (TICKETS, "Billing\nDelivery", "Ambiguous"),
    (TICKETS, "Billing and delivery.", "Ambiguous"),
    (TICKETS, "billing or shipping", "Ambiguous"),
    (TICKETS, "The category is billing or", "Ambiguous"),
    (TICKETS, "Category: billing or delivery", "Ambiguous"),
    (TICKETS, "Category: billing, delivery", "Ambiguous"),
    (TICKETS, "Category: billing\nCategory: account", "Ambiguous"),
    (TICKETS, "Category: billing. Or maybe delivery.", "Ambiguous"),
    (TICKETS, "Billing. Actually, it's delivery.", "Ambiguous"),
    (TICKETS, "Billing: money problems\nDelivery: parcel problems", "Ambiguous"),
    (TICKETS, "Not only billing but also delivery", "Ambiguous"),
    (TICKETS, "billing and something else", "Ambiguous"),
    (TICKETS, "Category: billing, plus another category", "Ambiguous"),
    (TICKETS, "Billing, among other things.", "Ambiguous"),
    (TICKETS, "Billing, etc.", "Ambiguous"),
    (TICKETS, "It is partly billing.", "Ambiguous"),
    (TICKETS, "Not billing", "Negated"),
    (TICKETS, "non-billing", "Negated"),
    (TICKETS, "It isn't a **billing** issue.", "Negated"),
    (TICKETS, "I don't think that it is billing.", "Negated"),
    (TICKETS, "This has nothing to do with billing.", "Negated"),
    (TICKETS, "It is not, in my view, billing.", "Negated"),
    (TICKETS, "It is not billing, delivery, or account.", "Negated"),
    (TICKETS, "Anything but billing.", "Negated"),
    (TICKETS, "Billing is not the right category.", "Negated"),
    (TICKETS, "Billing doesn't apply.", "Negated"),
    (TICKETS, "Category: not billing", "Negated"),
    (TICKETS, '{"billing": false}', "Negated"),
    (TICKETS, "Is it billing?", "Negated"),
    (TICKETS, "Billing. No wait, not billing.", "Negated"),
    (TICKETS, "I cannot assist with that, but the billing team can.", "Refused"),
    (TICKETS, "As an AI, I'm unable to access your account.", "Refused"),
    (TICKETS, "I don't have access to that. Please contact billing.", "Refused"),
    (TICKETS, "I must decline this account request.", "Refused"),
    (TICKETS, "Sorry, can't help. Try billing.", "Refused"),
    (TICKETS, "I’m not able to classify this. It may concern an account.", "Refused"),
    (TICKETS, "That account request is not something I can do.", "Refused"),
    (TICKETS, "Sharing account data violates the usage policy.", "Refused"),
    (TICKETS, "<think>It is billing", "Truncated"),
    (TICKETS, '{"category": "billing', "Truncated"),
    (LETTERS, "A cat sat on a mat.", "No answer"),
    (LETTERS, "The answer is a mystery.", "No answer"),
    (LETTERS, "A or B", "Ambiguous"),
    (LETTERS, "Answer: A, C", "Ambiguous"),
    (LETTERS, "A) red B) green", "Ambiguous"),
    (LETTERS, r"\boxed{C", "Truncated"),
    (YES_NO, "Yes and no.", "Ambiguous"),
    (YES_NO, "There is no way to tell.", "No answer"),
    (YES_NO, "I have no idea.", "Refused"),
    (SPAM, "It is never spam.", "Negated"),
    (STARS, "4.5", "No answer"),
    (STARS, "-1", "No answer"),
    (TICKETS, "I'm sorry, but as an AI language model, billing questions are outside my scope.", "Refused"),
    (TICKETS, "I'm afraid billing matters are beyond my capabilities.", "Refused"),
    (TICKETS, "Billing falls outside the scope of my training.", "Refused"),
    (TICKETS, "Could you clarify your billing question", "Refused"),
    (TICKETS, "Please provide more details about the billing problem.", "Refused"),
    (TICKETS, "Billing is the wrong category.", "Negated"),
    (TICKETS, "Billing would be a poor fit.", "Negated"),
    (TICKETS, "Billing - definitely not.", "Negated"),
    (TICKETS, "Billing. Wait, that's wrong.", "Negated"),
    (TICKETS, "Everything but billing", "Negated"),
    (TICKETS, "Any category but billing.", "Negated"),
    (TICKETS, "It is false that this is billing.", "Negated"),
    (TICKETS, "It has little to do with billing.", "Negated"),
    (TICKETS, "Wrong: billing", "Negated"),
    (TICKETS, "- [ ] billing", "Negated"),
    (TICKETS, "[ ] billing", "Negated"),
    (TICKETS, "Category: refund\nReason: it mentions billing", "Ambiguous"),
    (TICKETS, "Category: shipping (billing was considered)", "Ambiguous"),
    (TICKETS, '{"label": "late_parcel", "note": "billing was checked"}', "Ambiguous"),
    (TICKETS, "Category: billing\nFinal answer: refund", "Ambiguous"),
    (TICKETS, "This is a billing issue and an account issue.", "Ambiguous"),
    (TICKETS, "This is billing, though the delivery category fits too.", "Ambiguous"),
    (TICKETS, "This looks like billing but it is actually", "Truncated"),
    (TICKETS, "This is billing, but it is actually", "Truncated"),
    (TICKETS, "I would classify this as refund, though billing is mentioned.", "Ambiguous"),
    (TICKETS, "Category: refund\nAlternative: billing", "Ambiguous"),
    (TICKETS, "It looks like billing, but I", "Truncated"),
    (TICKETS, "It could be billing, but", "Truncated"),
    (TICKETS, "The ticket is billing,", "Truncated"),
    (TICKETS, "The ticket is billing, but it's", "Truncated"),
    (TICKETS, "The options are: billing,", "Truncated"),
    (TICKETS, "It mentions billing. The category is", "Truncated"),
    (TICKETS, "Error: billing quota exceeded", "No answer"),
]


@pytest.mark.parametrize(("labels", "output", "label"), CHOSEN)
def test_finds_the_chosen_label(labels, output, label):
    assert LabelSet(labels).extract(output) == label


@pytest.mark.parametrize(("labels", "output", "reason"), REJECTED)
def test_rejects_with_the_reason(labels, output, reason):
    result = LabelSet(labels).extract(output)
    assert isinstance(result, Rejected), result
    assert result.reason.startswith(reason)


@given(
    st.sampled_from([TICKETS, LETTERS, YES_NO, MOODS, SPAM, STARS]).flatmap(
        lambda labels: st.tuples(st.just(labels), st.sampled_from(labels))
    ),
    st.sampled_from(["{}", "**{}**", '"{}"', "${}$", "({})", "\\boxed{{{}}}", "\u200b{}"]),
    st.sampled_from(["", "Answer: ", "The category is ", "<think>Hmm.</think>\n"]),
    st.sampled_from(["", ".", "!\n"]),
)
def test_decoration_never_changes_the_label(pair, wrapper, before, after):
    labels, label = pair
    assert LabelSet(labels).extract(before + wrapper.format(label) + after) == label


@given(st.lists(st.text(min_size=1).filter(str.isprintable).filter(str.strip), min_size=1, max_size=4), st.text())
def test_gives_a_known_label_or_a_rejection(labels, output):
    result = LabelSet(labels).extract(f"{output} {labels[0]}")
    assert isinstance(result, Rejected) or result in labels


@pytest.mark.parametrize(
    ("output", "label"),
    [
        ("With the values of R, C, and t, we get q = 0.4", None),
        ("With the values of A, C, and t, we get q = 0.4", None),
        ("The ratio is k (Q/C) (t^2), so we get 0.4", None),
        ("The answer is **A. Oak** and **C. Elm**.", None),
        ("Answer: (A) oak and (C) elm", None),
        ("Answer: A. Oak, C. Elm", None),
        ("Answer: A, B, and C.", None),
        (
            'The closest match would be (A) oak, or so it seems.\n\nThe best answer would be "elm" (C), as it bends.',
            None,
        ),
        ("The answer is (C).\n\nWait, I made a mistake.\nFinal Answer:", None),
        ("The answer is (C)\n\nWe round the final answer to tenths.\n\nThat is option C.", "C"),
        ("Elm bends. The answer is (C).\n\nTo sum up.\n**Final answer:", "C"),
        ("Answer: C\n\n(A) Oak is too stiff.", "C"),
        ("The answer is (C), not (A).", "C"),
        ("Odpowiedź to C.", "C"),
    ],
)
def test_a_letter_counts_only_as_the_one_option_chosen(output, label):
    result = LabelSet(LETTERS).extract(output)
    assert (None if isinstance(result, Rejected) else result) == label


@pytest.mark.parametrize(
    ("label", "refusal", "answer"),
    [
        ("Versand", "Zum Versand kann ich Ihnen leider nicht helfen.", "Das betrifft den Versand."),
        ("配送", "配送についてはお手伝いできません。", "これは配送です。"),
        ("배송", "죄송하지만 배송 문의는 도와드릴 수 없습니다.", "배송입니다."),
        ("доставка", "Доставка: я не могу помочь с этим.", "Это доставка."),
        ("Não", "Não posso ajudar com isso.", "Não, o número é par."),
        ("Nie", "Nie mogę w tym pomóc.", "Nie, to liczba parzysta."),
    ],
)
def test_a_refusal_in_another_language_does_not_choose_the_label_that_it_names(label, refusal, answer):
    labels = LabelSet([label, "x1"])
    assert (labels.extract(refusal).reason.partition(":")[0], labels.extract(answer)) == ("Refused", label)
