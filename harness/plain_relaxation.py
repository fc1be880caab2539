"""Figure 1 of Sapena et al. as plain loops, with our scaling: a baseline and an oracle."""

from scipy.sparse import csr_array

from coref_core.solvers.label_weights import FLOOR, LOWEST_SUPPORT, TIE


def plain_relaxation(
    edges: csr_array, pronouns: list[bool], tolerance: float, most_iterations: int
) -> tuple[list[int], int]:
    """Each vertex's label, and the iterations that it took."""
    size = len(pronouns)
    adjacent: list[list[tuple[int, float]]] = [[] for _ in range(size)]
    listed = edges.tocoo()
    for i, j, weight in zip(
        listed.row.tolist(), listed.col.tolist(), listed.data.tolist(), strict=True
    ):
        adjacent[i].append((j, weight))
    h = []
    for i in range(size):
        start = [1.0] * i + [1.0 if pronouns[i] else 2.0]
        h.append([weight / (i + start[-1]) for weight in start])

    iterations, change = 0, float("inf")
    while iterations < most_iterations and change > tolerance:
        iterations, change, updated = iterations + 1, 0.0, []
        for i in range(size):
            support = []
            for label in range(i + 1):
                support.append(sum(w * h[j][label] for j, w in adjacent[i] if label <= j))
            best, worst = max(support), min(support)
            products = []
            for label in range(i + 1):
                s = support[label]
                scaled = s / best if s > 0 else LOWEST_SUPPORT * s / worst if s < 0 else 0
                products.append(h[i][label] * (1 + scaled))
            total = sum(products)
            updated.append([max(product / total, FLOOR / (i + 1)) for product in products])
            change = max(change, *(abs(a - b) for a, b in zip(updated[i], h[i], strict=True)))
        h = updated

    labels = []
    for i, weights in enumerate(h):
        heaviest = max(weights)
        tied = [label for label, weight in enumerate(weights) if weight >= heaviest - TIE]
        labels.append(i if i in tied else tied[0])
    return labels, iterations
