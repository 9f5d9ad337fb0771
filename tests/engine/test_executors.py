"""Real processes: workers, a Dask cluster on loopback, and runs that are stopped."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from joblib.externals import loky

import keybench as kb
from keybench.engine.executors import LocalExecutor
from keybench.engine.workers import Workers
from tests.helpers import result_bytes, sample_records, write_jsonl

METHODS = ["tfidf", "singlerank", "topicrank"]
BATCHES = 200


@pytest.fixture(autouse=True)
def _ctrl_c_works():
    """A shell's background job starts with Ctrl-C ignored, and would pass that on."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    records = [
        {**record, "id": f"{record['id']}-{copy}"} for copy in range(20) for record in sample_records()
    ]
    return write_jsonl(tmp_path_factory.mktemp("data") / "many.jsonl", records[: 2 * BATCHES])


@pytest.fixture(scope="module")
def expected(data):
    run = kb.compare(METHODS, data, executor="serial", cache=False)
    return result_bytes(run.folder)


def start(data, *words, hash_seed=0):
    command = [
        "run",
        "--data",
        data,
        f"methods=[{','.join(METHODS)}]",
        "batch_size=2",
        "report.plots=false",
        *words,
    ]
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    return subprocess.Popen(
        [sys.executable, "-m", "keybench", *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
    )


def finish(process):
    errors = process.communicate(timeout=200)[1]
    return process.returncode, errors


def wait_for_entries(folder, count):
    deadline = time.monotonic() + 200
    while sum(len(files) for _, _, files in os.walk(folder)) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_two_runs_sharing_a_cache_give_the_same_bytes_whatever_the_executor_batch_size_or_hash_seed(
    workdir, data, expected
):
    runs = (
        start(data, "executor=serial", "--out", "a", hash_seed=1),
        start(data, "executor.workers=2", "--out", "b", hash_seed=2),
    )
    assert [finish(run)[0] for run in runs] == [0, 0]
    assert result_bytes("a") == result_bytes("b") == expected


@pytest.mark.parametrize(
    ("cache", "folder"), [("cache=true", "cache/results"), ("cache=false", "r/.unfinished")]
)
def test_a_killed_run_resumes_with_its_finished_batches(workdir, cli, data, expected, cache, folder):
    process = start(data, cache, "executor=serial", "--out", "r")
    wait_for_entries(folder, 80)
    process.kill()
    finish(process)
    assert "did not finish" in cli("report", "r")[2]

    assert finish(start(data, cache, "--out", "r"))[0] == 0
    assert result_bytes("r") == expected
    assert all(
        10 < cell["cached_batches"] < BATCHES for cell in json.loads(Path("r/run.json").read_text())["cells"]
    )
    assert not list(Path("r").rglob(".*"))


def test_ctrl_c_stops_the_run_and_its_workers_cleanly(workdir, data):
    process = start(data, "executor.workers=2", "--out", "r")
    wait_for_entries("cache/results", 40)
    os.killpg(process.pid, signal.SIGINT)
    status, errors = finish(process)
    assert (status, errors.splitlines()) == (
        130,
        ["Stopped. Finished work is kept: give the same command again to go on."],
    )


INTERRUPTED = """
import os, signal, sys, time
from joblib.externals.loky import process_executor
from keybench.config.settings import ExecutorSettings
from keybench.engine.executors import open_executor

def jobs():
    for _ in range(int(sys.argv[1])):
        time.sleep(0.03)
        yield None, os.getpid
    os.killpg(0, signal.SIGINT)

wait = process_executor.wait
process_executor.wait = lambda readers: (wait(readers), time.sleep(0.1))[0]  # as on a busy machine
try:
    with open_executor(ExecutorSettings(name="local", workers=2)) as executor:
        list(executor.map(jobs(), 1000))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.parametrize("submitted", [0, 3, 8])
def test_ctrl_c_prints_nothing_while_workers_start_or_jobs_wait_to_be_queued(submitted):
    command = [sys.executable, "-c", INTERRUPTED, str(submitted)]
    stopped = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=200)
    assert (stopped.returncode, stopped.stderr) == (130, "")


def test_ctrl_c_during_a_submission_waits_for_its_end(monkeypatch):
    workers, submit, submitted = Workers(1), loky.ProcessPoolExecutor.submit, []

    def interrupted(pool, job):
        os.kill(os.getpid(), signal.SIGINT)
        submitted.append(submit(pool, job))
        return submitted[0]

    monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        workers.submit(partial(signal.pthread_sigmask, signal.SIG_BLOCK, []))
    assert signal.SIGINT in submitted[0].result(), "a worker is deaf to Ctrl-C from its first instruction"
    workers.kill()
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_workers_start_only_when_the_work_is_worth_it(monkeypatch):
    def processes():
        executor = LocalExecutor(None)
        found = [pid for _, pid in executor.map(((None, os.getpid) for _ in range(6)), 6)]
        executor.close()
        return found

    assert set(processes()) == {os.getpid()}
    monkeypatch.setattr("keybench.engine.executors._SECONDS_WORTH_WORKERS", 0)
    monkeypatch.setattr("joblib.externals.loky.cpu_count", lambda: 2)
    assert os.getpid() not in processes()[1:]


def test_a_dask_cluster_that_loses_a_worker_gives_the_serial_bytes(workdir, data, expected):
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs={"dashboard": False}
    ) as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--nthreads=1",
        ]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        environment = {**os.environ, "KEYBENCH_CACHE": str(workdir / "workers-own")}
        workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(cluster) as client:
                client.wait_for_workers(2, timeout=200)
            killer = threading.Thread(
                target=lambda: (wait_for_entries("cache/results", 80), workers[0].kill()), daemon=True
            )
            killer.start()
            run = kb.compare(
                METHODS, data, batch_size=2, executor={"name": "dask", "address": cluster.scheduler_address}
            )
            assert workers[0].poll() is not None
            killer.join()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert result_bytes(run.folder) == expected
    assert not (workdir / "workers-own").exists()
