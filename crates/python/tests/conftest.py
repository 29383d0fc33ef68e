"""Made-up faces, real ones if $GABORFACE_DATA has them, and the command to compare with."""

import json
import os
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

matplotlib.use("agg")

PEOPLE, SHOTS = 10, 4


def texture(seed):
    field = gaussian_filter(np.random.default_rng(seed).normal(size=(112, 92)), 2.5)
    return field / field.std()


def render(person, shot, variation=0.6):
    """No face at all, but a pattern that the person's other shots share."""
    pattern = texture(person) + variation * texture([person, shot + 1])
    return np.clip(128 + 35 * pattern, 0, 255).astype(np.uint8)


@pytest.fixture(scope="session")
def face():
    return render


@pytest.fixture(scope="session")
def crops():
    """A stack of images, and their labels."""
    shots = [(person, shot) for person in range(PEOPLE) for shot in range(SHOTS)]
    return np.stack([render(*shot) for shot in shots]), np.array([f"p{who}" for who, _ in shots])


@pytest.fixture(scope="session")
def people(tmp_path_factory, crops):
    """The same, as a folder with a subfolder for each person."""
    folder = tmp_path_factory.mktemp("people")
    for number, (image, label) in enumerate(zip(*crops, strict=True)):
        (folder / label).mkdir(exist_ok=True)
        Image.fromarray(image).save(folder / label / f"{number % SHOTS}.png")
    return folder


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """Each test has a folder of its own, and downloads nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GABORFACE_DETECTOR", str(tmp_path / "no-weights.onnx"))


@pytest.fixture
def data(desk, monkeypatch):
    """The folder of real faces. Its detector is used."""
    if not os.environ.get("GABORFACE_DATA"):
        pytest.skip("needs $GABORFACE_DATA")
    folder = Path(os.environ["GABORFACE_DATA"])
    monkeypatch.setenv("GABORFACE_DETECTOR", str(folder / "models/yunet_s_640_640.onnx"))
    return folder


@pytest.fixture(scope="session")
def command():
    """Runs the command, and returns its lines of JSON."""

    def run(*words, statuses=(0,)):
        words = [sys.executable, "-m", "gaborface", *map(str, words), "--json"]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode in statuses, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture(scope="session")
def script():
    """Runs some Python in a process of its own, and returns what it prints."""

    def run(source, *words):
        words = [sys.executable, "-c", source, *map(str, words)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
