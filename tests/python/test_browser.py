import os
import signal
import stat
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from seats import paste_over_source, screen_size, solve_first_lesson, wait_for_window, work_in
from support import solution_of, started, wait_until

JUPYTER = str(Path(sys.executable).with_name("jupyter-lab"))
CLIPBOARD = ["clipboard-read", "clipboard-write"]


@pytest.fixture
def served(command):
    with started(command, "web", stdout=subprocess.PIPE) as server:
        yield server, server.stdout.readline().strip()


def listening_ports(process):
    return [
        each.laddr.port for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"
    ]


@contextmanager
def jupyter_lab(home):
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=secret",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with started(JUPYTER, *options, stderr=subprocess.DEVNULL) as lab:
        wait_until(lambda: list(home.rglob("jpserver-*-open.html")))
        # That file is written before the server listens.
        wait_until(lambda: listening_ports(lab))
        port = listening_ports(lab)[0]
        yield lab, f"http://127.0.0.1:{port}"


def status_of(address, method="GET", **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return direct.open(urllib.request.Request(address, method=method, headers=headers)).status
    except urllib.error.HTTPError as error:
        return error.code


def have_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


def test_a_lesson_is_solved_and_survives_a_reload(served, browser, home):
    page = browser.new_page(viewport={"width": 1366, "height": 768}, permissions=CLIPBOARD)
    page.goto(served[1])
    wait_for_window(page)
    solve_first_lesson(page, home)

    page.reload()
    wait_for_window(page)
    paste_over_source(page, "// größer → 大", modifier="Meta")
    wait_until(lambda: work_in(home) == "// größer → 大", lambda: page.wait_for_timeout(200))
    for keys in ("Meta+z", "Meta+a", "Meta+c"):
        page.keyboard.press(keys)
    wait_until(lambda: page.evaluate("navigator.clipboard.readText()") == solution_of("hello"))
    page.close()


def test_it_follows_the_tab_in_the_displays_pixels(served, browser):
    page = browser.new_page(viewport={"width": 1200, "height": 700}, device_scale_factor=2)
    page.goto(served[1])
    wait_for_window(page)
    wait_until(lambda: screen_size(page) == [2400, 1400])
    page.set_viewport_size({"width": 1300, "height": 800})
    wait_until(lambda: screen_size(page) == [2600, 1600])
    wait_for_window(page)
    assert page.locator("#screen canvas").bounding_box() == {"x": 0, "y": 0, "width": 1300, "height": 800}
    page.close()


def test_files_go_in_and_out_and_replace_nothing_unasked(served, browser, home):
    name = "a <b> #1 ü.cu"
    page = browser.new_page()
    page.goto(served[1])
    page.get_by_role("button", name="Files…").click()
    for content, outcome in ((b"first\xff", "Brought in"), (b"second", "left as it was")):
        page.set_input_files("#upload", {"name": name, "mimeType": "text/plain", "buffer": content})
        page.get_by_text(outcome).wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    assert Path(download.value.path()).read_bytes() == b"first\xff"

    page.on("dialog", lambda dialog: dialog.accept())
    page.set_input_files("#upload", {"name": name, "mimeType": "text/plain", "buffer": b"third"})
    page.get_by_text("Brought in").wait_for()
    assert (home / name).read_bytes() == b"third"
    assert not list(home.glob(".upload*"))
    page.close()


def test_only_the_link_lets_anyone_in(served, home):
    server, link = served
    site = link.rsplit("/", 2)[0]
    (home / "mine.cu").write_text("secret")
    assert status_of(f"{link}out/mine.cu") == 200
    for start in (f"{site}/", f"{site}/{'0' * 48}/"):
        for method, path in (
            ("GET", ""),
            ("GET", "out/mine.cu"),
            ("GET", "files"),
            ("GET", "vnc"),
            ("POST", "window?scale=1"),
            ("PUT", "in/new.cu"),
        ):
            assert status_of(start + path, method) in (403, 404, 405), path
    for method, path in (("GET", "vnc"), ("PUT", "in/new.cu")):
        assert status_of(link + path, method, Origin="http://elsewhere.example") == 403
    assert status_of(f"{link}out/..%2Fother") == 403
    assert status_of(f"{link}in/..%2Fnew.cu", "PUT") == 400
    assert not (home / "new.cu").exists()

    processes = [psutil.Process(server.pid), *psutil.Process(server.pid).children()]
    assert [
        each.laddr.ip
        for process in processes
        for each in process.net_connections()
        if each.status == "LISTEN"
    ] == ["127.0.0.1"]
    sockets = {each.laddr for process in processes for each in process.net_connections("unix") if each.laddr}
    assert [stat.S_IMODE(os.stat(path).st_mode) for path in sockets] == [0o600, 0o600]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_seat_ends_with_its_server(served, number):
    server, link = served
    assert status_of(f"{link}window?scale=1", "POST") == 200
    wait_until(
        lambda: "warpglass-worker"
        in [each.name() for each in psutil.Process(server.pid).children(recursive=True)]
    )
    processes = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(number)
    wait_until(lambda: have_ended(processes))


def test_the_launchers_tile_opens_a_seat_that_ends_with_jupyter(browser, home):
    with jupyter_lab(home) as (lab, site):
        page = browser.new_page()
        page.goto(f"{site}/lab?token=secret")
        with page.context.expect_page(timeout=120_000) as opened:
            page.locator(".jp-LauncherCard", has_text="Warpglass").first.click(timeout=120_000)
        wait_for_window(opened.value)
        processes = psutil.Process(lab.pid).children(recursive=True)
        assert "warpglass-gui" in [each.name() for each in processes]
        lab.kill()
        wait_until(lambda: have_ended(processes))
        page.close()


def test_a_lesson_is_solved_in_jupyterlab(command, browser, home):
    subprocess.run([command, "lessons", "notebooks", "guards", "-o", "course"], check=True)
    with jupyter_lab(home) as (_, site):
        page = browser.new_page(viewport={"width": 1366, "height": 1600})
        page.set_default_timeout(120_000)
        page.goto(f"{site}/lab/tree/course/03-guards.ipynb?token=secret")
        page.get_by_text("| Idle").wait_for()
        assert (
            page.locator(".jp-MarkdownCell img").evaluate(
                "image => image.decode().then(() => image.naturalWidth)"
            )
            > 0
        )
        load, answer = (page.locator(".jp-CodeCell .cm-content").nth(index) for index in (0, 1))
        for cell in (load, answer):
            cell.press("Control+Enter")
        page.get_by_text("✗ Not yet").wait_for()
        assert page.locator("main.warpglass figure > svg").first.is_visible()

        answer.fill('%%cuda --lesson "guards"\n' + solution_of("guards"))
        answer.press("Control+Enter")
        page.get_by_text("✓ Passed").wait_for()
        page.close()
