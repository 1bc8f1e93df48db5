"""Opening a built site in Chromium, with every fault that a page could show silently written down."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH; install it, or set CHROMIUM")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
BROKEN_MATHS = """async () => {
  await MathJax.startup.promise;
  const broken = [...MathJax.startup.document.math]
    .filter(m => /<merror|mathcolor="red"/.test(MathJax.startup.toMML(m.root))).map(m => m.math);
  const prose = [...document.querySelectorAll("article :is(p, h1, h2, h3)")]
    .map(p => [...p.childNodes].filter(n => n.nodeName != "CODE").map(n => n.textContent).join(""));
  // MathJax passes over a formula whose braces do not balance.
  const missed = [...document.querySelectorAll("article .math:not(:has(mjx-container))")].map(m => m.textContent);
  return broken.concat(missed, prose.filter(text => text.includes("$")));
}"""

CUT_OFF = """() => [...document.querySelectorAll("article :is(div, span.math, mjx-container, section, table)")]
  .filter(box => !box.matches(".dependencies"))
  .filter(box => box.scrollWidth > box.clientWidth + 4 && getComputedStyle(box).overflowX != "visible")
  .map(box => box.textContent.trim().slice(0, 80))"""

# Code and tables may scroll on a phone. A formula that is cut reads as another formula.
CUT_FORMULAS = """() => [...document.querySelectorAll("article div.math mjx-container")]
  .filter(box => box.scrollWidth > box.clientWidth + 4).map(box => box.textContent.trim().slice(0, 80))"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Reader:
    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []
        page.on(
            "request",
            lambda r: r.url.startswith((address, "data:", "blob:")) or self.faults.append(f"request to {r.url}"),
        )
        page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        page.on("console", lambda message: message.type == "error" and self.faults.append(f"console: {message.text}"))
        page.on("response", lambda r: r.status >= 400 and self.faults.append(f"{r.status} for {r.url}"))

    def visit(self, path, width=1280):
        self.faults.clear()
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.goto(self.address + path)
        self.faults += [f"maths: {text}" for text in self.page.evaluate(BROKEN_MATHS)]
        return self.faults

    def cut_off_on_a_desktop(self):
        self.page.add_style_tag(content="* { transition: none !important }")  # or the sidebars are still sliding in
        self.page.set_viewport_size({"width": 1280, "height": 900})
        return self.page.evaluate(CUT_OFF)

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


@contextmanager
def reading(site):
    """Serve a site from within a folder, as GitHub Pages does, so that a link to the server's root breaks."""
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site.parent)) as server,
        sync_playwright() as driver,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            browser = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
            page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
            page.set_default_timeout(120_000)
            yield Reader(page, f"http://127.0.0.1:{server.server_port}/{site.name}/")
            browser.close()
        finally:
            server.shutdown()
