"""Other answers to the logistic regression lab. RIGHT and WRONG are explained in tests/publius_checks/test_tasks.py."""

RIGHT = {}
WRONG = {}

RIGHT["build_vocabulary"] = """
def build_vocabulary(documents, min_documents):
    words = np.unique(sum(documents, []))
    kept = [word for word in words if sum(word in tokens for tokens in documents) >= min_documents]
    return dict(reversed(list(zip(kept, np.arange(len(kept))))))
"""
WRONG["build_vocabulary"] = [
    ("set(tokens)", "tokens", "counting occurrences"),
    (">= min_documents", "> min_documents", "exactly min_documents"),
    ("enumerate(kept)", "enumerate(kept, 1)", "numbered from 0"),
    (">= min_documents)", ">= min_documents)[::-1]", "Not yet"),
]

RIGHT["count_matrix"] = """
from scipy.sparse import csr_matrix
def count_matrix(documents, vocabulary):
    rows = [[vocabulary[word] for word in tokens if word in vocabulary] for tokens in documents]
    columns, ends = sum(rows, []), np.cumsum([0, *map(len, rows)])
    return csr_matrix(([1] * len(columns), columns, ends), shape=(len(rows), len(vocabulary)))
"""
WRONG["count_matrix"] = [
    ("values.append(count)", "values.append(1)", "should count it"),
    ("shape=shape, ", "", "Give csr_array the shape"),
    ("if word in vocabulary", "if True", "missing from the vocabulary"),
    ("dtype=float)", "dtype=float).toarray()", "Return a csr_array"),
    ("dtype=float)", "dtype=np.int8)", "300 times"),
]

RIGHT["binary_loss"] = """
from math import exp, log
def binary_loss(logits, y):
    margins = [z if label else -z for z, label in zip(logits, y)]
    return sum(log(1 + exp(-m)) if m > 0 else log(1 + exp(m)) - m for m in margins) / len(y)
"""
WRONG["binary_loss"] = [
    ("losses.mean()", "losses.sum()", "That is the sum"),
    ("large_part + remainder", "np.log(1 + np.exp(logits))", "np.exp overflows"),
    ("losses.mean()", "-np.log(np.exp(-losses) + 1e-15).mean()", "Clipping"),
    ("y * logits", "(1 - y) * logits", "labels are swapped"),
]

RIGHT["binary_objective"] = """
def binary_objective(X, y, weights, bias):
    with_ones = np.column_stack([X.toarray(), np.ones(len(y))])
    logits = with_ones @ [*weights, bias]
    slopes = ((1 / (1 + np.exp(-logits)) - y)[:, None] * with_ones).mean(axis=0)
    return [binary_loss(logits, y), slopes[:-1], slopes[-1]]
"""
WRONG["binary_objective"] = [
    ("probabilities - y", "y - probabilities", "wrong way"),
    (" / len(y)", "", "divide the weights' gradient"),
    ("errors.mean()", "errors.sum()", "not their sum"),
    ("weights + bias", "weights", "bias is missing"),
    (
        "np.where(logits >= 0, 1, shrunk) / (1 + shrunk)",
        "np.exp(logits) / (1 + np.exp(logits))",
        "np.exp overflows",
    ),
]

RIGHT["numerical_gradient"] = """
def numerical_gradient(function, point, step):
    moved, slopes = point.flatten(), []
    for n, value in enumerate(point.flat):
        ends = []
        for moved[n] in (value - step, value + step, value):
            ends.append(function(moved.reshape(point.shape)))
        slopes.append((ends[1] - ends[0]) / step / 2)
    return np.reshape(slopes, point.shape)
"""
WRONG["numerical_gradient"] = [
    ("(2 * step)", "step", "2 * step apart"),
    ("function(below)) / (2 * step)", "function(point)) / step", "one side only"),
    ("point.copy(), point.copy()", "point, point.copy()", "changed its argument `point`"),
    ("return gradient", "return gradient.ravel()", "shape of point"),
]

RIGHT["minibatches"] = """
def minibatches(n_rows, batch_size, rng):
    waiting = sorted(range(n_rows), key=lambda _: rng.random())
    while waiting:
        yield sorted(waiting[-batch_size:])
        del waiting[-batch_size:]
"""
WRONG["minibatches"] = [
    ("rng.permutation(n_rows)", "np.arange(n_rows)", "Shuffle the rows"),
    ("rng.permutation", "np.random.default_rng(0).permutation", "do not make your own"),
    ("rng.permutation", "np.random.permutation", "same seed gave different"),
    ("order[start:", "rng.permutation(n_rows)[start:", "used twice"),
    ("range(0, n_rows,", "range(0, n_rows - batch_size + 1,", "left out"),
    ("range(0, n_rows,", "range(0, n_rows + 1,", "should have the sizes"),
]

RIGHT["sgd_epoch"] = """
def sgd_epoch(objective, X, y, weights, bias, batches, learning_rate, strength):
    weights, bias = np.array(weights), np.array(bias)
    for rows in map(sorted, batches):
        slopes = objective(X=X[rows, :], y=y.take(rows), weights=weights, bias=bias)
        weights *= 1 - 2 * learning_rate * strength
        weights -= learning_rate * slopes[1]
        bias -= learning_rate * slopes[2]
    return [weights, bias]
"""
WRONG["sgd_epoch"] = [
    ("2 * strength", "strength", "The 2 is missing"),
    ("* bias_gradient", "* (bias_gradient + 2 * strength * bias)", "bias has no penalty"),
    ("X[rows], y[rows]", "X, y", "whole training set"),
    ("weights = weights -", "weights -=", "changed its argument `weights`"),
    ("bias = bias -", "bias -=", "changed its argument `bias`"),
    ("    return weights", "        return weights", "Not yet"),
]

RIGHT["early_stopping"] = """
def early_stopping(run_epoch, dev_loss, model, max_epochs, patience):
    models, best = [model], 0
    while len(models) - 1 < max_epochs and len(models) - 1 - best < patience:
        models.append(run_epoch(models[-1]))
        best = min(best, len(models) - 1, key=lambda epoch: dev_loss(models[epoch]))
    return models[best], np.array([dev_loss(each) for each in models])
"""
WRONG["early_stopping"] = [
    ("return best_model", "return model", "last model"),
    ("loss < best_loss", "loss <= best_loss", "A tie"),
    ("== patience", "> patience", "one epoch too long"),
    ("            epochs_since_best = 0\n", "", "back to 0"),
    ("loss < best_loss", "loss < losses[-2]", "best so far"),
    ("loss < best_loss", "not loss >= best_loss", "NaN"),
    ("losses = [best_loss]", "losses = []", "starting model"),
]

RIGHT["fit"] = """
def fit(objective, train, dev, model, settings, rng):
    rate, strength, size = (settings[key] for key in ("learning_rate", "strength", "batch_size"))
    plans = iter([minibatches(train[0].shape[0], size, child) for child in rng.spawn(settings["max_epochs"])])
    return early_stopping(
        run_epoch=lambda old: sgd_epoch(objective, *train, *old, next(plans), learning_rate=rate, strength=strength),
        dev_loss=lambda old: objective(*dev, *old)[0],
        model=model, max_epochs=settings["max_epochs"], patience=settings["patience"],
    )
"""
WRONG["fit"] = [
    ("objective(*dev,", "objective(*train,", "needs the dev set"),
    ("X, y = train", "X, y = dev", "steps on the dev set"),
    ('"batch_size"], rng)', '"batch_size"], np.random.default_rng(0))', "new minibatches"),
    ('settings["batch_size"]', "len(y)", "single step"),
    ("return loss\n", 'return loss + settings["strength"] * (weights ** 2).sum()\n', "no penalty"),
]

RIGHT["log_softmax"] = """
from math import exp, log
def log_softmax(logits):
    return [[z - max(row) - log(sum(exp(other - max(row)) for other in row)) for z in row] for row in logits]
"""
WRONG["log_softmax"] = [
    ("axis=1", "axis=0", "each column"),
    (" - logits.max(axis=1, keepdims=True)", "", "Subtract each row's largest"),
    ("logits.max(axis=1, keepdims=True)", "logits.max()", "largest logit of the whole table"),
    ("shifted - np.log(totals)", "np.log(np.exp(shifted) / totals)", "rounded to 0"),
]

RIGHT["softmax_objective"] = """
def softmax_objective(X, y, weights, bias):
    parts = []
    for counts, label in zip(X.toarray(), y):
        (logs,) = log_softmax(np.array([counts @ weights + bias]))
        errors = np.exp(logs) - np.eye(len(bias))[label]
        parts.append((-logs[label], np.outer(counts, errors), errors))
    return [np.mean(part, axis=0) for part in zip(*parts)]
"""
WRONG["softmax_objective"] = [
    (" / len(y)", "", "divide the weights' gradient"),
    ("errors.mean(axis=0)", "errors.mean()", "result[2]"),
    ("errors[examples, y]", "errors[:, y]", "the weights' gradient, the bias's gradient"),
    (
        "-log_probabilities[examples, y].mean()",
        "-np.log(np.exp(log_probabilities[examples, y])).mean()",
        "rounded to 0",
    ),
]

RIGHT["attribute_blocks"] = """
def attribute_blocks(train, dev, new_documents):
    vocabulary = build_vocabulary(train.documents, 10)
    X, y = count_matrix(train.documents, vocabulary).sqrt(), np.searchsorted(AUTHORS, train.authors)
    model, rng = (np.zeros((X.shape[1], 3)), np.zeros(3)), np.random.default_rng(1)
    for _ in range(12):
        model = sgd_epoch(softmax_objective, X, y, *model, minibatches(len(y), 32, rng), 0.1, 0.001)
    return np.array(AUTHORS)[(count_matrix(new_documents, vocabulary).sqrt() @ model[0] + model[1]).argmax(axis=1)]
"""
WRONG["attribute_blocks"] = [
    ("    vocabulary =", "    return ['Hamilton'] * len(new_documents)\n    vocabulary =", "○"),
    ("count_matrix(new_documents,", "count_matrix(train.documents,", "one label for each new block"),
    (
        "[AUTHORS[number] for number in logits.argmax(axis=1)]",
        "logits.argmax(axis=1)",
        "not one of the labels",
    ),
]
