"""A real Jupyter kernel, started on this machine with the Python of the tests."""

import ast
import json
import os
import sys
from html.parser import HTMLParser

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

_SECONDS = 300


class Shown(HTMLParser):
    """What a cell gave: its `plain` text and `html`, what it `printed`, and its `error`.

    Of the HTML, `rows` has the cells of the tables, `tags` each element, and `text` all that can be read.
    """

    def __init__(self, messages):
        super().__init__()
        found = {kind: [m["content"] for m in messages if m["msg_type"] == kind] for kind in _KINDS}
        data = found["execute_result"][0]["data"] if found["execute_result"] else {}
        self.plain, self.html = data.get("text/plain", ""), data.get("text/html", "")
        self.printed = "".join(each["text"] for each in found["stream"])
        self.error = "\n".join(line for each in found["error"] for line in each["traceback"])
        self.number = found["execute_input"][0]["execution_count"]
        self.rows, self.tags, self.text, self._inside = [], [], "", ""
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._inside = tag
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append("")

    def handle_data(self, data):
        if self._inside in ("th", "td"):
            self.rows[-1][-1] += data
        if self._inside != "style":
            self.text += data + "\n"

    def all(self, tag):
        return [attributes for name, attributes in self.tags if name == tag]


_KINDS = ("execute_input", "execute_result", "stream", "error")


class Kernel:
    """It has no display, and none of the user's settings."""

    def __init__(self, folder):
        spec = folder / "kernels" / "tests"
        spec.mkdir(parents=True)
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        (spec / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "Tests"}))
        self._manager = KernelManager(
            kernel_name="tests",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(spec.parent)]),
            connection_file=str(folder / "k.json"),
        )
        unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "PYTEST_CURRENT_TEST")
        settings = {name: value for name, value in os.environ.items() if name not in unwanted}
        self._manager.start_kernel(cwd=str(folder), env=settings | {"IPYTHONDIR": str(folder / "ipython")})
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(_SECONDS)

    def run(self, code, may_fail=False):
        messages = []
        self._client.execute_interactive(
            code, output_hook=messages.append, timeout=_SECONDS, allow_stdin=False, stop_on_error=False
        )
        shown = Shown(messages)
        assert may_fail or not shown.error, shown.error
        return shown

    def value(self, expression):
        return ast.literal_eval(self.run(f"print(repr(({expression})))").printed)

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)
