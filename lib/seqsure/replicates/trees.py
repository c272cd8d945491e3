"""Breiman's classification trees for two classes, grown until their leaves are pure.

As in R's randomForest, a node also becomes a leaf when none of the variables drawn for it varies there.
scikit-learn's trees draw again instead, and with genotypes among the variables that changes the proximities.
"""

from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bools, Floats, Ints
from seqsure.kernels import kernel, step


class Tree(NamedTuple):
    """Nodes, the root first. Values over a node's threshold go to `child + 1`; a leaf has no child (0)."""

    variable: Ints
    threshold: Floats
    child: Ints

    def leaves(self, table: Floats) -> Ints:
        """The leaf of each row of a (rows, variables) table."""
        leaves = np.empty(len(table), np.int32)
        _descend(self, table, leaves)
        return leaves


class _Cases(NamedTuple):
    values: Floats  # (variables, cases)
    weight: Floats
    first_class: Floats  # the weight, or 0 for a case of the other class
    order: Ints  # each variable's cases by value; a node's are one stretch of every row
    goes_left: Bools
    spare: Ints


def grow_tree(table: Floats, ranks: Ints, in_first_class: Bools, rng: np.random.Generator) -> Tree:
    """A tree of a bootstrap sample of the rows. `ranks`, of 16 bits, sort as `table` does but faster."""
    drawn = np.bincount(rng.integers(len(table), size=len(table)), minlength=len(table))
    rows, variables = np.flatnonzero(drawn), table.shape[1]
    weight, nodes = drawn[rows].astype(np.float64), 2 * len(rows)
    order = np.argsort(ranks[rows].T.copy(), axis=1, kind="stable").astype(np.uint32)
    scratch = np.empty(len(rows), np.bool_), np.empty(len(rows), np.uint32)
    cases = _Cases(table[rows].T.copy(), weight, weight * in_first_class[rows], order, *scratch)
    tree = Tree(np.zeros(nodes, np.int32), np.zeros(nodes, np.float32), np.zeros(nodes, np.int32))
    draws = rng.random((nodes, int(np.sqrt(variables))))
    used = _grow(cases, draws, np.arange(variables), np.empty((nodes, 2), np.int64), tree)
    return Tree._make(column[:used].copy() for column in tree)


@step
def _best_cut(
    cases: _Cases, variable: int, start: int, end: int, total: float, first: float
) -> tuple[float, int]:
    """The greatest Gini gain, up to a constant, and where the right side starts; -1 if nothing varies."""
    best, cut, left, left_first = -1.0, -1, 0.0, 0.0
    for at in range(start, end - 1):
        case = cases.order[variable, at]
        left, left_first = left + cases.weight[case], left_first + cases.first_class[case]
        if cases.values[variable, case] < cases.values[variable, cases.order[variable, at + 1]]:
            gain = (left_first * total - first * left) ** 2 / (left * (total - left))
            if gain > best:
                best, cut = gain, at + 1
    return best, cut


@step
def _partition(cases: _Cases, chosen: int, start: int, cut: int, end: int) -> None:
    for at in range(start, end):
        cases.goes_left[cases.order[chosen, at]] = at < cut
    for variable in range(len(cases.order)):
        left, right = np.uint64(start), np.uint64(0)
        for at in range(start, end):  # written to both sides, as a branch here would be guessed wrong
            case = cases.order[variable, np.uint64(at)]
            cases.order[variable, left] = cases.spare[right] = case
            left, right = (
                left + np.uint64(cases.goes_left[case]),
                right + np.uint64(not cases.goes_left[case]),
            )
        for at in range(end - cut):
            cases.order[variable, np.uint64(cut + at)] = cases.spare[np.uint64(at)]


@kernel
def _grow(cases: _Cases, draws: Floats, deck: Ints, spans: Ints, tree: Tree) -> int:
    spans[0, 0], spans[0, 1], nodes, node = 0, len(cases.weight), 1, -1
    while node + 1 < nodes:
        node += 1
        start, end, total, first = spans[node, 0], spans[node, 1], 0.0, 0.0
        for at in range(start, end):
            total += cases.weight[cases.order[0, at]]
            first += cases.first_class[cases.order[0, at]]
        best, cut, chosen = -1.0, -1, 0
        for turn in range(draws.shape[1] if 0 < first < total else 0):
            pick = turn + int(draws[node, turn] * (len(deck) - turn))
            deck[turn], deck[pick] = deck[pick], deck[turn]
            gain, place = _best_cut(cases, deck[turn], start, end, total, first)
            if gain > best:
                best, cut, chosen = gain, place, deck[turn]
        if cut < 0:
            continue
        below, above = (
            cases.values[chosen, cases.order[chosen, cut - 1]],
            cases.values[chosen, cases.order[chosen, cut]],
        )
        tree.variable[node], tree.threshold[node], tree.child[node] = chosen, (below + above) / 2, nodes
        _partition(cases, chosen, start, cut, end)
        spans[nodes, 0], spans[nodes, 1], spans[nodes + 1, 0], spans[nodes + 1, 1] = start, cut, cut, end
        nodes += 2
    return nodes


@kernel
def _descend(tree: Tree, table: Floats, leaves: Ints) -> None:
    for row in range(len(table)):
        node = np.uint32(0)
        while tree.child[node]:
            node = np.uint32(
                tree.child[node] + (table[row, np.uint32(tree.variable[node])] > tree.threshold[node])
            )
        leaves[row] = node
