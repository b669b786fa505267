"""Small random changes to sequences and to JSON."""

import copy

from .arguments import EXTREMES


def splice(random, sequence, pieces):
    """Deletes, repeats or replaces a few short runs of a str or bytes."""
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        start = random.randrange(len(sequence) + 1)
        end = start + random.choice((0, 1, 1, 2, 8))
        piece = random.choice(pieces)
        if random.random() < 0.2:
            piece = sequence[start:end] * random.choice((0, 0, 2, 70))
        sequence = sequence[:start] + piece + sequence[end:]
    return sequence


def places_in(tree):
    """Each container in `tree`, with each of its keys."""
    places, pending = [], [tree]
    while pending:
        node = pending.pop()
        for key in node if isinstance(node, dict) else range(len(node)):
            places.append((node, key))
            if isinstance(node[key], (dict, list)):
                pending.append(node[key])
    return places


def disturb(random, tree, pieces):
    """Changes one place, mostly to something that such a place may hold."""
    places = places_in(tree)
    node, key = random.choice(places)
    value, chance = node[key], random.random()
    if chance < 0.05:
        del node[key]
    elif chance < 0.1:
        node[key] = random.choice((None, True, -1, 1.5, 2**64, "", [], {}))
    elif chance < 0.5 and type(value) is int:
        node[key] = random.choice((value + 1, value - 1, 0, 1, -1, random.choice(EXTREMES)))
    elif chance < 0.3 and isinstance(value, str):
        node[key] = splice(random, value, pieces)
    elif chance < 0.2 and isinstance(node, list):
        node.insert(random.randrange(len(node)), copy.deepcopy(value))
    else:
        rivals = [n[k] for n, k in places if k == key and type(n[k]) is type(value)]
        node[key] = copy.deepcopy(random.choice(rivals))
