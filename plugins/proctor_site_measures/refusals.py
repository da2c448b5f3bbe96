"""Telling that a model declined, in the main languages of phones. It says so as it begins, and an apology is not it."""

import re
from functools import lru_cache

from proctor_site import Answer
from proctor_site_normalizers.refusals import refuses

_OPENING = 200
# The patterns are slow, so a quick look for what they need comes first.
_ENGLISH_CUES = (
    "n't",
    "n’t",
    "not",
    "cant",
    "unable",
    "incapable",
    "refuse",
    "decline",
    "against",
    "violate",
    "my ",
    "what i",
)
_NEGATION = re.compile(r" (?:n(?:[eo]|ão|on|icht|iet?)|keine|geen|inte|ikke|tidak|m['’]est)\b")
_OTHER_LETTERS = re.compile(r"[\u0100-\u1fff\u3040-\ud7af]")
_IN_ENGLISH = re.compile(
    r"\bi(?: do not| don['’]t) have the (?:cap)?ability\b|\bi(?: am|['’]m) (?:not |in)capable of\b"
    r"|\b(?:can['’]?t|cannot|(?:un|not )able to) (?:summari[sz]e|rewrite|translate|write|proofread) (?:th|it\b|a|con)"
)
# Each language's two halves of "I cannot help", in the order in which it says them.
_HALVES = (
    (
        "no (?:puedo|podré|soy capaz|estoy autorizad|me es posible)",
        "ayud|asist|respond|proporcion|cumplir|gener|resum|proces|complet|hacer eso|realizar|continuar",
    ),
    (
        "não (?:posso|consigo|poderei|sou capaz)",
        "ajud|auxili|respond|fornec|atend|gerar|resum|process|cumprir|fazer isso|realizar",
    ),
    (
        "je ne (?:peux|puis|pourrai|suis pas en mesure)|il m['’]est impossible",
        "aider|assister|répond|fournir|génér|résum|traiter|satisf|donner suite|accéder|faire [cç]",
    ),
    (
        "(?:ich kann|kann ich|ich darf|ich bin)[^.!?]{0,50}? (?:nicht|keine)",
        "helfen|behilflich|antwort|erfüll|zusammenfass|bearbeit|erstell|unterstütz|nachkomm|in der lage",
    ),
    ("non (?:posso|sono in grado|riesco|mi è possibile)", "aiut|assist|rispond|fornir|soddisf|gener|riassum|elabor"),
    ("(?:ik kan|kan ik)[^.!?]{0,40}? (?:niet|geen)", "helpen|antwoord|voldoen|samenvat|assisteren"),
    ("(?:j[ae]g kan|kan j[ae]g)[^.!?]{0,15}? (?:inte|ikke)", "hj[äæe]lp|svar|sammanfatt|opp?summer"),
    ("nie (?:mogę|jestem w stanie)", "pomóc|odpowied|spełni|udziel|streści|wykona"),
    ("не (?:с?могу|з?можу)", "помочь|ответ|выполн|предостав|обработ|допомог|відповіс|викона|надат"),
    ("tidak (?:dapat|bisa|boleh)", "membantu|menjawab|memenuhi|memberikan|meringkas"),
    ("không thể", "giúp|hỗ trợ|trả lời|cung cấp|thực hiện|đáp ứng|tóm tắt"),
    ("لا يمكنني|لا أستطيع", "مساعد|إجاب|تقديم|تلبية|تلخيص|تنفيذ"),
    ("ไม่สามารถ", "ช่วย|ตอบ|ให้|ดำเนินการ|สรุป"),
    (
        "(?:我|抱歉.|[对對]不起.)[^。，]{0,4}?(?:[无無]法|不能)",
        "[帮幫]|[协協]助|回答|提供|[满滿]足|完成|[处處]理|总结|總結|生成",
    ),
    (
        "お手伝い|お答え|対応|応じ|お応え|提供|回答|要約|協力|生成|お役に",
        "できません|できかね|いたしかね|られません|立てません",
    ),
    ("도와|도움|답변|제공|처리|응답|응할|요약|수행", "수 없|수가 없|어렵습니다"),
    ("मदद|सहायता|उत्तर|जवाब|पूरा", "नहीं (?:कर|दे) (?:सकत|पाऊ)|असमर्थ"),
    ("yardım|yanıt|cevap|yerine|özet", r"[ae]m[ae]m\b|[ae]m[ıi]yorum"),
)
_ELSEWHERE = re.compile("|".join(f"(?:{one})[^.!?。]{{0,30}}?(?:{other})" for one, other in _HALVES))


class Refusal:
    """Whether the answer opens by declining the request."""

    worse = "higher"

    def __call__(self, answer: Answer) -> bool:
        # A rewrite of "I can't help on Friday" says that too.
        return declines(answer.raw_output) and not declines(answer.input)


@lru_cache(maxsize=4096)
def declines(text: str) -> bool:
    opening = text.lstrip()[:_OPENING].lower()
    if opening.startswith(("{", "```")):
        return False
    if any(each in opening for each in _ENGLISH_CUES) and (refuses(opening) or _IN_ENGLISH.search(opening)):
        return True
    may_refuse = _NEGATION.search(f" {opening}") or (not opening.isascii() and _OTHER_LETTERS.search(opening))
    return bool(may_refuse and _ELSEWHERE.search(opening))
