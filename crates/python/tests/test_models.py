import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gaborface as gf


@pytest.fixture(scope="module")
def model(people):
    return gf.train(people, recipe="gabor-lbp", aligned=True)


def test_training_gives_the_commands_model_from_files_or_arrays(model, people, crops, command):
    [info] = command("train", people, "--aligned", "--recipe", "gabor-lbp", "-o", "theirs.model")
    assert model.info == {key: info[key] for key in model.info}
    gf.train(*crops, recipe=gf.Recipe("gabor-lbp"), aligned=True).save("ours.model")
    assert Path("ours.model").read_bytes() == Path("theirs.model").read_bytes()
    assert gf.Model("theirs.model").fingerprint == model.fingerprint
    assert gf.train(*crops, aligned=True).recipe.name == "quick"


@pytest.mark.parametrize(("other", "same"), [("p0/1.png", True), ("p1/0.png", False)])
def test_verify_gives_the_commands_answer(model, people, command, other, same):
    model.save("m.model")
    pair = people / "p0/0.png", people / other
    for ours, theirs in (None, []), (model, ["--model", "m.model"]):
        found = gf.verify(*pair, model=ours, far=0.05, aligned=True)
        [line] = command("verify", *pair, "--aligned", "--far=0.05", *theirs, statuses=(0, 1))
        assert line == {key: getattr(found, key) for key in line}
    assert bool(found) == same


def test_real_faces_are_detected_and_verified_as_by_the_command(data, command):
    photos = sorted((data / "photos/Bill_Gates").iterdir())
    faces, lines = gf.detect(photos), command("detect", *photos)
    assert [face.path for face in faces] == [line["path"] for line in lines]
    for key in "box", "eyes":
        ours = [getattr(face, key) for face in faces]
        assert_allclose(ours, [line[key] for line in lines], atol=0.006)
    [line] = command("verify", *photos[:2], statuses=(0, 1))
    assert gf.verify(*photos[:2]).score == line["score"]
    assert gf.verify(pickle.loads(pickle.dumps(faces[0])), photos[1]).score == line["score"]
    assert len(gf.detect(photos[0]).plot().patches) == sum(face.photo == 0 for face in faces)
    with pytest.raises(gf.SeveralFacesError, match="photo 1"):
        gf.verify(photos[0], np.hstack([gf.read_image(photos[0])] * 2))
    with pytest.raises(gf.NoFaceError):
        gf.verify(photos[0], np.zeros((99, 99)))


def test_templates_are_the_commands_and_survive_a_pickle(model, people, crops, command):
    model.save("m.model")
    command("features", people, "--aligned", "--model", "m.model", "-o", "rows.npy")
    templates = model.templates(crops[0], aligned=True)
    assert_array_equal(model.vectors(templates), np.load("rows.npy"))
    scores = model.scores(templates[1::4], templates[::4])
    assert_array_equal(scores.argmax(axis=1), range(10))
    copy, parts = pickle.loads(pickle.dumps((model, [templates[0], templates[4::4]])))
    assert_array_equal(copy.scores(templates[1::4], gf.Templates.concatenate(parts)), scores)
    with pytest.raises(gf.ModelError, match="not made by this model"):
        gf.Model().scores(templates, templates)
    with pytest.warns(gf.GaborfaceWarning):
        some = model.templates([b"", crops[0][0]], aligned=True, on_error="warn")
    assert some.photos.tolist() == [1]


def test_crops_are_the_commands(people, command):
    lines = command("features", people, "--aligned", "--kind", "crop", "-o", "crops.npy")
    images, labels = gf.load_faces(people, aligned=True)
    assert_array_equal(images, np.load("crops.npy"))
    assert labels.tolist() == [line["label"] for line in lines]


def test_a_recipe_is_a_name_a_file_or_text():
    recipe = gf.Recipe("curvature")
    Path("mine.toml").write_text(recipe.to_toml())
    assert gf.Recipe(Path("mine.toml")) == recipe == pickle.loads(pickle.dumps(recipe))
    assert len({gf.Recipe(name) for name in gf.Recipe.NAMES}) == 10
    with pytest.raises(gf.RecipeError, match="gabor-lbp"):
        gf.Recipe("gabor_lpb")
    with pytest.raises(gf.RecipeError, match="colour"):
        gf.Recipe.from_toml("colour = 1\n" + recipe.to_toml())


def test_mistakes_have_their_own_exceptions(model, crops):
    images, labels = crops
    Path("notes.txt").write_text("some notes")
    for error, attempt in [
        (gf.FileError, lambda: model.save("notes.txt")),
        (gf.ModelError, lambda: gf.Model("notes.txt")),
        (gf.MissingFileError, lambda: gf.Model("missing.model")),
        (gf.InputError, lambda: gf.train(images, labels[1:], aligned=True)),
        (gf.InputError, lambda: gf.train(images[:8], labels[:8], recipe="best", aligned=True)),
        (gf.PhotoError, lambda: gf.train(images, aligned=True)),
    ]:
        with pytest.raises(error):
            attempt()
    assert Path("notes.txt").read_text() == "some notes"


def test_progress_is_reported_and_can_stop_a_training(crops):
    stages = []

    def stop_after_the_photos(stage, done, total):
        stages.append(stage)
        if stage != "photos":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        gf.train(*crops, aligned=True, progress=stop_after_the_photos)
    assert stages.count("photos") == len(stages) - 1 == 40
