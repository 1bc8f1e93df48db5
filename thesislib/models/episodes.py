"""A data set of episodes of equal length."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.arguments import Floats, Ints, Sealed, check_floats, check_indices, check_int, frozen


class Episodes(Sealed):
    """K episodes of H steps: the history data set of the thesis's chapters 4, 5 and 7.

    In episode ``k``, step ``h`` takes ``actions[k, h]`` in ``states[k, h]``, earns ``rewards[k, h]`` and moves to
    ``states[k, h + 1]``. The arrays are checked, copied and read-only.

    Attributes
    ----------
    states, actions, rewards
        ``(K, H+1)`` and ``(K, H)`` int64, and ``(K, H)`` float64.
    n_episodes, horizon, n_states, n_actions
        K, H, S and A.

    Examples
    --------
    >>> data = Episodes([[0, 1], [0, 0]], [[1], [1]], [[0.5], [0.5]], n_states=2, n_actions=2)
    >>> data.counts()[0, 0, 1]
    array([1, 1])
    >>> data[:1]
    Episodes(n_episodes=1, horizon=1, n_states=2, n_actions=2)
    """

    def __init__(
        self, states: ArrayLike, actions: ArrayLike, rewards: ArrayLike, *, n_states: int, n_actions: int
    ) -> None:
        self.n_states = check_int("n_states", n_states)
        self.n_actions = check_int("n_actions", n_actions)
        self.actions: Ints = frozen(check_indices("actions", actions, self.n_actions, (None, None)))
        K, H = self.actions.shape
        if H == 0:
            raise ValueError(f"actions must have at least one step, not shape {(K, H)}")
        self.n_episodes: int = K
        self.horizon: int = H
        self.states: Ints = frozen(check_indices("states", states, self.n_states, (K, H + 1)))
        self.rewards: Floats = frozen(check_floats("rewards", rewards, (K, H)))
        self._checked = True

    def __repr__(self) -> str:
        sizes = ("n_episodes", "horizon", "n_states", "n_actions")
        return f"Episodes({', '.join(f'{name}={getattr(self, name)}' for name in sizes)})"

    def __len__(self) -> int:
        return self.n_episodes

    def __getitem__(self, which: slice | ArrayLike) -> "Episodes":
        """Select episodes by a slice, by their numbers or by a mask."""
        chosen = np.atleast_1d(np.arange(self.n_episodes)[which])  # type: ignore[index]
        arrays = self.states[chosen], self.actions[chosen], self.rewards[chosen]
        return Episodes(*arrays, n_states=self.n_states, n_actions=self.n_actions)

    def visits(self) -> Ints:
        """Return ``N[h, s, a]``, the number of visits to each pair at each step."""
        shape = (self.horizon, self.n_states, self.n_actions)
        return np.bincount(self._pairs().ravel(), minlength=np.prod(shape)).reshape(shape)

    def counts(self) -> Ints:
        """Return ``N[h, s, a, s']``, the number of times that each transition was seen at each step."""
        shape = (self.horizon, self.n_states, self.n_actions, self.n_states)
        cells = self._pairs() * self.n_states + self.states[:, 1:]
        return np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)

    def _pairs(self) -> Ints:
        return (np.arange(self.horizon) * self.n_states + self.states[:, :-1]) * self.n_actions + self.actions
