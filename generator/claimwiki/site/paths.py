"""Where things stand in the site. Links name index.html, so that they also work from a disk."""

from claimwiki.base.ids import sha256
from claimwiki.record.models import PAGE_ID

HOME = "index.html"
WIKI_HOME = "wiki/index.html"
"""The wiki's home when docs/ has its own index.md."""
CHANGES = "wiki/changes/index.html"
SEARCH = "wiki/search/index.html"
VERIFY = "wiki/verify/index.html"
MISSING = "404.html"

_FOLDERS = ("pages/", "record/", "wiki/")
_FILES = ("feed.xml", "sitemap.xml", "llms.txt", "manifest.json", "manifest.note", "verify.pyz")


def is_reserved(path: str) -> bool:
    """Whether a hand-written file may not stand here."""
    return path.lower().startswith(_FOLDERS) or path.lower() in _FILES


def page(name: str) -> str:
    return f"pages/{name}/index.html"


def revision(name: str, number: int) -> str:
    return f"pages/{name}/{number}/index.html"


def diff(name: str, number: int) -> str:
    return f"pages/{name}/{number}/changes/index.html"


def history(name: str) -> str:
    return f"pages/{name}/history/index.html"


def source(name: str) -> str:
    return f"wiki/source/{_safe(name)}.html"


def collection_map(name: str) -> str:
    return f"wiki/map/{_safe(name)}.html"


def listing(name: str, number: int = 1) -> str:
    """Page `number` of the `index` or of the `sources`."""
    return f"wiki/{name}/index.html" if number == 1 else f"wiki/{name}/{number}/index.html"


def root_from(path: str) -> str:
    return "../" * path.count("/")


def _safe(name: str) -> str:
    return name if PAGE_ID.fullmatch(name) else sha256(name)[:24]
