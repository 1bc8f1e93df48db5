"""Put a log's episodes in an order that the proof allows, and fix where training ends."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thesislib.certificates.replay import Codes
from thesislib.compiled import kernel
from thesislib.logs.log import Log
from thesislib.models.arguments import Flags, Ints, check_int


@dataclass(frozen=True, eq=False)
class Split:
    """How many episodes to train on, and the probability of error that a replay of the rest may spend.

    Bets are sized for a replay ``scale`` times as long as the training.
    """

    size: int
    delta: float
    scale: float


def splits(K: int, order: str, delta: float, split: int | None = None) -> list[Split]:
    """Return the splits to try on K episodes. ``split`` declares the number of training episodes.

    >>> splits(1000, "any", delta=0.05)
    [Split(size=500, delta=0.025, scale=1.0), Split(size=125, delta=0.025, scale=7.0)]
    >>> splits(1000, "started", delta=0.09)
    [Split(size=256, delta=0.001, scale=2.0)]
    """
    if K < 2:
        raise ValueError("the log has one episode, but it takes two: one to learn from and one to replay")
    if split is not None and (split := check_int("split", split)) >= K:
        raise ValueError(f"split is {split}, which leaves none of the {K} episodes to replay")

    if order == "any":
        sizes = [split] if split else sorted({K // 2, max(K // 8, 1)}, reverse=True)
        return [Split(n, delta / len(sizes), (K - n) / n) for n in sizes]
    if split is None:
        j = K.bit_length() - 2
        split, delta = 2**j, delta / ((j + 1) * (j + 2))  # over all j, these shares sum to delta
    # Nothing here may depend on K, not even the scale: a rerun on a longer log has to make the same bets.
    return [Split(split, delta, scale=2.0)]


def in_order(log: Log, order: str, seed: int) -> Log:
    """Under ``"any"``, shuffle so that neither the episodes' order nor their names can affect the result.

    The contents join the seed. Otherwise one unlucky permutation would serve every log of a given size.
    """
    if order == "started":
        return log
    reward_bits = (log.reward + 0.0).astype(np.float32).view(np.uint32)
    rank = np.cumsum(log.reached.astype(np.int64))  # so that the name of a final state changes nothing
    rank = np.append(rank, rank[-1] + 1)  # for a next state that is not known
    prints = _fingerprints(log.starts, rank, log.state, log.action, reward_bits, log.next_state, log.terminated)
    canonical = np.argsort(prints)
    digest = zlib.crc32(prints[canonical].astype("<u8").tobytes())
    rng = np.random.default_rng([int(np.random.default_rng(seed).integers(2**63)), digest])
    return log.take(rng.permutation(canonical))


@kernel
def _fingerprints(
    starts: Ints,
    rank: Ints,
    state: Codes,
    action: Codes,
    reward_bits: NDArray[np.uint32],
    next_state: Codes,
    terminated: Flags,
) -> NDArray[np.uint64]:
    prints = np.zeros(len(starts) - 1, np.uint64)
    for k in range(len(prints)):
        mixed = np.uint64(1)
        for t in range(starts[k], starts[k + 1]):
            s, outcome = rank[state[t]] - 1, 0 if terminated[t] else rank[next_state[t]]
            for word in (np.uint64(s), np.uint64(action[t]), np.uint64(reward_bits[t]), np.uint64(outcome)):
                mixed = (mixed ^ word) * np.uint64(0x9E3779B97F4A7C15)
                mixed ^= mixed >> np.uint64(29)
        prints[k] = mixed
    return prints
