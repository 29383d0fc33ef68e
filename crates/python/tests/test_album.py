"""Groups of unlabelled faces, and single faces in a gallery."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gaborface as gf

NAMES = "Al_Gore", "Bill_Gates", "Bill_Simon"


def as_lines(found):
    numbered = [*enumerate(found.groups, 1), (None, found.alone)]
    return [(face.path, number) for number, faces in numbered for face in faces]


def test_crops_fall_into_the_commands_groups(face, command):
    people = Path("album")
    people.mkdir()
    for shot in range(13):
        Image.fromarray(face(shot // 3, shot, 0.2)).save(people / f"{shot}.png")
    stages = set()
    found = gf.cluster(people, aligned=True, far=0.1, progress=lambda name, *_: stages.add(name))
    lines = command("cluster", people, "--aligned", "--far=10%")
    assert as_lines(found) == [(line["path"], line["group"]) for line in lines]
    assert [len(group) for group in found.groups] == [3] * 4 and stages > {"photos"}
    assert pickle.loads(pickle.dumps(found)) == found
    assert found._repr_html_().count("<h4>") == len(found.groups)
    assert gf.cluster([], aligned=True).groups == []


def test_a_group_of_real_faces_is_enrolled_and_then_known(data, command):
    folders = [data / "photos" / name for name in NAMES]
    found = gf.cluster(folders)
    assert as_lines(found) == [(one["path"], one["group"]) for one in command("cluster", *folders)]
    with gf.Gallery("g.db") as gallery:
        assert gf.cluster(folders, gallery=gallery) == found
        gallery.enroll("Ada", found.groups[0])
        places = [(face.path, face.box) for face in found.groups[0]]
        assert [(face.source, face.box) for face in gallery.faces("Ada")] == places
        rest = gf.cluster(folders, gallery=gallery)
    assert set(found.groups[0]) <= set(rest.known)
    lines = command("cluster", *folders, "--gallery", "g.db")
    assert as_lines(rest) == [(line["path"], line["group"]) for line in lines]


def test_the_commands_folders_of_faces_lead_back_to_the_album(data, command):
    shutil.copytree(data / "photos/Al_Gore", "album")
    before = gf.cluster("album")
    command("cluster", "album", "--output", "album/groups")
    assert as_lines(gf.cluster("album")) == as_lines(before)
    with gf.Gallery("g.db") as gallery:
        gallery.enroll("Ada", sorted(Path("album/groups").glob("group-*"))[0])
        assert {Path(face.source).parent.name for face in gallery.faces("Ada")} == {"album"}


def test_a_box_picks_one_face_and_a_size_leaves_out_the_small(data):
    pair = np.hstack([gf.read_image(min((data / "photos" / name).iterdir())) for name in NAMES[1:]])
    [right] = gf.detect(gf.Photo(pair, box=(300, 50, 150, 160)))
    assert right in gf.detect(pair) and right.box[0] > 250
    assert gf.detect(pair, smallest_face=240) == []
    with pytest.raises(gf.NoFaceError, match="in the box"):
        gf.detect(gf.Photo(pair, box=(0, 0, 20, 20)))
    for wrong in {}, {"box": (1, 2)}, {"box": right.box, "eyes": right.eyes}:
        with pytest.raises(gf.InputError, match="eyes="):
            gf.detect(gf.Photo(pair, **wrong))


def test_a_mislabelled_face_is_pointed_out_and_put_right(people, face, command):
    with gf.Gallery("g.db") as gallery:
        gallery.enroll_people(people, aligned=True)
        other = 0.7 * face(2, 0) + 0.3 * face(2, 9)
        with pytest.warns(gf.GaborfaceWarning, match="photo 0 of p1: .* looks like 'p2'"):
            [doubt] = gallery.enroll("p1", other, aligned=True).doubts
        assert gallery.faces("p1")[-1] == (doubt.id, "p1", None, None)
        assert gallery.relabel(doubt.id, doubt.like) == 1
        listed = [(one["id"], one["source"]) for one in command("list", "g.db", "p2")]
        assert [(one.id, one.source) for one in gallery.faces("p2")] == listed
        assert listed[0][1] == str(people / "p2/0.png")
        assert gallery.remove_faces(one.id for one in gallery.faces("p2")[:2]) == 2
        with pytest.raises(gf.GalleryError, match="merge=True"):
            gallery.rename("p2", "p3")
        gallery.rename("p2", "p3", merge=True)
        assert gallery.people["p3"] == 7 and "p2" not in gallery.people
        with pytest.raises(gf.NotEnrolledError):
            gallery.remove_faces(listed[0][0])


def test_files_can_be_named_after_their_people(face):
    for person, name in enumerate(["Ada", "Bo"]):
        Image.fromarray(face(person, 0)).save(f"{name}.png")
    with gf.Gallery("g.db") as gallery:
        gallery.enroll_people(["Ada.png", "Bo.png"], by_file_name=True, aligned=True)
        assert gallery.people == {"Ada": 1, "Bo": 1}
