import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from keybench.errors import InputError
from keybench.models import hub
from keybench.models.hub import locate

pytest.importorskip("huggingface_hub")

COMMIT = "a" * 40
FIND = """
import sys
from keybench.errors import InputError
from keybench.models.hub import locate
for revision in None, "a" * 40:
    checkpoint = locate("lab/tiny", revision)
    print(checkpoint.revision, (checkpoint.folder() / "model.safetensors").read_text(), "torch" in sys.modules)
try:
    locate("lab/absent")
except InputError as error:
    print(error)
print(*map(checkpoint.may_lack, ["config.json", "absent.json", "modules.json"]))
"""


class Refusing(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy():
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("offline", ["0", "1"])
def test_a_cached_model_is_found_behind_a_proxy_that_refuses_and_offline(tmp_path, proxy, offline):
    snapshot = tmp_path / "models--lab--tiny" / "snapshots" / COMMIT
    files = {snapshot / "config.json": "{}", snapshot / "model.safetensors": "weights"}
    files[snapshot.parents[1] / ".no_exist" / COMMIT / "absent.json"] = ""
    for path, text in (files | {snapshot.parents[1] / "refs" / "main": COMMIT}).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": offline,
        "HF_ENDPOINT": f"https://{proxy}",
        "HTTPS_PROXY": f"http://{proxy}",
    }
    result = subprocess.run([sys.executable, "-c", FIND], env=environment, capture_output=True, text=True)
    *found, refusal, may_lack = result.stdout.splitlines()
    assert may_lack == "False False True"
    assert found == [f"{COMMIT} weights False"] * 2
    assert "'lab/absent' is not a folder, and can't be fetched" in refusal


def test_a_downloaded_model_is_found_without_a_connection(hub_model, monkeypatch):
    checkpoint = locate(hub_model("sentence-transformers/all-MiniLM-L6-v2"))
    folder, fetched = checkpoint.folder(), []
    hub._download.cache_clear()
    monkeypatch.setattr(hub, "_fetch", lambda *arguments: fetched.append(arguments))
    assert (checkpoint.folder(), checkpoint.may_lack("absent.json"), fetched) == (folder, False, [])


def test_a_folders_revision_follows_its_files_and_not_its_place(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "model.safetensors").write_text("weights")
    before = locate(str(folder)).revision
    (folder / "README.md").write_text("Notes")
    assert locate(str(shutil.copytree(folder, tmp_path / "copy"))).revision == before
    (folder / "model.safetensors").write_text("other weights")
    assert locate(str(folder)).revision != before


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent' is not a folder"):
        locate(str(tmp_path / "absent"))
