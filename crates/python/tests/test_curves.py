import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score, roc_curve, top_k_accuracy_score

import gaborface as gf


@pytest.mark.parametrize("negative", [False, 0, -1, 0.0])
def test_the_roc_is_scikit_learns_ties_included(negative):
    random = np.random.default_rng(0)
    is_genuine = random.random(3000) < 0.2
    scores = np.round(random.normal(size=3000) + 2 * is_genuine, 1)
    labels = np.where(is_genuine, True, negative)
    roc = gf.Roc.from_labels(labels, scores)
    far, vr, _ = roc_curve(labels, scores, drop_intermediate=False)
    assert set(zip(roc.far, roc.vr, strict=True)) <= set(zip(far, vr, strict=True))
    assert roc.auc == pytest.approx(roc_auc_score(labels, scores), abs=1e-12)
    assert roc.at_far(0.01).vr == vr[far <= 0.01].max()
    crossing = np.argmax(far + vr >= 1)
    assert roc.eer == pytest.approx((far + 1 - vr)[crossing - 1 : crossing + 1].min() / 2)
    assert gf.Roc(scores[is_genuine], list(scores[~is_genuine])).auc == roc.auc
    assert roc.plot().get_xscale() == "log"


def test_a_matrix_has_a_cmc_and_a_roc():
    random = np.random.default_rng(0)
    names = np.array(list("abcdef"))
    probes = random.choice(names, 200)
    is_genuine = probes[:, None] == names
    scores = np.asfortranarray(random.normal(size=(200, 6)) + is_genuine)
    expected = [top_k_accuracy_score(probes, scores, k=k) for k in range(1, 6)]
    assert_allclose(gf.Cmc.from_matrix(scores, probes, names).rates, [*expected, 1])
    assert (
        gf.Roc.from_matrix(scores, probes, names).auc == gf.Roc.from_labels(is_genuine, scores).auc
    )


def test_a_set_that_is_compared_with_itself_leaves_out_the_diagonal():
    scores, labels = [[9, 1, 2], [1, 9, 0], [2, 0, 9]], ["a", "a", "b"]
    assert gf.Cmc.from_matrix(scores, labels).rank1 == 0.5
    assert gf.Roc.from_matrix(scores, labels).auc == 0.5


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: gf.Roc([], [1]),
        lambda: gf.Roc([np.nan], [1]),
        lambda: gf.Roc([2], [1]).at_far(2),
        lambda: gf.Roc.from_labels([0, 1, 2], [1, 2, 3]),
        lambda: gf.Roc.from_labels([0, 1], [1, 2, 3]),
        lambda: gf.Cmc.from_matrix(np.eye(3), [1, 2], [1, 2, 3]),
    ],
)
def test_bad_scores_are_refused(attempt):
    with pytest.raises(gf.InputError):
        attempt()
