"""Chromium and Firefox behind the same real clicks and keys, and a server for them to visit."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import Error, sync_playwright
from websockets.sync.client import connect

PATIENCE = 120  # seconds, for a busy machine
KEYS = {"Tab": "\ue004", "PageDown": "\ue00f", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


class Tab:
    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(Error):  # the page may be giving way to the next
                if self.js(f"Boolean({condition})"):
                    return
            assert time.monotonic() < deadline, condition
            time.sleep(0.03)

    def box(self, selector):
        return self.js(f"document.querySelector({selector!r}).getBoundingClientRect()")

    def click(self, selector):
        self.js(f"document.querySelector({selector!r}).scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


class Chromium(Tab):
    def __init__(self, page):
        self._page = page
        self.js, self.goto, self.press = page.evaluate, page.goto, page.keyboard.press
        self.move_to, self.click_at = page.mouse.move, page.mouse.click

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class Firefox(Tab):
    """Over WebDriver BiDi. Playwright asks for commands that the long-term release lacks."""

    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._context, viewport=size)

    def js(self, code):
        expression, target = f"JSON.stringify(({code}) ?? null)", {"context": self._context}
        reply = self._ask(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def move_to(self, x, y):
        self._act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def click_at(self, x, y):
        self.move_to(x, y)
        self._act("pointer", *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")))

    def press(self, key):
        self._act("key", *({"type": f"key{way}", "value": KEYS[key]} for way in ("Down", "Up")))

    def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", context=self._context, actions=[source])

    def _ask(self, method, /, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(PATIENCE))
        if reply["type"] != "success":
            raise Error(str(reply))
        return reply["result"]


@contextmanager
def chromium(folder):
    with sync_playwright() as playwright:
        yield Chromium(
            playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        )


@contextmanager
def firefox(folder):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    # Firefox would otherwise call its makers' servers as it starts.
    quiet = {"HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    (folder / "user.js").write_text('user_pref("network.dns.disabled", true);')
    with (log := folder / "log").open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | quiet)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"(ws://127\.0\.0\.1:\d+)\n", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        with connect(f"{address[1]}/session", proxy=None, open_timeout=PATIENCE) as socket:
            yield Firefox(socket)
    finally:
        process.kill()
        process.wait()


class _Rangeless(SimpleHTTPRequestHandler):
    """What `python -m http.server` is. Under /once/ it refuses a script's request for a file."""

    def do_GET(self):
        if self.path.startswith("/once/") and self.headers["Sec-Fetch-Dest"] == "empty":
            return self.send_error(503)
        self.path = self.path.removeprefix("/once")
        return super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Rangeless, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
