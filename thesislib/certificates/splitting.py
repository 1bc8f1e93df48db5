"""Put a log's episodes in an order that the proof allows, and fix where training ends."""

import secrets
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thesislib.certificates.replay import Codes
from thesislib.compiled import kernel
from thesislib.logs.log import Log
from thesislib.models.arguments import Flags, Ints, Seed, check_int, check_seed

ORDERS = {
    "any": "The behaviour did not learn while the log was made, and the number of episodes did not depend on how they "
    "went. The episodes were shuffled, and the stated probability covers that shuffle.",
    "started": "The episodes are listed in the order in which they began, not as they ended, and none depended on "
    "one that began later. Reruns are free only if the log grows at its end, and earlier episodes stay as they were.",
}


@dataclass(frozen=True, eq=False)
class Split:
    """How many episodes to train on, and the probability of error that a replay of the rest may spend.

    Bets are sized for a replay ``scale`` times as long as the training.
    """

    size: int
    delta: float
    scale: float


def shuffle_seed(seed: Seed | None) -> int:
    """Return the number that repeats a shuffle. By default it is drawn by chance, as the guarantee needs.

    With a fixed seed the shuffle is a function of the outcomes, and some laws then fool the bound far too often.

    >>> shuffle_seed(7)
    7
    """
    if seed is None:
        return secrets.randbits(32)
    rng = check_seed(seed)
    return int(rng.integers(2**32) if isinstance(seed, np.random.Generator) else seed)


def split_log(log: Log, order: str, delta: float, seed: int, split: int | None = None) -> tuple[Log, list[Split]]:
    """Return the log in the order to use, and the splits to try. ``split`` declares the number of training episodes.

    >>> from thesislib.logs.reading import read_log
    >>> log = read_log("examples/machine-log.csv")
    >>> [(s.size, s.delta) for s in split_log(log, "any", delta=0.05, seed=0)[1]]
    [(500, 0.025), (125, 0.025)]
    >>> [(s.size, s.delta) for s in split_log(log, "started", delta=0.09, seed=0)[1]]
    [(256, 0.001)]
    """
    if order not in ORDERS:
        choices = "'any' (a fixed behaviour and size) or 'started' (episodes listed as they began)"
        raise ValueError(f"order must be {choices}, not {order!r}")
    K, rng = log.n_episodes, check_seed(seed)
    if K < 2:
        raise ValueError("the log has one episode, but it takes two: one to learn from and one to replay")
    if split is not None and (split := check_int("split", split)) >= K:
        raise ValueError(f"split is {split}, which leaves none of the {K} episodes to replay")

    if order == "any":
        sizes = [split] if split else sorted({K // 2, max(K // 8, 1)}, reverse=True)
        return log.take(_shuffled(log, rng)), [Split(n, delta / len(sizes), (K - n) / n) for n in sizes]
    if split is None:
        j = K.bit_length() - 2
        split, delta = 2**j, delta / ((j + 1) * (j + 2))  # over all j, these shares sum to delta
    # Nothing here may depend on K, not even the scale: a rerun on a longer log has to make the same bets.
    return log, [Split(split, delta, scale=2.0)]


def _shuffled(log: Log, rng: np.random.Generator) -> Ints:
    """Shuffle so that neither the episodes' order nor their names can affect the result.

    The contents join the seed. Otherwise one unlucky permutation would serve every log of a given size.
    """
    reward_bits = (log.reward + 0.0).astype(np.float32).view(np.uint32)
    rank = np.cumsum(log.reached.astype(np.int64))  # so that the name of a final state changes nothing
    rank = np.append(rank, rank[-1] + 1)  # for a next state that is not known
    prints = _fingerprints(log.starts, rank, log.state, log.action, reward_bits, log.next_state, log.terminated)
    canonical = np.argsort(prints)
    digest = zlib.crc32(prints[canonical].astype("<u8").tobytes())
    return np.random.default_rng([int(rng.integers(2**63)), digest]).permutation(canonical)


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
