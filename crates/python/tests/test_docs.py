"""The examples of docs/python.md, run as they stand."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gaborface as gf

PAGE = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
SECTIONS = {section.split("\n")[0]: section for section in PAGE.split("\n## ")}


def run(*titles):
    names = {"gf": gf}
    for title in titles:
        blocks = re.findall(r"```python\n(.*?)```", SECTIONS[title], re.DOTALL)
        exec("".join(blocks), names)
    return names


def test_every_section_with_an_example_is_run_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert all(f'"{title}"' in source for title, text in SECTIONS.items() if "```python" in text)


def test_every_name_on_the_page_exists():
    assert set(re.findall(r"\bgf\.(\w+)", PAGE)) <= set(gf.__all__)
    assert set(re.findall(r"\b(?:gallery|known)\.(\w+)", PAGE)) <= set(dir(gf.Gallery))


def test_the_examples_on_crops(people, capsys):
    shutil.copytree(people, "orl")
    names = run("# Python", "Arrays", "scikit-learn", "Models and benchmarks")
    assert float(capsys.readouterr().out.split()[0]) > 0.9
    assert names["codes"].shape == (40, 128, 128) and names["curved"].shape == (80, 128, 128)
    assert names["search"].best_score_ > 0.9 and names["roc"].eer < 0.1


def test_the_first_paper_has_the_accuracy_that_is_shown(data, capsys):
    shutil.copytree(data / "orl", "orl")
    run("# Python")
    shown = re.search(r"# (0\.\d+)", SECTIONS["# Python"])[1]
    assert float(capsys.readouterr().out) == pytest.approx(float(shown), abs=0.006)


def test_the_examples_on_photos(data):
    Path("holiday").mkdir()
    ada, bo = (sorted((data / "photos" / name).iterdir()) for name in ("Bill_Simon", "Al_Gore"))
    for folder, photos in ("people/Ada", ada[:3]), ("people/Bo", bo[:3]), ("holiday", bo):
        Path(folder).mkdir(parents=True, exist_ok=True)
        for photo in photos:
            shutil.copy(photo, folder)
    shutil.copy(min((data / "photos/Bill_Gates").iterdir()), "cy.jpg")
    Image.fromarray(np.hstack([gf.read_image(ada[3]), gf.read_image(bo[3])])).save("beach.jpg")
    names = run("From photos to names")
    assert {face.name for face in names["faces"]} >= {"Ada", "Bo"}
    assert not names["verdict"] and names["found"].groups
