"""Lesson 5: the rankings that survive equal tuning, and the leak."""

QUOTED = [
    ("81.50 82.90", "on_counts, at_defaults.loc['presence', 'Naive Bayes']"),
    ("80.05 85.90", "at_defaults.loc['TF-IDF', 'logistic'], tuned.loc['TF-IDF', 'logistic']"),
    ("83.50 87.15 85.80", "tuned.loc['presence']"),
    ("1.32", "biases['logistic']"),
    ("81.50%", "on_counts"),
    ("88.6 65.5", "curves['add-one', 30]"),
    ("95.0×2", "curves['add-one', sizes[-1]]['multinomial']"),
    ("87.5", "curves['tuned', sizes[-1]]['Bernoulli']"),
    ("0.5×4 1.5", "0.5, 1.5"),
    ("0.4 0.5", "0.4, 0.5"),
]

OTHER_ANSWERS = {
    "vocabulary_of": [
        """
def vocabulary_of(counts, train, fewest):
    _, columns = counts[np.flatnonzero(train)].nonzero()
    return list(np.bincount(columns, minlength=counts.shape[1]) >= fewest)
"""
    ],
}


def claim_the_live_search_is_the_recorded_one(searched_accuracy, fold_accuracy):
    assert abs(100 * searched_accuracy - fold_accuracy.loc[1, "logistic on TF-IDF"]) <= 1


def claim_tuning_matters_only_for_logistic_on_tf_idf(at_defaults, tuned):
    change = (tuned.loc[at_defaults.index] - at_defaults).stack()
    assert change["TF-IDF", "logistic"] > 5 and change.drop([("TF-IDF", "logistic")]).abs().max() < 1
    assert tuned.stack().nlargest(2).index.tolist() == [("presence", "logistic"), ("TF-IDF", "logistic")]


def claim_only_tf_idf_cannot_be_ranked(leads):
    assert leads.index[leads["95% interval from"] < 0].tolist() == [
        "logistic on presence, over logistic on TF-IDF"
    ]


def claim_the_leak_finds_a_pattern_in_noise(selection):
    shuffled = selection.drop(columns="real labels")
    assert shuffled.loc["chosen inside the folds"].between(47, 53).all()
    assert shuffled.loc["chosen once"].between(85, 90).all()
    assert selection.loc["chosen once", "real labels"] > 89.45


def claim_topic_is_easier_with_as_few_texts(fewer_scores, on_counts):
    assert 10 < min(fewer_scores) - on_counts < 15
