import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import gaborface as gf


class OnRows:
    """The checks give rows of a few numbers, from which this makes an image each."""

    def _stacked(self, rows, shape):
        patterns = np.random.default_rng(0).random((rows.shape[1] + 1, 32, 32))
        weights = np.column_stack([np.ones(len(rows)), np.abs(rows)])
        return (weights[:, :, None, None] * patterns).sum(axis=1).astype(np.float32)


class LightingOnRows(OnRows, gf.Lighting): ...


class GaborOnRows(OnRows, gf.GaborFeatures): ...


class CurvatureOnRows(OnRows, gf.CurvatureFeatures): ...


class LBPOnRows(OnRows, gf.LBPFeatures): ...


class DCTOnRows(OnRows, gf.DCTFeatures): ...


EXPECTED_FAILURES = {
    gf.KernelDCV: {
        "check_methods_subset_invariance": "one row and many rows round differently in float32, "
        "and the nearly singular kernel matrix of 3 features magnifies that beyond 1e-4"
    }
}


@pytest.mark.filterwarnings("ignore:the classes vary along every direction")
@pytest.mark.parametrize(
    "estimator",
    [
        gf.PCA(),
        gf.LDA(),
        gf.DCV(),
        gf.KernelDCV(),
        gf.KernelPCA(),
        gf.WithinClassWhitening(),
        gf.FeatureFusion([("linear", gf.PCA()), ("kernel", gf.KernelPCA(3))]),
        gf.ZScoreFusion(),
        gf.LLRFusion(),
        gf.PLSRFusion(),
        gf.SFFS(),
        LightingOnRows(image_shape=(32, 32)),
        GaborOnRows(scales=2, image_shape=(32, 32)),
        CurvatureOnRows(scales=2, image_shape=(32, 32)),
        LBPOnRows(image_shape=(32, 32)),
        DCTOnRows(image_shape=(32, 32)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_check_estimator(estimator):
    expected = EXPECTED_FAILURES.get(type(estimator))
    results = check_estimator(estimator, expected_failed_checks=expected, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 45


@pytest.fixture(scope="module")
def rows(crops):
    images, labels = crops
    return images[:, ::4, ::4].reshape(len(images), -1).astype(float), labels


@pytest.mark.parametrize("estimator", [gf.DCV(), gf.KernelDCV(), gf.KernelDCV("poly", degree=3)])
def test_a_class_maps_to_one_point_in_a_batch_or_alone(estimator, rows):
    mapped = estimator.fit_transform(*rows)
    assert estimator.has_common_vectors_
    assert mapped.shape == (40, 9)
    by_person = mapped.reshape(10, 4, 9)
    assert by_person.std(axis=1).max() < 1e-3 * by_person.std(axis=0).mean()
    assert_allclose(estimator.transform(rows[0][:1]), mapped[:1], atol=1e-4 * mapped.std())


def test_without_common_vectors_dcv_says_so_and_is_lda():
    X, y = load_iris(return_X_y=True)
    with pytest.warns(gf.GaborfaceWarning, match="no common vectors"):
        linear, kernel = gf.DCV().fit(X, y), gf.KernelDCV().fit(X[::2], y[::2])
        gf.KernelDCV().fit(X, y)
    assert not linear.has_common_vectors_
    theirs = LinearDiscriminantAnalysis().fit_transform(X, y)
    assert_allclose(np.abs(linear.transform(X)), np.abs(theirs), atol=0.02, rtol=0.02)
    nearest = KNeighborsClassifier(1).fit(kernel.transform(X[::2]), y[::2])
    assert nearest.score(kernel.transform(X[1::2]), y[1::2]) > 0.8


def test_pca_and_plsr_are_scikit_learns(rows):
    X, y = rows
    ours, theirs = gf.PCA(5).fit(X), decomposition.PCA(5, svd_solver="full").fit(X)
    assert_allclose(ours.explained_variance_, theirs.explained_variance_, rtol=1e-3)
    assert_allclose(np.abs(ours.components_ @ theirs.components_.T), np.eye(5), atol=0.02)
    assert_allclose(ours.mean_, theirs.mean_, rtol=1e-5)
    assert gf.PCA(0.5).fit(X).components_.shape == decomposition.PCA(0.5).fit(X).components_.shape
    X, y = X[:, :6], y < "p5"
    expected = PLSRegression().fit(X, y).predict(X)
    assert_allclose(gf.PLSRFusion().fit(X, y).decision_function(X), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "recipe", "steps"),
    [
        ("lbp", "gabor-lbp", [gf.Lighting(), gf.LBPFeatures()]),
        ("gabor", "gabor-lbp", [gf.Lighting(), gf.GaborFeatures()]),
        ("curvature", "curvature", [gf.CurvatureFeatures()]),
        ("dct", "curvature", [gf.DCTFeatures(normalise=False)]),
    ],
)
def test_the_default_features_are_the_commands(kind, recipe, steps, people, command):
    command("features", people, "--aligned", "--kind", kind, "--output", "rows.npy")
    images, _ = gf.load_faces(people, recipe=recipe, aligned=True)
    assert_array_equal(make_pipeline(*steps).fit_transform(images), np.load("rows.npy"))


def test_images_come_as_a_stack_or_as_rows_of_a_known_shape(crops):
    images = crops[0][:3]
    flat, stacked = images.reshape(3, -1), gf.LBPFeatures(cell=(16, 23)).fit(images)
    assert stacked.transform(images).shape == (3, 7 * 4 * 59)
    as_rows = gf.LBPFeatures(cell=(16, 23), image_shape=(112, 92))
    assert_array_equal(as_rows.fit_transform(flat), stacked.transform(list(images)))
    assert gf.Lighting(image_shape=(112, 92)).fit_transform(flat).shape == flat.shape
    with pytest.raises(gf.InputError, match="image_shape"):
        gf.LBPFeatures().fit(flat)
    with pytest.raises(gf.InputError, match="as in fit"):
        stacked.transform(images.transpose(0, 2, 1))


def test_the_first_paper_is_tuned_by_a_grid_search_in_other_processes(crops):
    fusion = gf.FeatureFusion([("gabor", gf.GaborFeatures()), ("lbp", gf.LBPFeatures())])
    nearest = KNeighborsClassifier(1, metric="cosine")
    pipeline = make_pipeline(gf.Lighting(), fusion, gf.KernelDCV(), nearest)
    grid = {"featurefusion__gabor__stride": np.array([8, 16]), "kerneldcv__width": [4.0]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(*crops)
    assert search.best_score_ > 0.9
    chosen = search.best_estimator_["featurefusion"].transformers_[0].stride
    assert chosen == search.best_params_["featurefusion__gabor__stride"]
    copy = pickle.loads(pickle.dumps(search.best_estimator_[:-1]))
    assert_array_equal(copy.transform(crops[0]), search.best_estimator_[:-1].transform(crops[0]))


def test_feature_fusion_gives_each_set_a_mean_variance_of_one(rows):
    tenfold = FunctionTransformer(lambda X: 10 * X[:, :7])
    fused = gf.FeatureFusion([("all", gf.PCA()), ("few", tenfold)]).fit_transform(rows[0])
    assert fused.shape == (40, 39 + 7)
    assert_allclose([fused[:, :39].var(), fused[:, 39:].var()], 1, rtol=1e-3)


def test_fusions_beat_their_best_classifier_and_sffs_finds_the_useful_ones():
    random = np.random.default_rng(0)
    y = random.random(4000) < 0.3
    X = random.normal(size=(4000, 4)) + np.outer(y, [0, 1.5, 0, 1.5])
    for fusion in gf.ZScoreFusion(), gf.LLRFusion(), gf.PLSRFusion():
        assert fusion.fit(X[:, 1::2], y).score(X[:, 1::2], y) > gf.Roc.from_labels(y, X[:, 1]).auc
    assert_array_equal(gf.SFFS(max_size=2).fit_transform(X, y), X[:, 1::2].astype(np.float32))
    with pytest.raises(gf.InputError, match="4 classes"):
        gf.LLRFusion().fit(X, np.arange(4000) % 4)


@pytest.mark.parametrize(
    "estimator", [gf.KernelDCV("sigmoid"), gf.KernelDCV(width=-1), gf.PCA(1.5), gf.LDA(-1)]
)
def test_a_bad_setting_is_an_input_error(estimator, rows):
    with pytest.raises(gf.InputError):
        estimator.fit(*rows)
    with pytest.raises(gf.NotFittedError):
        estimator.transform(rows[0])
