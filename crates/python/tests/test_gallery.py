import io
import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gaborface as gf

EYES = ((27.0, 45.0), (65.0, 45.0))


@pytest.fixture
def gallery(people):
    with gf.Gallery("g.db") as gallery:
        assert gallery.enroll_people(people, aligned=True) == gf.Enrolment(40, 0, ())
        yield gallery


def as_lines(matches):
    """What `identify --json` has of each face."""
    return [
        {
            "name": match.name,
            "threshold": match.threshold,
            "calibrated": match.calibrated,
            "candidates": [candidate._asdict() for candidate in match.candidates],
            "path": match.path,
            "box": pytest.approx(match.box, abs=0.006),
        }
        for match in matches
    ]


def assert_same(matches, lines):
    ours = as_lines(matches)
    assert ours == [{key: line[key] for key in ours[0]} for line in lines]


def test_crops_get_the_commands_answers(gallery, people, face, command):
    for person in 2, 7, 50:
        Image.fromarray(face(person, 9)).save(f"{person}.png")
    probes = ["2.png", "7.png", "50.png"]
    matches = gallery.identify(probes, aligned=True, far=0.05, top=2)
    assert [match.name for match in matches] == ["p2", "p7", None]
    assert [match.photo for match in matches] == [0, 1, 2]
    command("enroll", "theirs.db", people, "--aligned")
    for file in "g.db", "theirs.db":
        assert_same(matches, command("identify", file, *probes, "--aligned", "--far=5%", "--top=2"))


def test_real_photos_get_the_commands_answers(data, command):
    folders = [data / "photos" / name for name in ("Al_Gore", "Bill_Gates", "Bill_Simon")]
    enrolled = {folder.name: sorted(folder.iterdir())[:3] for folder in folders}
    probes = [photo for folder in folders for photo in sorted(folder.iterdir())[3:]]
    with gf.Gallery("g.db") as gallery:
        for name, photos in enrolled.items():
            gallery.enroll(name, photos)
            command("enroll", "theirs.db", "--name", name, *photos)
        assert gallery.model.info["built_in"]
        matches = gallery.identify(probes)
        assert gallery.identify(np.zeros((200, 300, 3), np.uint8)) == []
    assert_same(matches, command("identify", "theirs.db", *probes))
    assert sum(match.name == Path(match.path).parent.name for match in matches) >= 5


def test_a_photo_gives_one_answer_in_every_form(gallery, face):
    grey = face(3, 9)
    Image.fromarray(grey).save("probe.png")
    colour = np.dstack([grey] * 3)
    turned, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(grey)).save(turned, "png", exif=exif)
    forms = [
        Path("probe.png"),
        Path("probe.png").read_bytes(),
        Image.open("probe.png"),
        Image.open("probe.png").convert("P"),
        Image.open(turned),
        grey,
        grey[..., None],
        np.asfortranarray(grey),
        colour[..., ::-1],
        np.dstack([colour, np.zeros_like(grey)]),
        grey / 255,
        grey.astype(float),
        grey.astype(int),
        grey.astype(np.uint16) * 257,
    ]
    [expected] = gallery.identify("probe.png", aligned=True)
    for form in [*forms, expected, pickle.loads(pickle.dumps(expected))]:
        [match] = gallery.identify(form, aligned=True)
        assert match.candidates == expected.candidates
    assert len(gallery.identify(iter(forms), aligned=True)) == len(forms)
    assert len(gallery.identify(np.stack([grey] * 5), aligned=True)) == 5


def test_given_eyes_need_no_detector_and_take_the_built_in_model(face):
    with gf.Gallery("g.db") as gallery:
        gallery.enroll_people({name: gf.Photo(face(name, 0), EYES) for name in (1, 2)})
        assert gallery.model.info["built_in"] and not gallery.learns
        [match] = gallery.identify(gf.Photo(face(2, 1), EYES))
        assert (match.candidates[0].name, match.eyes) == ("2", EYES)
        with pytest.raises(gf.PhotoError, match="leave out aligned=True"):
            gallery.identify(face(2, 1), aligned=True)
        with pytest.raises(gf.DetectorError, match="no-weights"):
            gallery.identify(face(2, 1))
        gallery.learn()
        assert gallery.learns
        gallery.use_model("general")
        assert gallery.identify(match)[0].candidates == match.candidates


def test_every_change_is_seen_at_once_whoever_makes_it(gallery, face, command):
    def best():
        return gallery.identify(face(3, 9), aligned=True)[0].candidates[0].name

    assert best() == "p3"
    gallery.rename("p3", "Ada")
    assert best() == "Ada"
    command("rename", "g.db", "Ada", "Bo")
    assert best() == "Bo"
    assert pickle.loads(pickle.dumps(gallery)).remove("Bo", "p0") == 8
    assert best() != "Bo"
    assert gallery.people == {f"p{person}": 4 for person in (1, 2, 4, 5, 6, 7, 8, 9)}
    gallery.check()


@pytest.mark.parametrize(
    ("photo", "error", "words"),
    [
        ("missing.jpg", FileNotFoundError, "missing.jpg"),
        (b"no image", gf.PhotoError, "photo 1 of Ada: not a JPEG"),
        (np.zeros((50, 50), np.uint8), gf.PhotoError, "photo 1 of Ada: .*blank"),
        (np.full((50, 50), np.nan), gf.InputError, "from nan"),
        (np.full((50, 50), -1), gf.InputError, "0 to 255"),
        (np.zeros((50, 50, 2)), gf.InputError, "shape"),
        (None, TypeError, "NoneType"),
    ],
)
def test_an_unusable_photo_is_named_and_nothing_changes(gallery, face, photo, error, words):
    with pytest.raises(error, match=words):
        gallery.enroll("Ada", [face(20, 0), photo], aligned=True)
    assert "Ada" not in gallery.people


def test_unusable_photos_can_be_left_out_with_a_warning(gallery, face):
    photos = [face(20, 0), "missing.jpg", face(0, 0), face(20, 0)]
    with pytest.warns(gf.GaborfaceWarning) as warnings:
        outcome = gallery.enroll("Ada", photos, aligned=True, on_error="warn")
    assert (outcome.added, outcome.already) == (1, 1)
    assert [type(error) for error in outcome.refused] == [gf.MissingPhotoError, gf.PhotoError]
    assert [warning.filename for warning in warnings] == [__file__] * 2
    assert 'enrolled as "p0"' in str(warnings[1].message)


def test_mistakes_have_their_own_exceptions(gallery, face):
    Path("notes.txt").write_text("some notes")
    sqlite3.connect("other.db").execute("CREATE TABLE t (x)").connection.close()
    for error, attempt in [
        (gf.NotEnrolledError, lambda: gallery.remove("p1", "nobody")),
        (gf.GalleryError, lambda: gallery.rename("p1", "p2")),
        (gf.InputError, lambda: gallery.enroll("", face(20, 0), aligned=True)),
        (gf.PhotoError, lambda: gallery.enroll("Ada", [])),
        (gf.InputError, lambda: gallery.identify(face(0, 9), aligned=True, far=2)),
        (gf.MissingFileError, lambda: gf.Gallery("missing.db", create=False)),
        (gf.GalleryError, lambda: gf.Gallery("notes.txt")),
        (gf.GalleryError, lambda: gf.Gallery("other.db")),
        (gf.GalleryError, lambda: gf.Gallery("empty.db").identify(face(0, 9))),
    ]:
        with pytest.raises(error):
            attempt()
    assert len(gallery.people) == 10
    gallery.close()
    with pytest.raises(gf.GalleryError, match="closed"):
        gallery.check()


def test_names_stay_text_in_notebooks_and_plots(gallery, face):
    name = r"<b>$\no{math$"
    gallery.rename("p3", name)
    matches = gallery.identify(face(3, 9), aligned=True)
    for page in gallery._repr_html_(), matches._repr_html_():
        assert "&lt;b&gt;" in page and "<b>" not in page
    assert "data:image/jpeg" in matches._repr_html_()
    ax = matches.plot(face(3, 9))
    ax.figure.canvas.draw()
    assert ax.texts[0].get_text().startswith(name)
    assert ax.patches[0].get_width() == 92
    with pytest.raises(gf.InputError, match="give their image"):
        matches.plot()
