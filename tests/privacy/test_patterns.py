import re

import pytest

from proctor_site.privacy.redactor import Redactor
from proctor_site.testing import build_site, make_case, make_run

KINDS = ["email", "phone", "token"]
KEY = "-----BEGIN {0}-----\n\nlQOYBF\n=ab12\n-----END {0}-----"


@pytest.mark.parametrize(
    "marked",
    [
        "«415-867-5309»/«415-867-5310»",
        "«4158675309»/«4158675310»/«4158675311»",
        "«(415) 867-5309»/«(415) 867-5310»",
        "«020 7946 0958»/«020 7946 0959»",
        "«030 1234567»/«030 7654321» or «030 1234567» «030 7654321»",
        "«0171/1234567»/«0172/7654321»",
        "«01 23 45 67 89»/«06 12 34 56 78»",
        "«+1 415 555 0142»/«+1 415 555 0143», «+1 415 555 0142»/«415 555 0143»",
        "«415-867-5309/5310», «+44 20 7946 0958/7946 0959», «555-0142»/«555-0143»",
        "«98765 43210»/«98765 43211»",
        "tel:«4158675309»ext4, tel:«+14158675309»;ext=4, «020 7946 0958»Ext.12, «555-0142»ext4, tel:«8675309»ext4",
        *(f"«415{s}867{s}5309», «+33{s}1{s}23{s}45{s}67{s}89», «020{s}7946{s}0958»" for s in "\u2009\u202f\xa0\u2007"),
        "«415&thinsp;867&thinsp;5309», «555\u20110142»",
        "Call «98765 43210», «12345\u202f67890» or «98765-43210».",
        "«020 7946 0958/0959» or «98765 43000»",
        "**Password:**\n`«hunter2,hunter2»`, password: |\n  «hunter3hunter3»",
        "Bearer «abcdefghijkl», Bearer «abc.def.ghi», db://u:«p@ss/w0rd»@db",
        "ask --api-key «abcdefgh» --openai_api_key=«abc1» -token '«a b»' --db-password \"«pw»\" --secret\t«x9»",
        "redis://:«hunter»@cache:6379/0",
        "postgres://u:«p@ss@word»@db/x and ftp://u:«@bc»@host",
        "password:\t«hunter2hunter2» password:\r\n    «hunter3hunter3» token\t=\t«abcd1234abcd»",
        "password\t«hunter2hunter2»\nPassword\n«hunter3hunter3»",
        r'{"a": "password:\n«hunter2hunter2»", "b": "pwd\t«hunter3hunter3»"}',
        """password: "«ab,cd1234»", pwd='«correct, horse»', "api_key": "«abcd;1234,x»", password: “«a1, b2 c3»”""",
        r'"{\"password\": \"«ab,cd1234»\"}"',
        r'password = "«ab\"c,d1234»" next',
        'Authorization: Basic «dTpw», "authorization": "Basic «YTpi»", Basic «dXNlcjpwYXNz», basic «YTpiYw==»',
        "Authorization: Bearer «abcdef», Bearer «abcdefghijklmnopqrst», bearer «aBcDeFgH», Bearer «my_secret»",
        f"«{KEY.format('PGP PRIVATE KEY BLOCK')}» and «{KEY.format('OPENSSH PRIVATE KEY')}» end",
        "«---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nP2/56\n---- END SSH2 ENCRYPTED PRIVATE KEY ----» end",
        "«प्रिया@example.in», «संपर्क@डाटामेल.भारत», «jose\u0301.nun\u0303ez@exa\u0301mple.es»",
        "«தமிழ்@example.in», «田中@ex.jp»",
        'got "«zebedee@plan»…", «zebedee@»... and «zebedee@planted.e»...',
    ],
)
def test_what_is_marked_is_redacted_and_nothing_else(marked):
    redacted = Redactor(KINDS).text(re.sub("[«»]", "", marked))
    assert re.sub(r"\[(email|phone|token) \d+\]", "█", redacted) == re.sub("(?s)«.*?»", "█", marked)


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-02/2026-01-05, 01.02.2026/03.04.2026, 03/04/2026/05/06/2026, 0900-1700/0800-1200, 1234567890/2",
        "10\u202f000\u202f000\u202f000\xa0€, 1\u2009012\u2009345\u2009678, 1 234 567 890, $12345 67890",
        "10000 20000, 12500 17500, 65000-70000, 3.14159 26535 89793 23846, 98765.43210, 95060-29110=65950",
        "v10.15.7, 192.168.100.200, ISBN 978-3-16-148410-0, iPhone: 17.4.1.2026, phone: 2026-10-29",
        "Basic Only, basic authentication, Basic plan, the bearer responsibilities, flag bearer McDonald",
        "ask --max-tokens 256 --api-key $KEY --token <token> --password --fast, the --token flag or --secret parameter",
        "Bearer certificates, a standard bearer extraordinaire",
        "Authorization: Bearer <token>, Authorization: Bearer token, Authorization: Basic authentication",
        'Forgot password:\nhttps://example.com/reset2, your password\n2026-10-29, "password": "required"',
        'The secret: "Bake for 20 minutes", token:\n  budget',
        "http://localhost:8080/a@b, ssh://git@host:22/x, meet@5..., -----BEGIN PGP PUBLIC KEY BLOCK-----",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Redactor(KINDS).text(text) == text


def test_the_real_runs_are_left_alone(shared):
    texts = [path.read_text("utf-8") for path in (shared / "proctor-runs").glob("*.json")]
    assert texts
    assert list(map(Redactor(KINDS).text, texts)) == texts


@pytest.mark.parametrize(
    "piece",
    ['password:"', "password:“", "pwd\n", "://:@", "01/", "12345 ", "田", "\u0301", "a@…", "--a-", " --token '"],
)
def test_long_repetitive_text_stalls_no_pattern(piece):
    assert Redactor(KINDS).text(piece * 50_000 + "@")


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ('got "Write to zebedee.smith@pla"', 'got "Write to [email 1]"'),
        ("got Write to zebedee.smi… (cut)", "got Write to [email 1]… (cut)"),
        ("got Write to zebe...", "got Write to [email 1]..."),
        ("got Write to zebedee", "got Write to [email 1]"),
        ("zebedee.smith@pl instead of none", "[email 1] instead of none"),
        ('got "or (415) 86…"', 'got "or [phone 1]…"'),
        ('got "…7-5309, support"', 'got "…[phone 1], support"'),
        ('Expected "support"', None),
        ("It should supply a zebra", None),
    ],
)
def test_a_secret_that_the_devices_reason_cut_short(tmp_path, reason, shown):
    case = make_case("a", "Write to zebedee.smith@planted.example or (415) 867-5309, support@ex.com", "support")
    case["attempts"][0]["graders"][0]["rationale"] = reason
    (run,) = build_site(tmp_path, make_run([case]), config=f"[privacy]\nredact = {KINDS}").report.runs
    assert run.run.cases[0].attempts[0].graders[0].rationale == (shown or reason)
