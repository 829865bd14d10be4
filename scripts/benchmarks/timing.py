"""What every benchmark measures, and how."""

import os
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    """One job, timed beside its peer. `target` is the least wanted ratio of peer to ours."""

    job: str
    size: str
    ours: float
    peer_name: str
    peer: float
    target: float


def best_seconds(call: Callable[[], object], repeats: int = 5) -> float:
    """The least CPU time of several calls: other load on the machine only ever adds to it."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def process_seconds(command: list[str], repeats: int = 3) -> float:
    """The least CPU time of several runs of a command, its start-up included."""
    times = []
    for _ in range(repeats):
        before = sum(os.times()[2:4])
        subprocess.run(command, check=True, capture_output=True)
        times.append(sum(os.times()[2:4]) - before)
    return min(times)


def one_thread() -> None:
    """Call this before NumPy is first imported, which is when it reads these."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"


def peak_megabytes(call: Callable[[], object]) -> float:
    """The most memory that one call holds at once, its result included and its input not."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
