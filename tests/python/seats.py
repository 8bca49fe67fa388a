"""Works the window in a browser's tab, as a student would."""

from support import solution_of, wait_until

CANVAS = "#screen canvas"


def screen_size(page):
    return page.eval_on_selector(CANVAS, "canvas => [canvas.width, canvas.height]")


def wait_for_window(page):
    """The screen is black until the window has filled it."""
    page.wait_for_selector(CANVAS, timeout=120_000)
    corner = "canvas => canvas.width && canvas.getContext('2d').getImageData(canvas.width - 3, canvas.height - 3, 1, 1).data[0]"
    wait_until(lambda: page.eval_on_selector(CANVAS, corner) > 100, lambda: page.wait_for_timeout(200))


def paste_over_source(page, text, modifier="Control"):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+1")
    page.keyboard.press(f"{modifier}+a")
    page.keyboard.press(f"{modifier}+v")


def has_passed(home):
    progress = list(home.rglob("progress.ini"))
    return bool(progress) and "passed" in progress[0].read_text().lower()


def solve_first_lesson(page, home):
    page.keyboard.press("Alt+2")
    page.wait_for_timeout(1000)
    page.keyboard.press("Enter")
    wait_until(lambda: list(home.rglob("hello*.cu")), lambda: page.wait_for_timeout(200))
    assert not has_passed(home)
    paste_over_source(page, solution_of("hello"))
    page.keyboard.press("Control+Shift+Enter")
    wait_until(lambda: has_passed(home), lambda: page.wait_for_timeout(200))
