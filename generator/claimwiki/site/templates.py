"""The Jinja templates of wiki pages. Every value is escaped, and none is ever a template."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimwiki.base import text, urls
from claimwiki.site import paths
from claimwiki.site.output import File
from claimwiki.site.quotes import quote_link
from claimwiki.site.words import Words
from claimwiki_verify.rendered import is_link

if TYPE_CHECKING:
    from claimwiki.site.frame import Frame, Site

_NO_MARKUP = Markup()
_NO_INDEX = Markup('<meta name="robots" content="noindex">')


class Templates:
    def __init__(self, site: Site, frame: Frame, words: Words) -> None:
        self.site = site
        self.frame = frame
        self.words = words
        self._jinja = Environment(
            loader=PackageLoader("claimwiki_theme", "pages"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            auto_reload=False,
        )
        self._jinja.globals.update(
            w=words.table, say=words.say, count=words.count, site=site, quote_link=quote_link
        )
        self._jinja.filters.update(date=words.date, host=urls.host, lang=self._lang_of)
        self._jinja.tests["link"] = is_link

    def fragment(self, template: str, /, **values: object) -> Markup:
        return Markup(self._jinja.get_template(template).render(values))

    def page(
        self,
        path: str,
        template: str,
        name: str,
        values: Mapping[str, object],
        *,
        root: str | None = None,
        listed: bool = True,
    ) -> File:
        """The page at `path`, called `name`. Search engines are asked to skip the not `listed`."""
        root = paths.root_from(path) if root is None else root
        head = _NO_MARKUP if listed else _NO_INDEX
        if listed and self.site.url:
            head = Markup('<link rel="canonical" href="{}">').format(self.address(path))
        title = f"{name} · {self.site.name}" if name else self.site.name
        main = self.fragment(template, root=root, **values)
        return path, self.frame.fill(root=root, title=title, head=head, main=main)

    def address(self, path: str) -> str:
        """A file's public address: relative to the site's root when there is no `site_url`."""
        return self.site.url + path.removesuffix("index.html") or "./"

    def lang(self, language: str) -> Markup:
        """The attribute that picks fonts and line breaking, where the site's language would not."""
        same = language == self.words.language
        return _NO_MARKUP if same else Markup(' lang="{}"').format(language)

    def _lang_of(self, words: str) -> Markup:
        return self.lang("en" if words.isascii() else text.language(words[:200]))
