import dataclasses

import numpy as np
import pytest
from bs4 import BeautifulSoup

import thesislib as tl
from thesislib.logs.tasks import machine

TASK = machine()
LOG = TASK.sample(1000, seed=0)


def review(log=LOG, **changes):
    return tl.review(log, tl.certify(log, **(TASK.settings | dict(order="any", seed=0) | changes)))


@pytest.mark.parametrize("order", ["any", "started"])
def test_a_candidate_is_estimated_on_the_episodes_that_did_not_train_it(order):
    reward, zeros, seen = np.random.default_rng(0).random(100), np.zeros(100), []
    log = tl.Log(("s",), ("a",), np.arange(101), zeros, zeros, reward, zeros, zeros + 1)
    page = review(log, order=order, split=30, candidates={"spy": lambda t: seen.extend(t.log.reward) or {"s": "a"}})
    assert page.candidates[0]["estimate"].value == pytest.approx(np.setdiff1d(reward, seen).mean())


def test_departures_count_the_rows_that_would_change():
    page = review()
    worn = LOG.action[LOG.state == LOG.states.index("worn")]
    assert [d["state"] for d in page.departures] == ["worn", "good"] and page.episodes_needed is None
    assert page.departures[0]["changed"] == (worn == 0).sum()
    assert page.departures[0]["practice"]["run"] == (worn == 0).mean()


def test_the_forecast_is_for_a_gain_that_is_estimated_and_not_certified():
    fewest, most = review(TASK.sample(60, seed=0)).episodes_needed
    assert 60 < fewest < most < 3000
    assert review(candidates={"idle": {"good": "service"}}).episodes_needed is None


def test_the_page_stands_alone_and_labels_stay_text(tmp_path):
    nasty = '</svg><script src="x">é'
    log = dataclasses.replace(LOG, states=("broken", "good", "retired", nasty))
    page = review(log, candidates={"<img src=x>": {"broken": "scrap", "good": "run", nasty: "service"}})
    page.save(tmp_path / "page.html")
    soup = BeautifulSoup((tmp_path / "page.html").read_bytes(), "html.parser")
    assert not soup.select("script, img, link, [src], [href]") and len(soup.select("circle")) == 1 + len(
        page.candidates
    )
    assert nasty in soup.text and "<img src=x>" in soup.text
    with pytest.raises(ValueError, match="exists"):
        page.save(tmp_path / "page.html")


def test_a_certificate_of_gain_is_refused():
    with pytest.raises(ValueError, match="result of certify, not a GainCertificate"):
        tl.review(LOG, tl.certify_gain(LOG, **TASK.settings | dict(order="any", rounds=1, seed=0)))


def test_another_log_is_refused():
    with pytest.raises(ValueError, match="another log"):
        tl.review(dataclasses.replace(LOG, reward=LOG.reward / 2), review().certificate)
