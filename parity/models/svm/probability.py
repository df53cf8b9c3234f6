"""Probabilities from decision values: Platt's sigmoid per pair of classes, then coupling."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from parity.models.svm.machine import fit_pairs
from parity.models.svm.solver import Solver
from parity.rcore.arrays import Bools, Floats, Ints


def held_out_decisions(
    solver: Solver,
    x: Floats,
    leads: Bools,
    folds: Iterable[tuple[Ints, Ints]],
    cost: float,
    weights: Floats,
) -> Floats:
    """Each row's decision value from the fold, a (training, held-out) pair, that left it out."""
    decisions = np.zeros(len(x))
    for training, held_out in folds:
        if len(set(leads[training].tolist())) < 2:
            decisions[held_out] = np.sign(np.sum(2 * leads[training] - 1))
            continue
        codes, pair = 1 - leads[training], np.array([[0, 1]])
        machine = fit_pairs(solver, x[training], codes, pair, [cost], weights)
        decisions[held_out] = machine.decide(x[held_out]).ravel()
    return decisions


def fit_sigmoid(decisions: Floats, leads: Bools, ridge: float) -> Floats:
    """A and B of P(leading class) = 1 / (1 + exp(A d + B)), after Lin, Lin and Weng (2007).

    Newton's method stops early, so the `ridge` that it adds to the Hessian shows in the result.
    """
    n_leading, n_other = leads.sum(), (~leads).sum()
    targets = np.where(leads, (n_leading + 1) / (n_leading + 2), 1 / (n_other + 2))
    design = np.column_stack([decisions, np.ones(len(decisions))])

    def loss(parameters: Floats) -> float:
        z = design @ parameters
        return float(np.sum(targets * z + np.logaddexp(0, -z)))

    parameters = np.array([0, np.log((n_other + 1) / (n_leading + 1))])
    for _ in range(100):
        z = design @ parameters
        gradient = (targets - expit(-z)) @ design
        if np.abs(gradient).max() < 1e-5:
            break
        (aa, ab), (_, bb) = (design.T * expit(z) * expit(-z)) @ design + ridge * np.eye(2)
        direction = -np.array([[bb, -ab], [-ab, aa]]) @ gradient / (aa * bb - ab * ab)
        step, current, slope = 1.0, loss(parameters), gradient @ direction
        while not loss(parameters + step * direction) < current + 1e-4 * step * slope:
            step /= 2
            if step < 1e-10:
                return parameters
        parameters = parameters + step * direction
    return parameters


def pairwise_table(leading_shares: Floats, pairs: Ints) -> Floats:
    """P(i | i or j) for each row, of shape (n, n_classes, n_classes), with a zero diagonal."""
    n_classes = pairs.max() + 1
    table = np.zeros((len(leading_shares), n_classes, n_classes))
    table[:, pairs[:, 0], pairs[:, 1]] = leading_shares
    table[:, pairs[:, 1], pairs[:, 0]] = 1 - leading_shares
    return table


def _disagreement(table: Floats) -> Floats:
    """Q of Wu, Lin and Weng's (2004) second method, which minimises p'Qp over the simplex."""
    q = -table * table.transpose(0, 2, 1)
    np.einsum("nii->ni", q)[:] = (table**2).sum(axis=1)
    return q


def couple_exactly(table: Floats) -> Floats:
    n, k, _ = table.shape
    system = np.ones((n, k + 1, k + 1))
    system[:, :k, :k], system[:, k, k] = _disagreement(table), 0
    return np.linalg.solve(system, np.eye(k + 1)[k])[:, :k]


def couple_by_iteration(table: Floats) -> Floats:
    """The paper's fixed-point iteration, stopped where LIBSVM stops it."""
    n, k, _ = table.shape
    q, shares = _disagreement(table), np.full((n, k), 1 / k)
    for _ in range(max(100, k)):
        products = np.einsum("nij,nj->ni", q, shares)
        gaps = products - (shares * products).sum(axis=1, keepdims=True)
        rows = np.abs(gaps).max(axis=1) >= 0.005 / k
        if not rows.any():
            break
        p, own = shares[rows], q[rows]
        for t in range(k):
            products = np.einsum("nij,nj->ni", own, p)
            p[:, t] += ((p * products).sum(axis=1) - products[:, t]) / own[:, t, t]
            p /= p.sum(axis=1, keepdims=True)
        shares[rows] = p
    return shares
