"""Serves one peer to xtask over standard input and output.

The first line names the peer's function, its settings and its arrays, whose bytes follow. Each
later line is `prepare`, `run CALLS` or `digest`. Every line is answered by a number on a line:
the seconds taken or, for `digest`, the count of the float32 values that follow.
"""

import importlib
import json
import os
import sys
import time

import numpy as np


def main() -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not be taken for an answer.
    os.dup2(2, 1)

    def answer(number: float, payload: bytes = b"") -> None:
        answers.write(f"{number}\n".encode())
        answers.write(payload)
        answers.flush()

    order = json.loads(requests.readline())
    module, name = order["function"].split(".")
    function, arguments = getattr(importlib.import_module(module), name), order["settings"]
    for array in order["arrays"]:
        arguments[array["name"]] = values = np.empty(array["shape"], array["type"])
        requests.readinto(values.data)  # type: ignore[union-attr]
    answer(0)

    result = None
    for line in requests:
        start = time.perf_counter()
        match line.split():
            case [b"prepare"]:
                work = function(**arguments)
            case [b"run", calls]:
                for _ in range(int(calls)):
                    result = work.run()
            case [b"digest"]:
                digest = np.asarray(work.digest(result), np.float32)
                answer(digest.size, digest.tobytes())
                continue
        answer(time.perf_counter() - start)


if __name__ == "__main__":
    main()
