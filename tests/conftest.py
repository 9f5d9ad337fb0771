import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Published data comes only from the local copies. nltk reads its variable on import, before any fixture runs.
os.environ["KEYBENCH_MIRROR"] = str(SHARED / "data" / "mirror")
os.environ["KEYBENCH_DATA"] = str(SHARED / "data" / "local")
os.environ["NLTK_DATA"] = str(SHARED / "data" / "nltk_data")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
    """Tests never touch the user's cache."""
    os.environ["KEYBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of published data and reference scores."""
    if not SHARED.is_dir():
        pytest.skip("needs the published data in ../shared")
    return SHARED


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty working folder, with a result cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEYBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture
def cli(workdir, capsys):
    """Runs a command in this process, and returns its exit status, output and error output."""
    from keybench.cli.main import main

    def run(*words):
        plots = ["report.plots=false"] if words[0] in ("run", "score") else []
        status = main([*map(str, words), *plots])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def hub_model():
    """Returns the name that it is given, once that model is known to be within reach."""
    hub = pytest.importorskip("huggingface_hub")

    def available(name):
        try:
            hub.hf_hub_download(name, "config.json")
        except OSError:
            pytest.skip(f"needs the model {name}, which can't be downloaded here")
        return name

    return available
