import json
from dataclasses import asdict

import numpy as np
import pytest
from builders import DEFAULTS, contents
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from listening_builders import fake_key, ratings_of
from scipy import stats

from edentts.model.errors import InputError
from edentts.stages.listening.intervals import estimate, holm
from edentts.stages.listening.ratings import collect, screen
from edentts.stages.listening.results import write_results
from edentts.stages.listening.study import read_key
from edentts.stages.tables import write_json

QUALITY = {"recordings": 4.2, "voice": 3.2, "twin": 3.2, "anchor": 1.8}
KEY = fake_key(QUALITY, sentences=12)


@pytest.fixture
def study(tmp_path):
    write_json(tmp_path / "study" / "key.json", asdict(KEY))
    (tmp_path / "study" / "ratings").mkdir()
    return tmp_path / "study"


@pytest.mark.parametrize(
    ("listeners", "spreads", "highest"),
    [(20, (0.5, 0.25, 0.5), 0.98), (20, (0.1, 0.5, 0.4), 0.98), (10, (0.15, 0.15, 0.7), 0.99), (3, (0.7, 0.1, 0.3), 1)],
)
def test_intervals_cover_the_true_mean(listeners, spreads, highest):
    random, shapes = np.random.default_rng(0), [(listeners, 1), (1, 20), (listeners, 20)]
    panels = [sum(random.normal(0, *each) for each in zip(spreads, shapes, strict=True)) for _ in range(400)]
    assert 0.92 <= np.mean([abs(each.mean) <= each.margin for each in map(estimate, panels)]) <= highest
    # The panels are ones that votes taken as independent get wrong.
    assert np.mean([abs(votes.mean()) <= 1.96 * stats.sem(votes, axis=None) for votes in panels]) < 0.88


def test_listeners_who_never_vary_give_students_interval():
    means = np.array([2, 3.5, 3, 4.5, 4])
    found, expected = estimate(np.tile(means[:, None], 20)), stats.ttest_1samp(means, 0)
    assert found.mean + found.margin == pytest.approx(expected.confidence_interval().high, abs=0.03)
    assert found.p == pytest.approx(expected.pvalue, rel=0.1)


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.integers(2, 10).map(lambda n: n / 2))
)
def test_the_order_of_listeners_and_sentences_changes_nothing(votes):
    assert asdict(estimate(votes[::-1, ::-1])) == pytest.approx(asdict(estimate(votes)))
    assert (estimate(votes - votes).margin, estimate(votes - votes).p) == (0, 1)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_results_recover_what_was_planted(study):
    for number in range(12):
        write_json(study / "ratings" / f"{number}.json", ratings_of(KEY, number, QUALITY))
    write_json(study / "ratings" / "odd.json", ratings_of(KEY, 99, QUALITY) | {"study": "x", "name": "\x1b[2JAda"})
    figures = write_results(study, DEFAULTS)
    for system, row in figures["systems"].items():
        assert abs(row["mos"] - QUALITY[system]) < row["margin"] < 0.4
    assert [{pair["first"], pair["second"]} for pair in figures["comparisons"] if pair["p"] > 0.05] == [
        {"voice", "twin"}
    ]
    # Pairing takes out how strict each listener is.
    assert max(pair["margin"] for pair in figures["comparisons"]) < figures["systems"]["voice"]["margin"]
    report = (study / "results" / "report.txt").read_text()
    assert "recordings (synthetic) {mos:.2f} ± {margin:.2f}".format(**figures["systems"]["recordings"]) in report
    assert "12 listeners" in report and "'odd.json' from '\\x1b[2JAda': other study" in report
    assert "predicted" not in report.lower()
    assert (study / "results" / "mos.png").read_bytes().startswith(b"\x89PNG")


def test_screening_names_each_fault(study):
    def sent(number, scores=None, **fields):
        ratings = ratings_of(KEY, number, QUALITY)
        return json.dumps(ratings | {"scores": ratings["scores"] | (scores or {})} | fields)

    later = "2030-01-02T00:00:00Z"
    good = {"plain": sent(0).encode(), "bom": sent(1).encode("utf-8-sig"), "notepad": sent(2).encode("utf-16")}
    good["whole"] = sent(3, finished=later).encode()
    bad = {
        "a copy": (sent(0, finished=later), "duplicate of 'plain'"),
        "trap": (sent(4, {KEY.trap: 4}), "failed the attention trap: asked for 2, gave 4"),
        "a retake": (sent(5, name=" LISTENER  4", finished=later), "duplicate name, as in 'trap'"),
        "gold": (sent(6, {KEY.gold: 3}), "failed the gold clip"),
        "flat": (sent(7, dict.fromkeys(KEY.trials, 2)), "gave every clip the same score"),
        "other": (sent(8, study="another"), "other study"),
        "part": (json.dumps(ratings_of(KEY, 3, QUALITY) | {"scores": {KEY.gold: 1}}), "incomplete: 49 of 50"),
        "newer": (sent(9, format=2), "from a newer edentts"),
        "cut": (sent(10)[:200], "damaged file"),
        "empty": ("", "damaged file"),
        "list": ("[]", "damaged file"),
        "deep": ("[" * 10**5, "damaged file"),
        "huge": (sent(11) + " " * 10**6, "damaged file: too large"),
    } | {f"score {score}": (sent(12, {KEY.gold: score}), "damaged file") for score in (0, 2.2, 6, True, None, np.nan)}
    for name, data in (good | {name: text.encode() for name, (text, _) in bad.items()} | {".DS_Store": b"0"}).items():
        (study / "ratings" / name).write_bytes(data)
    kept, left_out = screen(study, KEY)
    assert sorted(each.name for each in kept) == [f"listener {number}" for number in range(4)]
    assert {each.file: each.reason[: len(bad[each.file][1])] for each in left_out} == {
        name: reason for name, (_, reason) in bad.items()
    }


def test_collecting_loses_and_repeats_nothing(study, tmp_path):
    write_json(study / "ratings" / "ratings.json", ratings_of(KEY, 0, QUALITY))
    for number in (0, 1, 2):
        write_json(tmp_path / "mail" / str(number) / "ratings.json", ratings_of(KEY, number, QUALITY))
    (tmp_path / "mail" / "photo.png").write_bytes(b"\x89PNG")
    before = contents(tmp_path / "mail")
    for _ in range(2):
        collect(study, [tmp_path / "mail", tmp_path / "mail" / "1" / "ratings.json", study / "ratings"])
    kept, left_out = screen(study, KEY)
    assert (len(kept), left_out, contents(tmp_path / "mail")) == (3, [], before)
    with pytest.raises(InputError, match="nowhere does not exist"):
        collect(study, [tmp_path / "nowhere"])


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "newer edentts"), ('{"format": 1', "damaged")])
def test_a_key_that_cannot_be_read(study, text, message):
    (study / "key.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_key(study)
