"""Reads a web page in a real browser, as its reader does."""

import base64
import io
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_BROWSER = "Chromium is not installed, so the web page is not tested in a browser."
LAPTOP = {"viewport": {"width": 1366, "height": 700}}
PHONE = {
    "viewport": {"width": 360, "height": 720},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}

_PATIENCE_MS = 30_000


@contextmanager
def chromium():
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


class Reader:
    """`faults` has every error, and every request for anything but the files themselves."""

    def __init__(self, browser, path, device=LAPTOP, calm=True, framed=None):
        self.context = browser.new_context(
            **device, offline=True, reduced_motion="reduce" if calm else "no-preference"
        )
        self.context.set_default_timeout(_PATIENCE_MS)
        self.window, self.faults = self.context.new_page(), []
        own = {Path(each).as_uri() for each in (path, framed) if each}

        def note(request):
            if request.url not in own and not request.url.startswith("data:"):
                self.faults.append(request.url)

        self.window.on("request", note)
        self.window.on("pageerror", lambda error: self.faults.append(str(error)))
        self.window.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.window.goto(Path(path).as_uri())
        self.page = self.window.frame_locator("iframe") if framed else self.window
        self.page.locator("main").wait_for()

    def press(self, name, times=1):
        for _ in range(times):
            self.page.get_by_role("button", name=name, exact=True).click()

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def wait(self, selector, text):
        self.page.locator(selector, has_text=text).first.wait_for()

    def bars(self):
        """Label → count, as a screen reader hears them."""
        said = self.page.locator("[role=listbox] [role=option]").all_text_contents()
        found = (re.match(r"(.*?) · ([\d,]+) of ", each) for each in said)
        return {each[1]: int(each[2].replace(",", "")) for each in found}

    def rows(self):
        return [
            row.locator("th, td").all_text_contents() for row in self.page.locator(".results tbody tr").all()
        ]

    def middles(self):
        """Where the bars that have trials are on the screen."""
        self.page.locator(".plot").scroll_into_view_if_needed()
        boxes = self.page.locator(".plot").evaluate(
            "plot => [...plot.querySelectorAll('.bar:not(.asked)')]"
            ".map(bar => bar.getBoundingClientRect().toJSON())"
        )
        return [(box["x"] + box["width"] / 2, box["bottom"] - 30) for box in boxes]

    def drag(self, start, end, finger=False):
        if finger:
            tools = self.context.new_cdp_session(self.window)
            for kind, (x, y) in [
                ("touchStart", start),
                *(("touchMove", at) for at in np.linspace(start, end, 5)),
            ]:
                tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return
        mouse = self.window.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=3)
        mouse.up()

    def overflows(self):
        return self.page.locator("html").evaluate("root => root.scrollWidth > root.clientWidth")

    def picture(self, width, ground):
        """The stage's pixels as `exports.picture` has them, when it is given that many across."""
        data = self.page.locator(".stage .picture").evaluate(
            """async (room, width) => {
                room.style.cssText += `flex: none; width: ${width}px; height: ${width}px`;
                const canvas = room.querySelector("canvas");
                while (canvas.width !== width) await new Promise(requestAnimationFrame);
                return canvas.toDataURL();
            }""",
            width,
        )
        image = Image.open(io.BytesIO(base64.b64decode(data.partition(",")[2]))).convert("RGBA")
        return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, ground), image)).astype(
            np.int16
        )
