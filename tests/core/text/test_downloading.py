"""The pipeline's download, from a mirror that each test serves on this machine."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from opinionkit import OpinionKitError
from opinionkit.text import downloading
from opinionkit.text.language import Download
from opinionkit.text.pipeline import Pipeline

STEM = "spacy-model-xx_tiny-1.0-pyhd8ed1ab_0"


def conda_package():
    with downloading.tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:zst") as archive:
        for name in ("xx_tiny/xx_tiny-1.0/meta.json", "xx_tiny/__init__.py"):
            member = downloading.tarfile.TarInfo(f"site-packages/{name}")
            member.size = 2
            archive.addfile(member, io.BytesIO(b"{}"))
    with zipfile.ZipFile(package := io.BytesIO(), "w") as outer:
        outer.writestr(f"pkg-{STEM}.tar.zst", packed.getvalue())
    return package.getvalue()


PACKAGE = conda_package()
PIPELINE = Pipeline("xx_tiny", Download(version="1.0", sha256=hashlib.sha256(PACKAGE).hexdigest()))


class Mirror(BaseHTTPRequestHandler):
    """The first folder of the address says how it behaves."""

    def do_GET(self):
        self.server.asked.append(self.path)
        fault = self.path.split("/")[1]
        if fault == "silent":
            self.server.finished.wait()
            return
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", len(PACKAGE))
        self.end_headers()
        self.wfile.write({"cut": PACKAGE[:9], "altered": PACKAGE[::-1]}.get(fault, PACKAGE))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    server.asked, server.finished = [], threading.Event()
    server.address = f"http://user:secret@127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OPINIONKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OPINIONKIT_MIRROR", "")
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", server.address)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


def files(folder):
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("channel", ["conda-forge", "own"])
def test_it_comes_once_from_the_mirror_and_only_into_the_cache(
    mirror, tmp_path, monkeypatch, channel
):
    if channel == "own":
        monkeypatch.setenv("OPINIONKIT_MIRROR", f"{mirror.address}/own/")

    assert PIPELINE.prepare() == PIPELINE.prepare()

    assert mirror.asked == [f"/{channel}/noarch/{STEM}.conda"]
    assert files(tmp_path) == ["cache/pipelines/xx_tiny-1.0/meta.json"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("silent", "Timeout"), ("missing", "404"), ("cut", "no whole answer"), ("altered", "hash")],
)
def test_a_failed_download_says_why_and_leaves_nothing(mirror, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setenv("OPINIONKIT_MIRROR", f"{mirror.address}/{fault}")
    if fault == "silent":
        monkeypatch.setattr(downloading, "_TIMEOUT", 0.1)

    with pytest.raises(OpinionKitError, match=f"{cause}.*OPINIONKIT_MIRROR") as raised:
        PIPELINE.prepare()

    assert "secret" not in str(raised.value)
    assert files(tmp_path) == []


def test_a_cache_that_cannot_be_written_is_named(mirror, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")

    with pytest.raises(OpinionKitError, match="Set OPINIONKIT_CACHE"):
        PIPELINE.prepare()
