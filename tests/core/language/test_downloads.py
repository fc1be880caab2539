"""Downloading the encoder from a stand-in for the hub, on this machine."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.slow

BODY = b"x" * 100_000
# The stand-in's files are no encoder, so a download that succeeds fails at the next step.
PROGRAM = f"""
from coref_core.language.encoder import loading
from coref_core.support.job import Job
checksums = loading.UNTUNED.pretrained.checksums
checksums.update(dict.fromkeys(checksums, "{hashlib.sha256(BODY).hexdigest()}"))
print(loading.encoder_obstacle(Job(), loading.UNTUNED))
"""
DOWNLOADED = "the encoder could not be prepared"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(str(self.headers))
        self.send_response(401 if "Authorization" in self.headers else self.server.status)
        self.send_header("X-Repo-Commit", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.server.victim and "/resolve/" in self.path:
            self.server.victim.kill()
        else:
            self.wfile.write(BODY)

    def log_message(self, *_):
        pass


class HubBehindSocks(Hub):
    """Goes through the greeting of a SOCKS5 proxy, then answers as the hub would."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.rfile.read(10)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


@contextmanager
def serving(handler, status=200):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requests, server.status, server.victim = [], status, None
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()


def start(hub, folder, **variables):
    variables = {
        "HF_ENDPOINT": f"http://{hub.address}",
        "HOME": str(folder),
        "COREFSCOPE_CACHE": str(folder / "cache"),
        "PYTHONPATH": os.pathsep.join(sys.path),
    } | variables
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM], env=variables, stdout=subprocess.PIPE, text=True
    )


def obstacle(hub, folder, **variables):
    return start(hub, folder, **variables).communicate()[0]


def test_no_token_is_sent_and_a_killed_download_leaves_nothing_behind(tmp_path):
    with serving(Hub) as hub:
        for _ in range(2):
            hub.victim = start(hub, tmp_path)
            hub.victim.communicate()
            assert len(list(tmp_path.rglob("*.incomplete"))) == 1
        hub.victim = None
        assert DOWNLOADED in obstacle(hub, tmp_path, HF_TOKEN="hf_made_up")
    assert not list(tmp_path.rglob("*.incomplete"))
    assert not any("hf_made_up" in request for request in hub.requests)


def test_a_socks_proxy_is_used(tmp_path):
    with serving(Hub) as hub, serving(HubBehindSocks) as proxy:
        assert DOWNLOADED in obstacle(hub, tmp_path, ALL_PROXY=f"socks5://{proxy.address}")
    assert proxy.requests and not hub.requests


@pytest.mark.parametrize("fault", ["refusal", "proxy", "folder"])
def test_a_failure_is_named_and_not_blamed_on_the_internet(tmp_path, fault):
    (tmp_path / "file").touch()
    with serving(Hub, 401) as hub, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = f"socks4://me:secret@127.0.0.1:{unused.getsockname()[1]}"
        variables, expected = {
            "refusal": ({}, "status 401"),
            "proxy": ({"ALL_PROXY": proxy}, "the proxy in ALL_PROXY"),
            "folder": ({"COREFSCOPE_CACHE": str(tmp_path / "file")}, "Name a folder with room"),
        }[fault]
        message = obstacle(hub, tmp_path, **variables)
    assert expected in message
    assert "internet" not in message.lower() and "secret" not in message
