"""The Learn page, as a lecturer goes through it."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from dashboard.explore.choices import Choices
from dashboard.lessons.frame.context import PICKED
from dashboard.lessons.frame.lesson import lessons
from nrl_core.lessons.study import bundled, studies
from nrl_core.view.colouring import PALETTE
from tests.support.servers import wait_until

OVERFLOW = "main => main.scrollHeight - main.clientHeight"
SCREENS = ((1024, 768), (1366, 768), (1920, 1080))
UNREADABLE = """lesson => {
  const faults = [];
  const within = (box, room) => box.left >= room.left - 1 && box.right <= room.right + 1
    && box.top >= room.top - 2 && box.bottom <= room.bottom + 2;
  for (const text of lesson.querySelectorAll("svg text")) {
    if (!text.textContent || !text.checkVisibility()) continue;
    const { a, b } = text.getScreenCTM();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    if (size < 13.99) faults.push(`${text.textContent} is ${size.toFixed(1)} px`);
    const room = text.closest("[data-testid=stColumn]").getBoundingClientRect();
    if (!within(text.getBoundingClientRect(), room)) faults.push(`${text.textContent} leaves its panel`);
  }
  for (const each of [lesson.closest("[data-testid=stMain]"), ...lesson.querySelectorAll(":not(svg, svg *)")]) {
    const { overflowX, overflowY } = getComputedStyle(each);
    if (each.clientWidth <= 1 || !each.textContent.trim()) continue;
    const isCut = (overflowX !== "visible" && each.scrollWidth > each.clientWidth + 1)
      || (overflowY !== "visible" && each.scrollHeight > each.clientHeight + 2);
    if (isCut) faults.push(`${each.innerText.slice(0, 40)} is cut off in ${each.className}`);
  }
  return faults;
}"""


class Learner:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.stage = page.locator(".st-key-lesson-stage")
        self.figures = page.locator(".st-key-lesson-bar .nrl-scores")

    def open(self, query, screen):
        self.page.goto(f"{self.url}/learn?{query}")
        self.sees(screen)

    def sees(self, screen):
        expect(self.page.locator(f'[data-lesson="{screen}"][data-state="ready"]')).to_be_attached()
        expect(self.stage.locator(".nrl-drawing svg, .lv-base, .main-svg").first).to_be_visible()
        expect(self.page.get_by_test_id("stAlert")).to_have_count(0)

    def choose(self, group, option):
        self.page.get_by_role("radiogroup", name=group, exact=True).get_by_role(
            "radio", name=option, exact=True
        ).click()

    def click(self, pick):
        self.page.locator(f'[data-pick="{pick}"]').first.click()

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))


@pytest.fixture
def learner(page, server):
    return Learner(page, server.url)


def assert_fits(link):
    choices, problems = Choices.from_address(dict(parse_qsl(urlsplit(link).query)))
    assert not problems
    choices.request(bundled(choices.data, **choices.data_settings[choices.data]))


def test_every_lesson_draws_fits_a_projector_and_uses_the_answers_that_nrl_warm_prepares(learner, page, server):
    def saved(pattern):
        return {path.name for path in server.home.glob(pattern)}

    runs = saved("owners/*/runs/*")
    learner.open("", "1-1")
    assert list(lessons()) == list(range(1, 11))
    for lesson in lessons().values():
        learner.choose("Lesson", f"{lesson.number} {lesson.name}")
        for number, part in enumerate(lesson.parts, start=1):
            if number > 1:
                learner.choose("Part", part.name)
            learner.sees(f"{lesson.number}-{number}")
            expect(page.get_by_role("heading", name=lesson.question)).to_be_in_viewport()
            expect(page.locator(".katex-display")).to_be_in_viewport()
            expect(page.locator(".katex-error")).to_have_count(0)
            expect(page.get_by_role("link", name="Open in Explore")).to_have_attribute("href", re.compile("algorithm="))
            assert_fits(page.get_by_role("link", name="Open in Explore").get_attribute("href"))
            wait_until(lambda: page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0)
            if part.steps and (control := part.steps[0]) != PICKED:
                stops = page.get_by_role("radiogroup", name=control, exact=True).get_by_role("radio")
                expect(stops).to_have_count(len(part.steps[1]))
    for study in studies():
        assert saved("cache/*") & {question.key for question in study.questions()}, study.compute.__name__
    assert saved("owners/*/runs/*") == runs


def test_a_clicker_gives_every_part_and_each_is_readable_on_three_screens(learner, page):
    learner.open("present=1", "1-1")
    expect(page.locator("html[data-presenter-keys] [data-clicker]")).to_be_attached()
    for lesson in lessons().values():
        for number, part in enumerate(lesson.parts, start=1):
            learner.sees(f"{lesson.number}-{number}")
            expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
            for width, height in SCREENS:
                page.set_viewport_size({"width": width, "height": height})
                deadline = time.monotonic() + 20  # Charts and type follow a new size a moment later.
                while (faults := page.locator(".st-key-lesson").evaluate(UNREADABLE)) and time.monotonic() < deadline:
                    page.wait_for_timeout(100)
                assert not faults, (lesson.number, number, width)
            page.locator("[data-clicker]").evaluate("(keys, count) => keys.player.step(count)", len(part.slides))


def test_editing_the_friends_changes_the_tables_and_the_drawing_together(learner, page):
    learner.open("lesson=5", "5-1")
    edges, product = page.locator(".nrl-drawing .edges path"), page.locator(".grid").last.locator("text")
    saras_first = product.nth(4)
    expect(edges).to_have_count(14)
    expect(product).to_have_text(list("10010010102001010101"))
    learner.click("edges 2 0")
    expect(edges).to_have_count(15)
    expect(saras_first).to_have_text("1")
    for key in ("ArrowDown", *["ArrowRight"] * 10, "Enter"):  # On to the first feature of the next person.
        page.keyboard.press(key)
    expect(saras_first).to_have_text("2")
    expect(learner.figures).to_contain_text("(3, 0)")  # Jim's, since that was Helen.

    learner.choose("Part", "Train")
    learner.sees("5-5")
    page.reload()
    learner.sees("5-5")
    expect(edges).to_have_count(15)
    page.get_by_role("button", name="Undo my edits").click()
    expect(edges).to_have_count(14)


def test_the_attention_on_show_adds_up_for_a_clicked_node(learner, page):
    learner.open("lesson=7", "7-1")
    shares = page.locator(".nrl-drawing").last.locator("text").filter(has_text="%")
    before = shares.all_text_contents()
    page.locator('[data-pick="239"]').dispatch_event("click")
    wait_until(lambda: shares.all_text_contents() != before)
    numbers = [int(text.split()[-1].removesuffix("%")) for text in shares.all_text_contents()]
    assert sum(numbers) == pytest.approx(100, abs=len(numbers) / 2)


def test_the_address_keeps_the_place_and_the_presentation_switch(learner, page):
    learner.open("lesson=99&part=x&present=1", "1-1")
    learner.choose("Lesson", "9 Blind spots")
    learner.choose("Round", "2")
    expect(learner.figures).to_contain_text("Different")
    learner.choose("Part", "Sum, mean, max")
    learner.sees("9-2")
    wait_until(lambda: learner.address == {"lesson": "9", "part": "2", "present": "1"})
    page.reload()
    learner.sees("9-2")
    expect(page.get_by_text("Try this.")).to_be_hidden()
    wait_until(lambda: page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0)


def test_the_link_opens_the_lessons_own_training_in_explore(learner, explorer, page):
    learner.open("lesson=2", "2-1")
    learner.choose("Window", "5")
    expect(learner.figures).to_contain_text("110")
    explorer.wait_for("view.hub.messages.replay?.losses.length > 10")
    losses = explorer.inspect("view.hub.messages.replay.losses")
    page.get_by_role("link", name="Open in Explore").click()
    explorer.finished()
    assert explorer.address.items() >= {"data": "karate", "algorithm": "deepwalk", "window": "5"}.items()
    assert explorer.inspect("view.hub.messages.replay.losses") == losses
    page.get_by_role("link", name="Back to lesson 2").click()
    learner.sees("2-1")
    expect(learner.figures).to_contain_text("110")
    page.get_by_role("link", name="Runs").click()
    expect(learner.stage).to_have_count(0)
    page.get_by_role("link", name="Learn").click()
    learner.sees("2-1")


def test_a_clicker_starts_a_lesson_over_turns_each_control_and_then_goes_on(learner, page):
    def chosen(group):
        return page.get_by_role("radiogroup", name=group, exact=True).get_by_role("radio", checked=True)

    learner.open("lesson=9&present=1", "9-1")
    expect(page.locator("html[data-presenter-keys] [data-clicker]")).to_be_attached()
    for _ in range(5):
        page.keyboard.press("PageDown")
    expect(chosen("Graphs")).to_have_text("Two molecules")
    page.keyboard.press("ArrowRight")
    learner.sees("9-2")
    for _ in range(4):
        page.keyboard.press("PageUp")
    expect(chosen("Round")).to_have_text("2")
    expect(chosen("Graphs")).to_have_text("Two trees")

    learner.choose("Part", "Sum, mean, max")
    learner.sees("9-2")
    learner.choose("Part", "The test")
    expect(chosen("Round")).to_have_text("0")
    page.get_by_role("button", name="Notes").click()
    expect(page.get_by_text("The trees part in round 2.")).to_be_visible()


def test_no_two_colours_of_the_test_are_painted_alike(learner, page):
    learner.open("lesson=9", "9-1")
    learner.choose("Round", "3")
    bars = page.locator(".nrl-drawing").first.locator("rect")
    wait_until(lambda: bars.count() > len(PALETTE))
    assert len(set(bars.evaluate_all("bars => bars.map(bar => bar.getAttribute('fill'))"))) == bars.count()
