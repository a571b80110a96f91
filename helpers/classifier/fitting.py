"""The weights of the default classifier: the sum of three linear models, which make different mistakes.

`truth` has a row for each text and a column for each class. docs/training.md says how the recipe was chosen.
"""

import warnings

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

PENALTY = 0.15  # scikit-learn's C, for two kinds of feature that each have length 1
VECTOR_PENALTY = 0.5
BAYES_SHARE = 0.75
Weights = tuple[np.ndarray, np.ndarray]  # shapes (columns, classes) and (classes,)


def fit_counts(rows: sparse.csr_array, truth: np.ndarray, several: bool) -> Weights:
    """A support vector machine, another on features that Naive Bayes has weighted, and Naive Bayes itself."""
    rows = _for_liblinear(rows)
    present = sparse.csr_array((np.ones(rows.nnz), rows.indices, rows.indptr), rows.shape)
    n_with, mass, energy = present.sum(axis=0), rows.sum(axis=0), (rows * rows).mean(axis=0)
    weights, bias = np.zeros((2, rows.shape[1], truth.shape[1]), np.float32), np.zeros(truth.shape[1])
    for column, (is_member, importance) in enumerate(_each_class(truth, several)):
        inside = is_member @ present
        telling = np.abs(_log_shares(inside + 1) - _log_shares(n_with - inside + 1))
        telling *= np.sqrt(energy.sum() / max(energy @ telling**2, 1e-12))
        for scale in (np.ones(len(telling)), telling):
            scaled = sparse.csr_array(
                (rows.data * scale[rows.indices], rows.indices, rows.indptr), rows.shape
            )
            its_weights, its_bias = _machine(scaled, is_member, importance, PENALTY)
            weights[0, :, column] += its_weights * scale / 2
            bias[column] += its_bias / 2
        # Complement Naive Bayes: a class is likely where the other classes' words are unlikely.
        weights[1, :, column] = _log_shares(mass + 0.04) - _log_shares(mass - is_member @ rows + 0.04)
    if truth.shape[1] == 2 and not several:
        weights[0, :, 1], bias[1] = -weights[0, :, 0], -bias[0]
        weights[1, :, 1] = _log_shares(mass + 0.04) - _log_shares(truth[:, 0] @ rows + 0.04)
    machines, bayes = weights
    return machines + BAYES_SHARE * _spread(rows @ machines) / _spread(rows @ bayes) * bayes, bias


def fit_vectors(rows: np.ndarray, truth: np.ndarray, several: bool) -> Weights:
    """One support vector machine. Some encoders give every text nearly the same vector, so spread them."""
    centre = rows.mean(axis=0)
    size = max(np.sqrt(rows.var(axis=0).sum()), 1e-6)
    weights, bias = np.zeros((rows.shape[1], truth.shape[1])), np.zeros(truth.shape[1])
    for column, (is_member, importance) in enumerate(_each_class(truth, several)):
        weights[:, column], bias[column] = _machine(
            (rows - centre) / size, is_member, importance, VECTOR_PENALTY
        )
    if truth.shape[1] == 2 and not several:
        weights[:, 1], bias[1] = -weights[:, 0], -bias[0]
    return weights / size, bias - centre @ weights / size


def _each_class(truth: np.ndarray, several: bool) -> list[tuple[np.ndarray, np.ndarray]]:
    """Who is in it, and a weight for each text by which all classes count alike. Of two, one is enough."""
    if several:
        shares = truth.mean(axis=0).clip(1e-6, 1 - 1e-6)
        return [
            (each, np.where(each, 0.5 / p, 0.5 / (1 - p))) for each, p in zip(truth.T, shares, strict=True)
        ]
    importance = len(truth) / truth.shape[1] / (truth @ truth.sum(axis=0))
    return [(each, importance) for each in truth.T[: 1 if truth.shape[1] == 2 else None]]


def _machine(rows: object, is_member: np.ndarray, importance: np.ndarray, penalty: float) -> Weights:
    if is_member.all() or not is_member.any():  # as a small fold may leave it
        return np.zeros(1), np.array(2.0 * is_member[0] - 1)
    with warnings.catch_warnings(action="ignore"):  # it is near enough, even if it has not converged
        fitted = LinearSVC(C=penalty, tol=0.01, dual=True, random_state=0).fit(rows, is_member, importance)
    return fitted.coef_[0], fitted.intercept_[0]


def _log_shares(counts: np.ndarray) -> np.ndarray:
    return np.log(counts / counts.sum())


def _spread(scores: np.ndarray) -> float:
    return max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-9)


def _for_liblinear(rows: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(
        (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape
    )
