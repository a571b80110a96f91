"""The benchmark of taggers over pretrained encoders, on whole corpora. It fetches two larger models."""

from benchmarks.pretrained_taggers import runs
from scripts.recorded import record

if __name__ == "__main__":
    record("pretrained_scores", runs())
