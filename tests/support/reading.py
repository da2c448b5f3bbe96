"""The reading stage alone."""

from proctor_site.config.schema import Config
from proctor_site.model.progress import no_progress
from proctor_site.model.request import Request
from proctor_site.plugin_host.manager import load_plugins
from proctor_site.read.inputs import gather
from proctor_site.read.readers import make_readers

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1234\n"


def gathered(**request):
    config = Config()
    return gather(Request(**request), config, make_readers(config, load_plugins(config)), no_progress)
