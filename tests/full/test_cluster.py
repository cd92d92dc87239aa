import os
import signal
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from helpers import run_command, write_interview


class KillOneWorker(WorkerPlugin):
    """Kills the first worker that finishes a shard, before it returns the result."""

    def __init__(self, marker_path):
        self.marker_path = marker_path

    def transition(self, key, start, finish, **details):
        if start == "executing" and not self.marker_path.exists():
            self.marker_path.touch()
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("kill", [False, True])
def test_a_cluster_gives_the_table_of_one_process(glottis, root, kill):
    for index in range(24):
        write_interview(
            Path(f"corpus/session {index % 3}/s{index % 7}/take-{index}"),
            1 + index % 7 / 20,
            index,
        )
    marker_path = Path("killed").absolute()
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        if kill:
            client.register_worker_plugin(KillOneWorker(marker_path))
        example = root / "examples/cluster/measure_on_dask.py"
        run_command(
            sys.executable, example, cluster.scheduler_address, "corpus", "out.csv", timeout=200
        )
    assert marker_path.exists() == kill
    assert Path("out.csv").read_text() == glottis("measure", Path("corpus").absolute()).stdout
