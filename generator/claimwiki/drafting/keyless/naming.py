"""Titles that tell pages apart, and ids that stay with them."""

from collections import Counter, defaultdict
from itertools import count

from claimwiki.base.ids import short_id
from claimwiki.base.text import language
from claimwiki.drafting import pages
from claimwiki.drafting.keyless import headings, titles, tree
from claimwiki.drafting.keyless.known import Key, Known
from claimwiki.drafting.keyless.tree import Branch, Reader


class Names:
    """Hands out titles and ids. Branches come a collection at a time, overviews first."""

    def __init__(self, known: Known, read: Reader) -> None:
        self._known = known
        self._read = read
        self._holders = {page.title: key.collection for key, page in known.pages.items()}
        self._taken = {page.page for page in known.pages.values()}
        self.titles: dict[Branch, str] = {}
        self.pages: dict[Branch, str] = {}

    def add(self, branches: list[Branch]) -> None:
        whole = [branch for branch in branches if not branch.key.part]
        self._tell_apart({branch: self._name(branch) for branch in whole})
        self._tell_apart(
            {
                branch: titles.joined(self.titles[branch.parent], branch.name)
                for branch in branches
                if branch.key.part and branch.parent
            }
        )
        present = {branch.key for branch in branches}
        orphans = {
            (key.collection, page.urls_sha256): page.page
            for key, page in self._known.pages.items()
            if key not in present and not key.part
        }
        for branch in branches:
            page = self._known.pages.get(branch.key)
            # A folder that was renamed or moved is known by what it holds.
            held = branch.key.collection, tree.urls_sha256(branch.bookmarks)
            found = page.page if page else orphans.pop(held, None)
            self.pages[branch] = found or self._new_id(branch.key, self.titles[branch])
            self._taken.add(self.pages[branch])

    def _name(self, branch: Branch) -> str:
        if branch.name:
            return branch.name
        if page := self._known.pages.get(branch.key):
            return page.title
        depth = tree.shared_depth(branch.bookmarks)
        if depth > len(branch.key.folder) and (
            name := tree.telling(branch.bookmarks[0].folder[depth - 1])
        ):
            return name
        sources = (
            self._read(each.url).source for each in tree.identities(branch.bookmarks).values()
        )
        names = [titles.of_source(source) for source in sources if source]
        if not names:
            return headings.say("Bookmarks", language(" ".join(branch.qualifiers)))
        return titles.shared(names, 0.6) or titles.listed(names)

    def _tell_apart(self, names: dict[Branch, str]) -> None:
        alike: defaultdict[str, list[Branch]] = defaultdict(list)
        for branch, name in names.items():
            alike[name].append(branch)
        for name, branches in alike.items():
            collection = branches[0].key.collection
            elsewhere = self._holders.setdefault(name, collection) != collection
            if len(branches) == 1 and not elsewhere:
                self.titles[branches[0]] = name
                continue
            seen = Counter(word for branch in branches for word in set(branch.qualifiers))
            numbers = count(1 + elsewhere)
            for branch in branches:
                own = (word for word in branch.qualifiers if seen[word] == 1 and word != name)
                qualifier = next(filter(None, map(tree.telling, own)), None) or str(next(numbers))
                self.titles[branch] = f"{name} ({qualifier})"

    def _new_id(self, key: Key, title: str) -> str:
        plain = pages.slug(title)
        distinct = f"{plain}-{short_id('', *key)[:6]}"
        if plain in self._taken or self._known.is_erased(distinct):
            return distinct
        # A redacted page must not come back under another id.
        erased = self._known.is_erased(plain) and plain == "-".join(title.lower().split())
        return plain if erased or pages.page_id(self._known.wiki, title) == plain else distinct
