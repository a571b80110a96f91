"""Print how much faster a tagger is on many sentences at once, and how it grows, for docs/performance.md."""

import tracemalloc
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from benchmarks.timing import interleaved, print_row
from helpers.datasets import corpora
from helpers.tagger import Tagger, train_tagger


def compare(corpus: str, tagger: Tagger, sentences: list[list[str]]) -> None:
    texts, n_tokens = [" ".join(tokens) for tokens in sentences], sum(map(len, sentences))
    pairs: dict[str, dict[str, Callable[[], object]]] = {
        "`predict`": {
            "alone": lambda: [tagger.predict([tokens])[0] for tokens in sentences],
            "together": lambda: tagger.predict(sentences),
        },
        "`annotate`, `annotate_all`": {
            "alone": lambda: [tagger.annotate(text).to_numpy()[:, 1:4].tolist() for text in texts],
            "together": lambda: [[list(span[:3]) for span in spans] for spans in tagger.annotate_all(texts)],
        },
    }
    for name, ways in pairs.items():
        same, seconds = ways["alone"]() == ways["together"](), interleaved(ways, rounds=5)
        speeds = (f"{n_tokens / each:,.0f}" for each in seconds.values())
        ratio = seconds["alone"] / seconds["together"]
        print_row(corpus, name, *speeds, f"{ratio:.1f}×", "yes" if same else "**no**")


def growth(tagger: Tagger, texts: list[str]) -> None:
    def annotate(copies: int) -> None:
        deque(tagger.annotate_all(islice(cycle(texts), copies * len(texts))), maxlen=0)

    def peak(copies: int) -> int:
        tracemalloc.start()
        annotate(copies)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    seconds = interleaved({"small": partial(annotate, 2), "large": partial(annotate, 20)}, rounds=1)
    time, memory = seconds["large"] / seconds["small"], peak(20) / peak(2)
    print(f"\nTen times the texts: {time:.1f}× the time, {memory:.2f}× the memory.")


if __name__ == "__main__":
    print_row(
        "Test set", "Call", "Tokens a second, one call each", "All in one call", "Ratio", "Same answers"
    )
    print_row(*["---"] * 6)
    for name, load in {"CoNLL-2000": corpora.conll2000, "CoNLL-2002": corpora.conll2002}.items():
        train, dev, test = load()
        trained = train_tagger(train[:2000], dev[:200], epochs=3, features=False)
        compare(name, trained, [sentence.tokens for sentence in test])
    growth(trained, [" ".join(sentence.tokens) for sentence in test])
