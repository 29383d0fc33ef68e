"""Threads, processes, signals, and what an installation needs."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gaborface as gf

on_unix = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


def test_numpy_is_all_that_is_needed(script, people):
    source = """
import pickle, sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "matplotlib", "PIL"]))
import gaborface.__main__
assert "numpy" not in sys.modules
from gaborface import *
X, y = load_faces(sys.argv[1], aligned=True)
features = FeatureFusion([("lbp", LBPFeatures().set_params(cell=16))]).fit_transform(X)
model = pickle.loads(pickle.dumps(KernelDCV().fit(features, y)))
print(model, model.transform(features).shape)
for attempt in (lambda: DCV().transform(features)), Roc([1], [0]).plot:
    try:
        attempt()
    except (NotFittedError, ImportError) as error:
        print(error)
"""
    assert script(source, people).splitlines() == [
        "KernelDCV(kernel='gaussian', width=4.0, degree=2) (40, 9)",
        "this DCV is not fitted yet; call fit first",
        "plots need matplotlib: pip install matplotlib",
    ]


def test_every_public_name_and_member_has_a_docstring():
    for name in gf.__all__:
        public = getattr(gf, name)
        members = vars(public).items() if isinstance(public, type) else ()
        callables = [one for key, one in members if key[0] != "_" and hasattr(one, "__get__")]
        assert all(one.__doc__ for one in [public, *callables] if not isinstance(one, tuple)), name


def test_the_stubs_match_the_native_module():
    words = [sys.executable, "-m", "mypy.stubtest", "gaborface._core", "--concise"]
    settings = Path(__file__).parents[3] / ".mypy.ini"
    Path("unlisted.txt").write_text("gaborface._core.__all__")
    words += ["--allowlist", "unlisted.txt"]
    done = subprocess.run([*words, "--mypy-config-file", settings], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_other_threads_run_during_a_call():
    """Python never takes the GIL from a thread here, so the other runs only if it is released."""
    images, go, ran = (
        np.random.default_rng(0).random((8, 500, 500), np.float32),
        threading.Lock(),
        [],
    )
    normalise, interval = gf.normalise_lighting, sys.getswitchinterval()
    normalise(images[0])
    sys.setswitchinterval(1000)
    try:
        go.acquire()
        threading.Thread(target=lambda: ran.append(go.acquire())).start()
        go.release()
        assert any(normalise(images) is not None and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)


def test_threads_share_a_gallery(face):
    def enrol_and_find(person):
        gallery.enroll(str(person), face(person, 0), aligned=True)
        return gallery.identify(face(person, 1), aligned=True)[0].candidates[0].name

    with gf.Gallery("g.db") as gallery, ThreadPoolExecutor(4) as threads:
        assert list(threads.map(enrol_and_find, range(8))) == list("01234567")


def fingerprint(crops):
    return gf.train(*crops, aligned=True).fingerprint, gf.normalise_lighting(crops[0]).sum()


@on_unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own(crops):
    expected = fingerprint(crops)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fingerprint, [crops]).get(60) == expected


@on_unix
def test_ctrl_c_stops_a_training_even_after_results_were_written(script, people):
    source = """
import os, signal, sys, gaborface
signal.signal(signal.SIGINT, signal.default_int_handler)
gaborface.benchmark(sys.argv[1], recipes="grey", rounds=1, aligned=True, out="results")
def press(stage, done, total):
    if stage != "photos":
        os.kill(os.getpid(), signal.SIGINT)
try:
    gaborface.train(sys.argv[1], recipe="curvature", aligned=True, progress=press)
except KeyboardInterrupt:
    print("stopped")
"""
    assert script(source, people) == "stopped"


@on_unix
def test_a_signal_ends_the_wait_for_a_gallery_and_undoes_the_change(face):
    holder = """
import sqlite3, sys
held = sqlite3.connect("g.db").execute("BEGIN IMMEDIATE")
print(flush=True)
sys.stdin.read()
"""

    def give_up(*_):
        raise TimeoutError

    with gf.Gallery("g.db") as gallery:
        gallery.enroll("Ada", face(0, 0), aligned=True)
        before = signal.signal(signal.SIGALRM, give_up)
        with subprocess.Popen([sys.executable, "-c", holder], stdin=PIPE, stdout=PIPE) as other:
            other.stdout.readline()
            try:
                with pytest.raises(TimeoutError):
                    signal.setitimer(signal.ITIMER_REAL, 0.2)
                    gallery.rename("Ada", "Bo")
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, before)
        assert gallery.people == {"Ada": 1}


def test_the_dask_example_gives_one_machines_answers(people):
    example = Path(__file__).parents[1] / "examples/on_dask.py"
    words = [sys.executable, example, people, "--aligned"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr

    paths = sorted(people.glob("*/*"))
    model = gf.train(people, aligned=True)
    templates = model.templates(paths, aligned=True)
    assert_array_equal(np.load("scores.npy"), model.scores(templates, templates))
    features = gf.LBPFeatures().fit_transform(gf.load_faces(people, aligned=True)[0])
    assert_array_equal(np.load("features.npy"), features)
