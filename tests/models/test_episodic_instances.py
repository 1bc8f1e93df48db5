import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import thesislib as tl
from thesislib.models.instances.generic import random_episodic
from thesislib.models.instances.two_state_chain import two_state_chain


def test_the_chain_worked_by_hand():
    best = tl.solve(two_state_chain(3, 0.25))
    assert_allclose(best.value[1], [7 / 12, 5 / 3])
    assert_allclose(best.q[0, 0], [7 / 12 + 13 / 36, 7 / 12 + 91 / 144])
    assert best.policy[:2, 0].tolist() == [1, 0]


@pytest.mark.parametrize(("H", "gap", "name"), [(1, 0, "H"), (2.5, 0, "H"), (2, 0.6, "gap"), (2, np.nan, "gap")])
def test_a_chain_that_is_no_model_is_refused(H, gap, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        two_state_chain(H, gap)


def test_the_random_model_depends_on_its_seed_and_on_the_step():
    mdp = random_episodic(4, S=5, A=3, seed=1)
    assert mdp.P.shape == (4, 5, 3, 5) and mdp.initial[0] == 1
    assert_array_equal(mdp.P, random_episodic(4, S=5, A=3, seed=1).P)
    assert (mdp.P != random_episodic(4, S=5, A=3, seed=2).P).all() and (mdp.P[0] != mdp.P[1]).all()
