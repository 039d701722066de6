"""A small shop of kettle pages, and the steps that a host takes through it."""

from support.canvas import Canvas, folder, link
from support.web import article

FILLER = (
    "Our staff used the kettle every morning for a month in the office kitchen, and wrote down "
    "what they noticed about its handle, its lid and the noise that it makes."
)
FACTS = {
    "small": "The small kettle costs $10 and holds one litre of water.",
    "large": "The large kettle boils two litres in four minutes.",
    "review": "We paid $12 for the small kettle in March.",
}
SECRETS = ("note-secret", "tag-secret", "card-secret", "text-secret")


def stock(web):
    """Put the pages on `web`, and return their URLs by name."""
    for name, fact in FACTS.items():
        web[f"/{name}"] = article(f"Kettle {name}", fact, FILLER)
    return {name: web.url(f"/{name}") for name in FACTS}


def kettle_canvas(urls, *more):
    """Two joined cards in a group. The small kettle's page is bookmarked in both."""
    canvas = Canvas("kitchen")
    small = link(urls["small"], "Small", note="note-secret", tags=["tag-secret"])
    kettles = canvas.card(
        "Kettles", [small, folder("Big", [link(urls["large"], "Large")])], description="card-secret"
    )
    tests = canvas.card("Tests", [link(urls["review"]), link(urls["small"] + "#top"), *more])
    canvas.group("Shopping", kettles, tests)
    canvas.edge(tests, kettles, "about")
    canvas.edge(kettles, canvas.text("text-secret"))
    return canvas


def start(cli, urls, *options):
    named = (word for url in urls for word in ("--url", url))
    return cli("research", "start", *named, *options)["research"]


def fetch(cli, *words):
    """The source of each URL, by the last part of its path."""
    items = cli("research", "fetch", "--allow-private", *words)["items"]
    return {item["url"].rpartition("/")[2]: item["source"] for item in items}


def accept(cli, *sources):
    for source in sources:
        cli("source", "accept", source, "--by", "tester", "--reason", "Read it")


def claim(cli, source, quote, *options):
    return cli("claim", "add", "--text", quote, "--source", source, "--quote", quote, *options)[
        "claim"
    ]


def gaps(result):
    return {gap["code"]: gap["items"] for gap in result["gaps"]}
