"""Made-up shop orders in English, and a tagger's slips on them."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from helpers.spans import Span, to_tags
from helpers.spans.schemes import tag_set

_TAGS = tag_set(["DIST", "PROD", "PRICE"])


class Order(NamedTuple):
    tokens: list[str]
    spans: list[Span]

    @property
    def tags(self) -> list[str]:
        return to_tags(self.spans, len(self.tokens))


def fill(template: str, rng: Random) -> Order:
    """Put a phrase in place of each DIST, PROD and PRICE."""
    colours = rng.sample(["red", "blue", "green", "white", "black"], 2)
    things = rng.sample(["sari", "shirt", "scarf", "shawl", "bag"], 2)
    order = Order([], [])
    for slot in template.split():
        if slot == "DIST":
            phrase = [rng.choice(["Dhaka", "Khulna", "Sylhet", "Bogura", "Pabna"])]
        elif slot == "PROD":
            phrase = [colours.pop(), *rng.choice([[], ["cotton"], ["silk"]]), things.pop()]
        elif slot == "PRICE":
            phrase = [str(rng.randrange(300, 1000, 50)), "taka"]
        else:
            order.tokens.append(slot)
            continue
        order.spans.append(Span(slot, len(order.tokens), len(order.tokens) + len(phrase)))
        order.tokens.extend(phrase)
    return order


def spoil(tags: list[str], slips: int, rng: Random) -> list[str]:
    places = rng.sample(range(len(tags)), slips)
    return [
        rng.choice([other for other in _TAGS if other != tag]) if place in places else tag
        for place, tag in enumerate(tags)
    ]


def written(spans: Iterable[Span]) -> str:
    return ", ".join(f"{label}({start},&nbsp;{end})" for label, start, end in spans)
