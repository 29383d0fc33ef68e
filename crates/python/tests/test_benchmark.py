import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import gaborface as gf


def figures(results):
    return [(run["recipe"], run["metrics"], run["intervals"]) for run in results["runs"]]


def test_the_figures_are_the_commands_from_files_or_arrays(people, crops, command):
    images, labels = crops
    vectors = {"few": images[:, 50, :12].astype(np.float32) - 128}
    np.save("few.npy", vectors["few"])
    options = ["--recipe=lbp", "--vectors=few=few.npy", "--fuse=lbp+few", "--rounds=1", "--seed=3"]
    [theirs] = command("benchmark", people, "--aligned", *options, "--out", "theirs")
    assert theirs["command"].startswith(f"gaborface benchmark {people} ")

    settings = {"recipes": "lbp", "fuse": "lbp+few", "rounds": 1, "seed": 3, "aligned": True}
    ours = gf.benchmark(people, vectors=vectors, out="ours", **settings)
    of_arrays = gf.benchmark(images, labels, vectors=vectors, **settings)
    assert figures(ours.json) == figures(of_arrays.json) == figures(theirs)
    assert 0 < ours.metrics["few"]["eer"] < 0.5
    assert json.loads(Path("ours/results.json").read_text()) == ours.json
    assert Path("ours/report.html").read_text() == ours.html

    copy = pickle.loads(pickle.dumps(ours))
    assert copy.cmc["few"].rank1 == pytest.approx(ours.metrics["few"]["rank1"])
    assert copy.roc["few"].eer == pytest.approx(ours.metrics["few"]["eer"])
    assert [line.get_label() for line in copy.plot().lines] == ["lbp", "few", "lbp+few"]
    assert len(copy.plot("cmc").lines[0].get_xdata()) == 10
    assert "lbp+few" in repr(copy) and "&lt;svg" in copy._repr_html_()


def test_a_photo_without_a_face_counts_as_a_failure(crops):
    images, labels = crops[0].copy(), crops[1]
    images[5] = 0
    results = gf.benchmark(images, labels, recipes="grey", rounds=3, aligned=True)
    [run] = results.json["runs"]
    assert {line.split(":")[0] for line in run["failures"] + run["unusable_training"]} == {
        "photo 5"
    }


def test_a_lists_roles_are_the_split(people):
    roles = [(path, "gallery" if path.stem == "0" else "probe") for path in people.glob("*/*.png")]
    rows = [f"{path},{path.parent.name},{role}" for path, role in roles]
    Path("list.csv").write_text("\n".join(["path,label,role", *rows]))
    results = gf.benchmark("list.csv", recipes="eigenfaces", aligned=True)
    assert results.json["runs"][0]["training"] == {"faces": 10, "people": 10}
    with pytest.raises(gf.InputError, match="gives roles"):
        gf.benchmark("list.csv", rounds=2, aligned=True)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"split": "faces"}, "people, photos"),
        ({"studies": "table9"}, "table1"),
        ({"rounds": 0}, "nonzero"),
        ({"vectors": {"v": np.full((40, 2), np.nan)}}, "finite"),
        ({"vectors": {"v": np.ones((39, 2))}}, "39 rows"),
    ],
)
def test_bad_settings_are_named(crops, settings, words):
    with pytest.raises(gf.InputError, match=words):
        gf.benchmark(*crops, aligned=True, **settings)
