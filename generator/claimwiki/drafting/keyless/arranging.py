"""Ordering a page's claims under a lead and headings."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from claimwiki.drafting.keyless import headings, titles, words
from claimwiki.drafting.keyless.choosing import Choice
from claimwiki.drafting.keyless.comparing import Point
from claimwiki.drafting.keyless.documents import Document

MAX_SECTIONS = 8
ONLY_A_LEAD = 4
"""So few claims need no headings."""

Groups = dict[str, list[Point]]


@dataclass(frozen=True)
class Part:
    """A section to be. Each run is one source's sentences, in that source's order."""

    heading: str
    runs: list[list[Point]]


def arrange(choice: Choice, documents: Sequence[Document], topic: str, language: str) -> list[Part]:
    disputed = [side for dispute in choice.disputes for side in dispute.sides]
    agreed = [point for point in choice.points if point not in disputed]
    lead = agreed if len(agreed) <= ONLY_A_LEAD else _lead(agreed, topic)
    groups = _groups([point for point in agreed if point not in lead], topic, language)
    order = [*dict.fromkeys([point.sentence.document for point in lead[:1]] + list(documents))]
    parts = [Part(name, _runs(points, order)) for name, points in {"": lead, **groups}.items()]
    differing = headings.say("Where sources differ", language)
    parts.append(Part(differing, [[side] for side in disputed]))
    return [part for part in parts if part.runs]


def _lead(points: list[Point], topic: str) -> list[Point]:
    """The sentences that say best what the topic is. `points` come best first."""
    about = frozenset(words.keywords(topic))

    def fitness(point: Point) -> float:
        sentence = point.sentence
        opening = frozenset(words.keywords(sentence.text)[:4])
        title = frozenset(words.keywords(sentence.document.title))
        return (
            sentence.score
            + 2.0 * words.overlap(about, opening)
            + 1.0 * words.overlap(about, sentence.keywords)
            + 2.0 * words.dice(about, title)
            + 0.5 * sentence.verdict.defines
        )

    first = max(points, key=fitness)
    own = [p for p in points if p.sentence.document is first.sentence.document and p is not first]
    # A source's last sentence would stand alone under a heading, far from its first.
    following = [p for p in own if len(own) == 1 or p.sentence.headings == first.sentence.headings]
    return [first, *sorted(following, key=lambda point: point.sentence.start)[:1]]


def _runs(points: list[Point], order: list[Document]) -> list[list[Point]]:
    by_source = _grouped(points, lambda point: point.sentence.document.source.id)
    runs = [sorted(own, key=lambda point: point.sentence.start) for own in by_source.values()]
    runs.sort(key=lambda run: order.index(run[0].sentence.document))
    return [part for run in runs for part in _paragraphs(run)]


def _paragraphs(run: list[Point]) -> Iterable[list[Point]]:
    size = math.ceil(len(run) / math.ceil(len(run) / 4))
    return (run[at : at + size] for at in range(0, len(run), size))


def _grouped(points: Iterable[Point], name: Callable[[Point], str]) -> Groups:
    groups: Groups = defaultdict(list)
    for point in points:
        groups[name(point)].append(point)
    return dict(groups)


def _groups(points: list[Point], topic: str, language: str) -> Groups:
    """By the owner's subfolders, by a lone source's headings, by aspect, or else by subject."""
    points = sorted(points, key=lambda p: (p.sentence.document.number, p.sentence.start))
    documents = list(dict.fromkeys(point.sentence.document for point in points))
    by_folder = _grouped(points, lambda point: point.sentence.document.folder)
    if named := _settled(by_folder, language, rest="Key points"):
        return named
    if len(documents) == 1 and (named := _by_heading(points, language)):
        return named
    if _share_a_subject(documents, points, topic):
        return _by_aspect(points, language)
    return _by_subject(documents, points, topic, language)


def _settled(groups: Groups, language: str, rest: str = "More") -> Groups | None:
    """Gather unnamed and one-sentence groups under `rest`. None if too little is left named."""
    large = sorted((name for name in groups if name), key=lambda name: -len(groups[name]))
    smallest = 1 if len(groups) <= 3 else 2
    kept = [name for name in large[:MAX_SECTIONS] if len(groups[name]) >= smallest]
    named = {name: points for name, points in groups.items() if name in kept}
    left = [point for name, points in groups.items() if name not in kept for point in points]
    if len(groups) < 2 or sum(map(len, named.values())) < len(left):
        return None
    heading = headings.say(rest, language)
    others = {heading: named.pop(heading, []) + left}
    return others | named if rest == "Key points" else named | others


def _by_heading(points: list[Point], language: str) -> Groups | None:
    for depth in range(3):
        groups = _grouped(points, _heading_at(depth, points[0].sentence.document.title))
        if len(groups) > 2 and (named := _settled(groups, language)):
            return named
    return None


def _heading_at(depth: int, title: str) -> Callable[[Point], str]:
    def heading(point: Point) -> str:
        name = "".join(point.sentence.headings[depth : depth + 1])
        return name if len(name) <= titles.MAX_HEADING and name != title else ""

    return heading


def _share_a_subject(documents: list[Document], points: list[Point], topic: str) -> bool:
    """Whether the sources are about one thing, so that their titles would tell nothing apart."""
    about = set(words.keywords(topic))
    if len(documents) == 1 or sum(each.is_short for each in documents) > len(documents) / 2:
        return True
    titled = sum(not about.isdisjoint(words.keywords(each.title)) for each in documents)
    said = sum(not about.isdisjoint(point.sentence.keywords) for point in points)
    return titled >= 0.7 * len(documents) and said >= 0.7 * len(points)


def _by_aspect(points: list[Point], language: str) -> Groups:
    found = _grouped(points, lambda p: headings.aspect(p.sentence.text, p.sentence.verdict.defines))
    groups: Groups = {name: [] for name in headings.ORDER}
    for name, own in found.items():
        groups[name if len(own) > 1 else "Key points"] += own
    return {headings.say(name, language): own for name, own in groups.items()}


def _by_subject(
    documents: list[Document], points: list[Point], topic: str, language: str
) -> Groups:
    """A section for each source that has enough to say, and for each cluster of the others."""
    own = {each: [p for p in points if p.sentence.document is each] for each in documents}
    rarity = words.rarity(each.counts for each in documents)
    gists = {each: each.gist(rarity) for each in documents}
    likeness = {
        (one, other): words.cosine(gists[one], gists[other])
        + 0.3 * bool(titles.shared([one.title, other.title], 1, topic))
        for one, other in combinations(documents, 2)
    }
    likeness |= {(other, one): value for (one, other), value in likeness.items()}

    def size(cluster: list[Document]) -> int:
        return sum(len(own[each]) for each in cluster)

    def closeness(pair: tuple[list[Document], list[Document]]) -> float:
        mean = math.fsum(likeness[a, b] for a in pair[0] for b in pair[1]) / math.prod(
            map(len, pair)
        )
        return mean / math.sqrt(size(pair[0]) + size(pair[1]))

    clusters = [[each] for each in documents]
    while len(clusters) > 1:
        crowded = len(clusters) > MAX_SECTIONS
        pairs = [p for p in combinations(clusters, 2) if crowded or min(map(size, p)) < 2]
        if not pairs:
            break
        kept, merged = max(pairs, key=closeness)
        clusters.remove(merged)
        kept += merged
    groups: Groups = defaultdict(list)
    for cluster in clusters:
        names = [each.title for each in sorted(cluster, key=lambda each: each.number)]
        groups[_name(names, topic, language)] += (p for each in cluster for p in own[each])
    more = headings.say("More", language)
    return dict(sorted(groups.items(), key=lambda group: group[0] == more))


def _name(names: list[str], topic: str, language: str) -> str:
    whole = titles.listed(names, width=1000)
    phrase = titles.shared(names, 1, topic)
    if len(whole) <= (titles.MAX_HEADING if phrase is None else 30) or len(set(names)) == 1:
        return titles.listed(names)
    return phrase or titles.shared(names, 0.6, topic) or titles.listed(names)
