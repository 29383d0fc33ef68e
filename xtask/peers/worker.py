"""Serves one peer to xtask over standard input and output.

A line of JSON names a peer's function, its settings and its arrays, whose bytes follow. The lines
after it are `prepare`, `run CALLS` or `digest`. Every line is answered by a number on a line: the
seconds taken or, for `digest`, the count of the float32 values that follow.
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

    result = None
    for line in requests:
        start = time.perf_counter()
        match line.split():
            case _ if line.startswith(b"{"):
                order = json.loads(line)
                module, name = order["function"].split(".")
                function = getattr(importlib.import_module(module), name)
                arguments = order["settings"]
                for array in order["arrays"]:
                    arguments[array["name"]] = values = np.empty(array["shape"], array["type"])
                    requests.readinto(values.data)  # type: ignore[union-attr]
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
