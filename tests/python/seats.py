"""Works the window in a browser's tab, as a student would."""

from support import solution_of, wait_until

CANVAS = "#screen canvas"


def screen_size(page):
    return page.eval_on_selector(CANVAS, "canvas => [canvas.width, canvas.height]")


def wait_for_window(page):
    """The screen is black until the window has filled it."""
    page.wait_for_selector(CANVAS, timeout=120_000)
    corner = "c => c.width && c.getContext('2d').getImageData(c.width - 3, c.height - 3, 1, 1).data[0]"
    wait_until(lambda: page.eval_on_selector(CANVAS, corner) > 100, lambda: page.wait_for_timeout(200))


def paste_over_source(page, text, modifier="Control"):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+1")
    page.keyboard.press(f"{modifier}+a")
    if modifier == "Control":
        page.keyboard.press("Control+v")
        return
    # A Mac adds the command to the key, which Linux does not.
    key = {"key": "v", "code": "KeyV", "windowsVirtualKeyCode": 86, "modifiers": 4}
    session = page.context.new_cdp_session(page)
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", "commands": ["paste"], **key})
    session.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})


def has_passed(home):
    progress = list(home.rglob("progress.ini"))
    return bool(progress) and "passed" in progress[0].read_text().lower()


def work_in(home):
    return "".join(path.read_text() for path in home.glob(".local/share/warpglass/work/*/hello/*.cu"))


def paste_first_solution(page, home):
    """The window shows nothing to wait for but pixels, so each step is repeated until its file tells."""
    solution = solution_of("hello")

    def open_and_paste():
        page.keyboard.press("Alt+2")
        page.wait_for_timeout(500)
        page.mouse.click(130, 147)
        page.wait_for_timeout(1000)
        paste_over_source(page, solution)
        page.wait_for_timeout(1500)

    wait_until(lambda: work_in(home) == solution, open_and_paste)
    assert not has_passed(home)


def solve_first_lesson(page, home):
    paste_first_solution(page, home)
    page.keyboard.press("Control+Shift+Enter")
    wait_until(lambda: has_passed(home), lambda: page.wait_for_timeout(200))
