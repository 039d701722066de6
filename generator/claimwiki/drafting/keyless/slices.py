"""Cutting a flat heap of bookmarks into subpages by subject. A bookmark stays where it was put."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from claimwiki.base import urls
from claimwiki.drafting.keyless import titles, words
from claimwiki.record.models import MAX_CLAIMS

FIRST_SIZE = 16
"""The most that a new slice gets, which leaves it room to grow."""
SMALLEST = 5
NAME_WIDTH = 50


@dataclass
class Slice:
    name: str
    urls: list[str]


def assign(titled: Mapping[str, str], slices: dict[int, Slice], topic: str) -> None:
    """Put each URL that is in no slice into one. `titled` holds every URL's title."""
    placed = {url for each in slices.values() for url in each.urls}
    left = [url for url in sorted(titled) if url not in placed]
    if slices and len(left) < 2 * SMALLEST:
        left = [url for url in left if not _join_nearest(url, titled, slices)]
    for new in _by_subject(left, titled, topic):
        slices[max(slices, default=0) + 1] = new


def _join_nearest(url: str, titled: Mapping[str, str], slices: dict[int, Slice]) -> bool:
    def subject(member: str) -> frozenset[str]:
        return frozenset(words.keywords(f"{titled.get(member, '')} {member}"))

    def nearness(each: Slice) -> tuple[bool, float]:
        named = set(words.keywords(each.name)) <= subject(url)
        return named, max(words.dice(subject(url), subject(member)) for member in each.urls)

    roomy = [each for each in slices.values() if 0 < len(each.urls) < MAX_CLAIMS]
    if roomy:
        max(roomy, key=nearness).urls.append(url)
    return bool(roomy)


def _by_subject(left: list[str], titled: Mapping[str, str], topic: str) -> list[Slice]:
    """A slice for each phrase that several titles share. The rest go by site and path."""
    about = set(words.keywords(topic))
    holders: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for url in left:
        for phrase in titles.phrases(titled[url]):
            if not about.issuperset(phrase):
                holders[phrase].append(url)
    made: list[Slice] = []
    free = set(left)
    for phrase in sorted(holders, key=lambda phrase: (-len(holders[phrase]), -len(phrase))):
        members = [url for url in holders[phrase] if url in free]
        if SMALLEST <= len(members) <= min(MAX_CLAIMS - 4, 0.8 * len(left)):
            made.append(
                Slice(titles.capitalised(titles.phrases(titled[members[0]])[phrase]), members)
            )
            free -= set(members)
    rest = [url for url in left if url in free]
    sites = Counter(map(urls.host, rest))
    by_site: defaultdict[str, list[str]] = defaultdict(list)
    for url in rest:
        own_slice = len(sites) > 1 and sites[urls.host(url)] >= SMALLEST
        by_site[urls.host(url) if own_slice else ""].append(url)
    for site, members in by_site.items():
        made += _evenly(members, titled, topic, site.removeprefix("www."))
    return made


def _evenly(members: list[str], titled: Mapping[str, str], topic: str, site: str) -> list[Slice]:
    number = math.ceil(len(members) / FIRST_SIZE)
    made = []
    for at in range(number):
        part = members[at * len(members) // number : (at + 1) * len(members) // number]
        names = [titled[url] for url in part]
        subject = (titles.shared(names, 0.7, topic) or site) if number == 1 else None
        made.append(Slice(subject or titles.listed(names, NAME_WIDTH), part))
    return made
