"""The class of tests/field/try-jupyterhub. Each student has a browser session, an account and a seat."""

import secrets
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright
from seats import has_passed, paste_first_solution, wait_for_window
from support import started, wait_until

SITE = "http://127.0.0.1:18000"
PASSWORD = secrets.token_hex()
SETTINGS = f"""
c.JupyterHub.bind_url = "{SITE}"
c.JupyterHub.hub_port = 18081
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:18001"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{PASSWORD}"
c.Authenticator.allow_all = True
c.Spawner.default_url = "/warpglass/"
c.Spawner.http_timeout = 120
"""


def take_seat(browser, name):
    page = browser.new_page(
        viewport={"width": 1366, "height": 768}, permissions=["clipboard-read", "clipboard-write"]
    )
    page.set_default_timeout(180_000)
    page.goto(f"{SITE}/hub/login")
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    wait_for_window(page)
    paste_first_solution(page, Path("/home", name))
    return page


def processes_of(name):
    return [each for each in psutil.process_iter(["username"]) if each.info["username"] == name]


def mebibytes_of(processes):
    return sum(each.memory_full_info().pss for each in processes) >> 20


def check_privacy(page, name, other):
    """`name` tries the other's address, sockets and display."""
    for path in ("", "files", "out/.bashrc"):
        answer = page.request.get(f"{SITE}/user/{other}/warpglass/{path}")
        assert not answer.ok or "/hub/" in answer.url, answer.url
    theirs = [
        each
        for each in processes_of(other)
        if each.name() == "Xtigervnc" or "--socket" in " ".join(each.cmdline())
    ]
    sockets = {each.laddr for process in theirs for each in process.net_connections("unix") if each.laddr}
    assert len(sockets) == 3, sockets
    assert not [each for process in theirs for each in process.net_connections() if each.status == "LISTEN"]
    for path in sockets:
        connect = [
            sys.executable,
            "-c",
            "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])",
            path,
        ]
        assert (
            "PermissionError"
            in subprocess.run(
                connect, user=name, group=name, extra_groups=[], cwd="/", capture_output=True, text=True
            ).stderr
        )


def main():
    names = [f"seat{number + 1}" for number in range(int(sys.argv[1]))]
    Path("jupyterhub_config.py").write_text(SETTINGS)
    with (
        open("hub.log", "w") as log,
        started("jupyterhub", stdout=log, stderr=log),
        sync_playwright() as playwright,
    ):
        wait_until(lambda: "JupyterHub is now running" in Path("hub.log").read_text())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = {name: take_seat(browser, name) for name in names}
        start = time.monotonic()
        for page in pages.values():
            page.keyboard.press("Control+Shift+Enter")
        wait_until(lambda: all(has_passed(Path("/home", name)) for name in names))
        print(f"All {len(names)} checks, begun at once, passed within {time.monotonic() - start:.1f} s.")
        memory = statistics.median(mebibytes_of(processes_of(name)) for name in names)
        print(f"Median memory of a seat, with its Jupyter: {memory} MiB.")
        for name, other in zip(names, names[1:] + names[:1], strict=True):
            check_privacy(pages[name], name, other)
        print("No seat reached the next one's.")


if __name__ == "__main__":
    main()
