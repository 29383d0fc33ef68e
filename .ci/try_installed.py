"""Enrols two rendered faces with the installed package, and finds one by Python and the command."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import gaborface

FACES = Path(__file__).parents[1] / "fixtures/gallery-schema-1/probes.grey"

faces = np.fromfile(FACES, np.uint8).reshape(-1, 56, 48)
with tempfile.TemporaryDirectory() as folder:
    file, probe = Path(folder, "family.db"), Path(folder, "probe.pgm")
    probe.write_bytes(b"P5 48 56 255\n" + faces[2].tobytes())
    with gaborface.Gallery(file) as gallery:
        gallery.enroll_people({"Ada": faces[0], "Bo": faces[2]}, aligned=True)
        [match] = gallery.identify(probe, aligned=True)
    words = ["gaborface", "identify", str(file), str(probe), "--aligned", "--json"]
    line = json.loads(subprocess.check_output(words))
assert match.name == line["name"] == "Bo", (match, line)
print(f"{gaborface.__file__} and its command both name {match.name}")
