import os
import socket
import subprocess
import sys
import time
from concurrent.futures import as_completed

import psutil
import pytest
from distributed import LocalCluster

from gridfolio import workers
from gridfolio.errors import InputError
from gridfolio.workers import executor

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "我的 脚本.py"
    script.write_text(
        "from gridfolio.workers import executor\n"
        "print('started')\n"
        "with executor() as pool:\n"
        "    print(list(pool.map(abs, [-1, -2, 3])))\n",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout.splitlines(), done.stderr) == (["started", "[1, 2, 3]"], "")


def test_an_interruption_ends_the_running_jobs():
    with pytest.raises(KeyboardInterrupt), executor() as pool:
        worker = pool.submit(os.getpid).result()
        pool.submit(time.sleep, 600)
        raise KeyboardInterrupt
    assert not psutil.pid_exists(worker)


def test_dask_gives_the_same_results_when_a_worker_is_killed():
    def square(number):
        time.sleep(0.05)
        return number * number, os.getpid()

    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        with executor(cluster.scheduler_address) as pool:
            jobs = [pool.submit(square, number) for number in range(40)]
            psutil.Process(next(as_completed(jobs)).result()[1]).kill()
            assert not all(job.done() for job in jobs)
        assert [job.result()[0] for job in jobs] == [number**2 for number in range(40)]


def test_a_scheduler_with_no_workers_is_refused(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 1)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as cluster,
        pytest.raises(InputError, match="has no workers"),
        executor(cluster.scheduler_address),
    ):
        pass


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "pigeon://127.0.0.1:{}", "127.0.0.1:{}x"])
def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, form):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = form.format(silent.getsockname()[1])
        with pytest.raises(InputError, match=f"No Dask scheduler answers at '{address}'"), executor(address):
            pass


def test_the_missing_extra_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"gridfolio\[dask\]"), executor("unused"):
        pass


def test_a_scheduler_that_stops_midway_is_named(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 1)
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as cluster,
        pytest.raises(InputError, match="stopped answering"),
        executor(cluster.scheduler_address) as pool,
    ):
        cluster.scale(0)
        job = pool.submit(time.sleep, 0.5)
        cluster.close()
        job.result()
