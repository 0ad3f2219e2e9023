"""Chromium and Firefox, as installed, with all that they would do in the background turned off."""

import os
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from selenium import webdriver

_CHROMIUM_FLAGS = """headless no-sandbox no-first-run no-pings disable-background-networking disable-breakpad
    disable-component-update disable-default-apps disable-domain-reliability disable-sync disable-dev-shm-usage"""
_FIREFOX_OFF = """app.normandy.enabled app.update.auto browser.region.update.enabled browser.search.update
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled dom.push.connection.enabled
    extensions.update.enabled media.gmp-manager.updateEnabled network.captive-portal-service.enabled
    network.connectivity-service.enabled toolkit.telemetry.enabled browser.download.alwaysOpenPanel"""


def program(*names):
    """Named, so that Selenium never goes to download one."""
    found = os.environ.get(names[0].upper()) or next(filter(None, map(shutil.which, names)), None)
    assert found, f"Install {names[0]}, or name it in the variable {names[0].upper()}."
    return found


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in _CHROMIUM_FLAGS.split():
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument("--no-proxy-server")
    downloading = {"download.default_directory": str(downloads), "safebrowsing.enabled": False}
    options.add_experimental_option("prefs", downloading)
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    settings = {"browser.download.dir": str(downloads), "browser.download.folderList": 2}
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    for name, value in (dict.fromkeys(_FIREFOX_OFF.split(), False) | settings | offline).items():
        options.set_preference(name, value)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def resize(browser, width, height):
    """The window itself cannot be made as narrow as a phone."""
    browser.browsing_context.set_viewport(
        context=browser.current_window_handle, viewport={"width": width, "height": height}
    )


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_error(self, code, *_):
        """As a static host does, it answers with the 404 page of the site that the address lies in."""
        folders = Path(self.translate_path(self.path)).parents
        page = next((folder / "404.html" for folder in folders if (folder / "404.html").is_file()), None)
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if page and self.command == "GET":
            self.wfile.write(page.read_bytes())


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
