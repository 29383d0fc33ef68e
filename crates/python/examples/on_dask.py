"""Spreads a model and an extractor over a Dask cluster, and writes scores.npy and features.npy.

python on_dask.py people/ [--aligned] [--scheduler ADDRESS]

Workers on other machines need gaborface, and the photos under the same paths.
"""

import argparse
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster

import gaborface

CHUNK = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="a folder with a subfolder for each person")
    parser.add_argument("--aligned", action="store_true", help="the images are face crops")
    parser.add_argument("--scheduler", help="a cluster's address; by default two local processes")
    args = parser.parse_args()

    model = gaborface.train(args.people, aligned=args.aligned)
    crops, _ = gaborface.load_faces(args.people, aligned=args.aligned)
    extractor = gaborface.LBPFeatures().fit(crops)
    paths = sorted(args.people.resolve().glob("*/*"))
    starts = range(0, len(paths), CHUNK)

    # Each call uses all of a machine's cores, so one thread for each worker is enough.
    cluster = args.scheduler or LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None
    )
    with Client(cluster) as client:
        shared = client.scatter(model, broadcast=True)
        templates = [
            client.submit(
                gaborface.Model.templates, shared, paths[at : at + CHUNK], aligned=args.aligned
            )
            for at in starts
        ]
        features = client.map(extractor.transform, [crops[at : at + CHUNK] for at in starts])
        everyone = gaborface.Templates.concatenate(client.gather(templates))
        np.save("features.npy", np.concatenate(client.gather(features)))
    np.save("scores.npy", model.scores(everyone, everyone))


if __name__ == "__main__":
    main()
