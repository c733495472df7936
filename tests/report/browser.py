"""Opens HTML reports in headless Chromium, and works them with real keys and a real pointer.

    browser.py PAGE... [--pictures]

The browser is driven over a pipe, and can reach no host. --pictures saves a screenshot beside each
page, in light and in dark.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FLAGS = """--headless --remote-debugging-pipe --disable-gpu --no-first-run --no-proxy-server
    --disable-background-networking --disable-component-update --disable-sync --disable-extensions
    --disable-default-apps --disable-domain-reliability --disable-breakpad --disable-dev-shm-usage
    --hide-scrollbars --window-size=1366,900""".split() + ["--host-resolver-rules=MAP * ~NOTFOUND"]
KEY_CODES = {"End": 35, "Home": 36, "ArrowRight": 39, "ArrowDown": 40, "Enter": 13, "Tab": 9}


class Browser:
    def __init__(self, profile: str) -> None:
        # Chromium reads descriptor 3 and writes descriptor 4. Its sandbox does not start as root.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             f"--user-data-dir={profile}", *["--no-sandbox"] * (os.getuid() == 0), "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            assert more, "chromium is not installed, or has quit"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "result" in reply, reply
        return reply["result"]

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self) -> None:
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()
        self.settle()

    def seen(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") in methods]

    def of(self, selector: str, member: str = "textContent") -> Any:
        return self.value(f"document.querySelector({selector!r}).{member}")

    def press(self, selector: str, *keys: str) -> None:
        self.of(selector, "focus()")
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0),
                          text="\r" if key == "Enter" else "")

    def mouse(self, selector: str, kind: str, **more: Any) -> None:
        self.of(selector, "scrollIntoView()")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        self.call("Input.dispatchMouseEvent", type=kind, x=box["x"] + box["width"] / 2,
                  y=box["y"] + box["height"] / 2, **more)
        self.settle()

    def scheme(self, name: str) -> None:
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": name}])
        self.settle()


def work_the_map(browser: Browser) -> None:
    def picture() -> Any:
        return browser.of("#map", "toDataURL()")

    fitted = picture()
    browser.press("#map", "+", "+")
    assert float(browser.of("#map", "dataset.zoom")) > 1 and picture() != fitted
    browser.press("#map", "0")
    assert picture() == fitted
    before = browser.of("#map-readout")
    browser.press("#map", "ArrowRight")
    assert browser.of("#map-readout") != before and "expected" in browser.of("#map-readout")
    browser.mouse("#map", "mouseWheel", deltaX=0, deltaY=-100)
    assert float(browser.of("#map", "dataset.zoom")) > 1

    before = picture()
    browser.press("#layers :last-child", "Enter")
    assert picture() != before
    before = browser.of("#map-name")
    browser.press("#channels [tabindex='0']", "ArrowRight")
    assert browser.of("#map-name") != before
    before = picture()
    browser.scheme("dark")
    assert picture() != before


def work_the_steps(browser: Browser) -> None:
    def state() -> list[Any]:
        return [browser.of("#narration"), browser.of("#source .current"), browser.value(
            "[...document.querySelectorAll('#folds canvas')].map(c => c.checkVisibility()"
            " && c.toDataURL()).join()")]

    browser.press("#slider", "Home")
    browser.settle()
    first = state()
    browser.press("#slider", "End")
    assert browser.of("#slider", "value") == browser.of("#slider", "max")
    assert all(now != then for now, then in zip(state(), first))
    browser.press("#slider", "Home")
    browser.settle()
    assert state() == first
    browser.press("#step-on", "Enter")
    assert browser.of("#position").startswith(f"Step {int(browser.of('#slider', 'min')) + 1}")
    browser.press("#folds figure:not([hidden]) canvas", "ArrowDown")
    assert "[" in browser.of("#cell-readout")
    if browser.value("!!document.querySelector('#terms button')"):
        browser.press("#terms button", "Enter")
        assert browser.of("#slider", "value") == browser.of("#terms button", "dataset.step")


def check(browser: Browser, page: Path) -> None:
    browser.scheme("light")
    browser.open(page)
    for scheme in ("dark", "light") if "--pictures" in sys.argv else ():
        browser.scheme(scheme)
        picture = browser.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]
        page.with_suffix(f".{scheme}.png").write_bytes(base64.b64decode(picture))
    assert browser.value("document.scripts.length + document.images.length") == 2
    assert browser.of("html", "scrollWidth") <= browser.of("html", "clientWidth")
    assert browser.of("#maps", "hidden") == browser.value("!data.maps")
    assert browser.of("#steps", "hidden") == browser.value("!data.steps")
    if browser.value("!!data.steps"):
        work_the_steps(browser)
    if browser.value("!!data.maps"):
        work_the_map(browser)

    requests = [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")]
    assert requests == [page.as_uri()], requests
    trouble = browser.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
                           "Page.javascriptDialogOpening")
    assert not trouble, trouble


def main() -> None:
    pages = [Path(word).resolve() for word in sys.argv[1:] if word != "--pictures"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        # Leaving it closes the pipe, at which Chromium quits.
        with browser.process:
            for page in pages:
                print(page.name, flush=True)
                check(browser, page)
    print(len(pages), "pages work")


main()
