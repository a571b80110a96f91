"""Print how much faster a tagger is on many sentences at once, and how it grows, for docs/performance.md."""

import tracemalloc
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from benchmarks.timing import interleaved, print_row
from helpers.datasets import corpora
from helpers.tagger import train_tagger


def peak(run: Callable[[], object]) -> int:
    tracemalloc.start()
    run()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size


def main() -> None:
    train, dev, test = corpora.conll2002()
    tagger = train_tagger(train[:2000], dev[:200], epochs=3, features=False)
    sentences = [sentence.tokens for sentence in test]
    texts, n_tokens = [" ".join(tokens) for tokens in sentences], sum(map(len, sentences))
    pairs: dict[str, dict[str, Callable[[], object]]] = {
        "`predict`": {
            "alone": lambda: [tagger.predict([tokens])[0] for tokens in sentences],
            "together": lambda: tagger.predict(sentences),
        },
        "`annotate`, against `annotate_all`": {
            "alone": lambda: [
                [row[1:4] for row in tagger.annotate(text).to_numpy().tolist()] for text in texts
            ],
            "together": lambda: [[list(span[:3]) for span in spans] for spans in tagger.annotate_all(texts)],
        },
    }
    print_row("Work", "One call each", "All in one call", "Ratio", "Same answers")
    print_row(*["---"] * 5)
    for name, ways in pairs.items():
        same, seconds = ways["alone"]() == ways["together"](), interleaved(ways, rounds=3)
        speeds = (f"{n_tokens / each:,.0f} tokens/s" for each in seconds.values())
        print_row(
            name, *speeds, f"{seconds['alone'] / seconds['together']:.1f}×", "yes" if same else "**no**"
        )

    def annotate(copies: int) -> None:
        deque(tagger.annotate_all(islice(cycle(texts), copies * len(texts))), maxlen=0)

    seconds = interleaved({"small": partial(annotate, 2), "large": partial(annotate, 20)}, rounds=1)
    time, memory = (
        seconds["large"] / seconds["small"],
        peak(partial(annotate, 20)) / peak(partial(annotate, 2)),
    )
    print(f"\nTen times the texts: {time:.1f}× the time, {memory:.2f}× the memory.")


if __name__ == "__main__":
    main()
