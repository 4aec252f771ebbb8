import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from builders import hum
from listening_builders import fake_key
from playwright.sync_api import expect, sync_playwright

from edentts.stages.listening.page import write_page
from edentts.stages.listening.ratings import screen
from edentts.stages.listening.study import clip_file

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
KEY = fake_key(["recordings", "voice"], sentences=2)
ANSWERS = {KEY.gold: 1, KEY.trap: KEY.trap_answer} | dict.fromkeys(KEY.practice, 3)
ANSWERS |= dict(zip(KEY.clips["recordings"] + KEY.clips["voice"], (5, 4.5, 3.5, 2.5), strict=True))


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def study(tmp_path):
    clips = {clip: hum(150, 3 if clip == KEY.practice[0] else 0.2) for clip in ANSWERS}
    write_page(tmp_path / "my study", KEY, clips, 22050)
    return tmp_path / "my study"


@pytest.fixture
def host(study):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=study)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/page/"
        server.shutdown()


def begin(context, address, name):
    page = context.new_page()
    page.goto(address)
    expect(page.get_by_text("Some of the clips are synthetic")).to_be_visible()
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    return page


def heard(page):
    """Waits for the clip's end, and gives its score."""
    expect(page.get_by_role("radio").first).to_be_enabled()
    return ANSWERS[page.evaluate("clip")]


def send_back(page, study):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the ratings file").click()
    download.value.save_as(study / "ratings" / download.value.suggested_filename)
    (ratings,), left_out = screen(study, KEY)
    assert (ratings.scores, left_out) == (ANSWERS, [])
    return ratings


def test_by_keyboard_from_the_unpacked_zip_with_a_reload(browser, study, tmp_path):
    shutil.unpack_archive(study / "page.zip", tmp_path / "unpacked")
    context, requests, errors = browser.new_context(), [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", errors.append)
    context.on("console", errors.append)
    page = begin(context, (tmp_path / "unpacked" / "index.html").as_uri(), "<b>Zoë</b>")

    page.keyboard.press("Space")
    expect(page.get_by_role("status")).to_contain_text("Playing")
    page.evaluate("audio.pause(), audio.currentTime = 0")
    for key in ("3", "Enter"):
        page.keyboard.press(key)
    page.evaluate("audio.currentTime = 2.9, audio.play()")  # as a media key would
    expect(page.get_by_role("status")).to_contain_text("skipped")
    expect(page.get_by_role("radio").first).to_be_disabled()
    expect(page.get_by_text("Practice 1 of 2")).to_be_visible()

    page.keyboard.press("Space")
    order = page.evaluate("order(state.listener)")
    for turn in range(len(ANSWERS)):
        if turn == 4:
            page.reload()
            expect(page.get_by_text("Clip 3 of 6")).to_be_visible()
            page.keyboard.press("Space")
        score = heard(page)
        for key in ("Enter", str(int(score)), *["ArrowRight"] * (score % 1 > 0), "Enter"):
            page.keyboard.press(key)
    page.reload()
    ratings = send_back(page, study)
    assert (ratings.name, list(ratings.scores)) == ("<b>Zoë</b>", order)
    assert errors == [] and all(url.startswith(((tmp_path / "unpacked").as_uri(), "blob:")) for url in requests)

    # Over many listeners, practice is always first and every clip comes in every place.
    ids = "Array.from({length: 600}, (_, n) => (n * 7158271).toString(16).padStart(8, '0'))"
    orders = page.evaluate(f"{ids}.map(order)")
    assert all(each[:2] == KEY.practice and sorted(each[2:]) == KEY.trials for each in orders)
    assert all(60 < [each[place] for each in orders].count(clip) < 140 for clip in KEY.trials for place in range(2, 8))

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Someone else").click()
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_label("Your name")).to_be_visible()


def test_by_touch_on_a_phone_from_a_host_that_drops_a_clip(browser, study, host):
    context = browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    hidden = clip_file(study, KEY.practice[0]).rename(study / "hidden.wav")
    page = begin(context, host, "Ada")
    expect(page.get_by_role("status")).to_contain_text("did not load")
    expect(page.get_by_role("alert")).to_contain_text("not keeping your progress")
    hidden.rename(clip_file(study, KEY.practice[0]))
    page.get_by_role("button", name="Try again").tap()
    assert [float(radio.input_value()) for radio in page.get_by_role("radio").all()] == [n / 2 for n in range(2, 11)]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for _ in ANSWERS:
        page.locator(f"input[value='{heard(page):g}']").tap()
        page.get_by_role("button", name="Next").tap()
    assert json.loads(page.locator("textarea").input_value())["scores"] == send_back(page, study).scores
