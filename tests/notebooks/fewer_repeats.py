"""Kept notebooks repeat an experiment over seeds, draws, folds and epochs. Fewer repeats run the same lines.

Only what is merely shown may be cut. test_kept_notebooks.py checks that no assert or check reads it.
"""

# Lesson 05 reads a review from each of these folds.
THREE_FOLDS = {"split(fold) for fold in range(1, 11)": "split(fold) for fold in (6, 8, 10)"}
FEWER = {
    ("first_edition", "04_metrics"): {"for seed in range(3):": "for seed in range(1):"},
    ("first_edition", "05_sentiment_of_real_reviews"): THREE_FOLDS,
    ("first_edition", "07_generative_vs_discriminative"): {"progress(range(20)": "progress(range(2)"},
    ("first_edition", "08_sentiment_lexicons"): {
        "for _ in range(8)]": "for _ in range(2)]",
        "trial(n, fold) for fold in range(1, 11)": "trial(n, fold) for fold in (1, 2)",
    },
    ("first_edition", "13_hmm_memm_crf"): {
        "rate, passes=3):": "rate, passes=1):",
        "for rate in [0.1, 0.3, 1]]": "for rate in [0.3]]",
        "list(pairwise(cuts))": "list(pairwise(cuts))[:2]",
    },
    ("second_edition", "05_sentiment_of_real_reviews"): THREE_FOLDS
    | {'"tuned": [0.001, 0.01, 0.1, 1]': '"tuned": [0.1, 1]'},
    ("second_edition", "06_softmax_and_fasttext"): {
        ", seed) for seed in range(10)]": ", seed) for seed in range(2)]"
    },
    ("second_edition", "07_generative_vs_discriminative"): {"progress(range(20)": "progress(range(2)"},
    ("second_edition", "08_sentiment_lexicons"): {
        "(seed) for seed in range(10)]": "(seed) for seed in range(2)]"
    },
    ("second_edition", "13_hmm_memm_crf"): {"rate, epochs=3, seed=0": "rate, epochs=1, seed=0"},
    ("second_edition", "23_pretrained_classifiers"): {"900 // len(texts), 2, 20": "300 // len(texts), 1, 20"},
    ("second_edition", "24_pretrained_taggers"): {"n_words, 4, 30": "n_words, 2, 2"},
    ("second_edition", "logistic"): {"seed in range(3)": "seed in range(1)"},
    ("second_edition", "evaluation"): {
        "(np.arange(len(essay)), 10)": "(np.arange(len(essay)), 2)",
        "shuffled_splits(essay, 10)": "shuffled_splits(essay, 2)",
        '("shuffled essays", essay, 5)': '("shuffled essays", essay, 1)',
        "np.arange(len(essay)), 2)]:": "np.arange(len(essay)), 1)]:",
    },
    ("second_edition", "crf"): {
        "for seed in [1, 2, 3, 4]]": "for seed in [1]]",
        '["draw 1", "draw 2", "draw 3", "draw 4"]': '["draw 1"]',
    },
    ("second_edition", "bilstm_crf"): {", seed) for seed in range(3)]": ", seed) for seed in range(1)]"},
}


def with_fewer_repeats(edition, name, code):
    for many, few in FEWER.get((edition, name), {}).items():
        code = code.replace(many, few)
    return code
