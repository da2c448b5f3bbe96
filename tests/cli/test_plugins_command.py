from proctor_site.plugin_host.manager import HOOKS
from support.commands import proctor
from support.plugin_files import registering

TYPED = '''
from dataclasses import dataclass, field
from typing import Literal

@dataclass
class Typed:
    """Checks \\x1b[2J things.

    More that is not listed.
    """

    context: SuiteContext
    file: Path
    mode: "Literal['a', 'b']" = "a"
    strict: bool = False
    words: tuple[str, ...] = ("x", "y")
    weights: dict[str, float] = field(default_factory=dict)
    limit: int | None = None

    def __post_init__(self):
        raise RuntimeError("listing must make nothing")

@dataclass
class Bare:
    limit: int = 5
'''


def test_it_lists_every_kind_with_origins_and_descriptions(project):
    result = proctor("plugins")
    lines = result.stdout.splitlines()
    assert result.exit_code == 0
    assert [line.lower() for line in lines if line[:1].isalpha()] == [hook.removeprefix("proctor_") for hook in HOOKS]
    assert "  sheet  (plugin 'sheets', proctor-site " in result.stdout
    assert '      - runs: "current" | "all" = "current"' in lines


def test_it_lists_a_configs_files_with_types_and_defaults(project):
    (project / "sub").mkdir()
    plugin = registering("graders", "typed", "Typed", TYPED) + registering("panels", "bare", "Bare")
    (project / "sub/mine.py").write_text(plugin)
    (project / "sub/other.toml").write_text('plugins = ["mine.py"]')
    listing = proctor("plugins", "-c", "sub/other.toml").stdout
    assert (
        "  typed  (plugin 'mine.py', local file)\n"
        "      Checks \\x1b[2J things.\n"
        "      - file: Path (required)\n"
        '      - mode: "a" | "b" = "a"\n'
        "      - strict: bool = false\n"
        '      - words: list[str] = ["x", "y"]\n'
        "      - weights: dict[str, float] (optional)\n"
        "      - limit: int (optional)\n"
    ) in listing
    assert "  bare  (plugin 'mine.py', local file)\n      - limit: int = 5\n" in listing


def test_a_missing_plugin_file_is_an_error(project):
    (project / "proctor-site.toml").write_text('plugins = ["gone.py"]')
    result = proctor("plugins")
    assert result.exit_code == 2
    assert "gone.py cannot be read" in result.stderr
