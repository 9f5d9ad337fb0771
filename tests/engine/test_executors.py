"""Real processes: workers, a Dask cluster on loopback, and runs that are stopped."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import pytest
from joblib.externals import loky

import keybench as kb
from keybench.engine import material
from keybench.engine.executors import DaskExecutor, LocalExecutor
from keybench.engine.workers import Workers
from keybench.methods.base import Portable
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


ORPHANING = """
import os, time
from keybench.engine.executors import LocalExecutor

def work():
    print(os.getpid(), flush=True)
    time.sleep(600)

list(LocalExecutor(2).map((None, work) for _ in range(2)))
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_busy_workers_end_when_the_run_is_killed(ending):
    command = [sys.executable, "-c", ORPHANING]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        busy = {int(run.stdout.readline()) for _ in range(2)}
        children = psutil.Process(run.pid).children(recursive=True)
        assert busy <= {child.pid for child in children}
        run.send_signal(ending)
        try:
            run.communicate(timeout=60)  # its output ends once no process holds it
        except subprocess.TimeoutExpired:
            for child in children:
                child.kill()
            raise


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


def test_a_worker_that_grows_is_not_replaced():
    def grow():
        os.held = b"x" * 400_000_000
        time.sleep(1.1)  # loky looks once a second
        return os.getpid()

    workers = Workers(1)
    processes = {workers.submit(job).result() for job in (os.getpid, grow, os.getpid)}
    workers.kill()
    assert len(processes) == 1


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
    with closing(LocalExecutor(None)) as executor:
        executor.expect(1)
        assert next(executor.map([(None, os.getpid)]))[1] != os.getpid()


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


@pytest.fixture
def cluster():
    """Without workers. Those that it is scaled to are threads of this process."""
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    with distributed.LocalCluster(
        n_workers=0,
        processes=False,
        threads_per_worker=2,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as started:
        yield started


def test_a_dask_cluster_without_workers_gives_one_notice_and_waits(cluster, caplog):
    with closing(DaskExecutor(cluster.scheduler_address)) as executor:
        waiting = [executor.map([(number, partial(abs, -number))], eager=True) for number in (1, 2)]
        assert caplog.text.count("has no workers. The run waits for one") == 1
        cluster.scale(1)
        assert [next(results) for results in waiting] == [(1, 1), (2, 2)]


@pytest.mark.parametrize("characters_in_a_job", [10**7, 100], ids=["whole fits", "counting"])
def test_folds_seeds_and_counting_on_dask_give_the_serial_bytes(
    workdir, cluster, monkeypatch, characters_in_a_job
):
    def run(executor):
        datasets = {"folds": sample_records(), "again": sample_records()[:9]}
        settings = {"seeds": [0, 1], "folds": 2, "batch_size": 6, "cache": False, "executor": executor}
        finished = kb.compare(["tfidf", "kea"], datasets, **settings)
        assert not finished.failures
        return result_bytes(finished.folder)

    serial = run("serial")
    monkeypatch.setattr(material, "_CHARACTERS_IN_MEMORY", characters_in_a_job)
    cluster.scale(1)
    assert run({"name": "dask", "address": cluster.scheduler_address}) == serial


@dataclass(frozen=True)
class Stays(kb.KeyphraseMethod):
    """Notes the processes of its fit and of its passes."""

    learns = "texts"
    uses_tags = False

    def fit(self, training):
        return kb.State(report={"fit": os.getpid(), "passes": list(training.map(lambda _: os.getpid()))})

    def score(self, corpus, candidates, state):
        return candidates.length


@dataclass(frozen=True)
class Travels(Portable, Stays):
    fails: bool = False

    def fit(self, training):
        if self.fails:
            raise ValueError("no tides")
        return super().fit(training)


class Process(kb.Metric):
    placement = "anywhere"

    def score(self, document, prediction):
        return os.getpid()


def test_fits_passes_and_scoring_go_to_workers_but_a_method_that_stays_does_not(workdir):
    methods = {"stays": Stays(), "travels": Travels(), "fails": Travels(fails=True)}
    run = kb.compare(methods, "sample_keyphrases", metrics=[Process()], executor={"workers": 2})
    stays, travels = (cell.report for cell in run.results.cells[:2])
    assert stays["fit"] == os.getpid()
    assert os.getpid() not in [*stays["passes"], travels["fit"], *run.scores.value]
    assert run.failures == {("sample_keyphrases", "fails"): "ValueError: no tides"}
