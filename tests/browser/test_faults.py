"""What the page does when the disk, the saved files, the address or the server itself fails."""

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.explorer import Explorer
from tests.support.faults import blank_the_end, contents, cut_short, files_limited, read_only, unprivileged
from tests.support.servers import LAUNCH, serving, wait_until

SLOW = "data=digits&algorithm=node2vec&walks_per_node=80&epochs=10"
QUICK = "algorithm=svd&seed="


@pytest.fixture(scope="module")
def fragile(browser, tmp_path_factory):
    """A server of its own. Under a limit on file size, Python would leave half-written bytecode behind."""
    home = tmp_path_factory.mktemp("fragile")
    with serving(home, command=[*unprivileged(), *LAUNCH], PYTHONDONTWRITEBYTECODE=1) as server:
        yield server
    assert "Traceback" not in server.log


def runs(server):
    return set(server.home.glob("owners/local/runs/*"))


def trained(explorer, server, query):
    """The folder of a new run."""
    before = runs(server)
    explorer.open(query)
    (folder,) = runs(server) - before
    return folder


@pytest.mark.parametrize(("seed", "cause"), [(10, "file too large"), (20, "permission denied")])
def test_a_training_that_cannot_be_saved_is_shown_and_saved_later(page, fragile, seed, cause):
    explorer, saved = Explorer(page, fragile.url), fragile.home / "owners"
    trained(explorer, fragile, f"{QUICK}{seed}")
    before = contents(saved)
    with files_limited(fragile.process.pid, 1000) if "large" in cause else read_only(saved):
        explorer.open(f"{QUICK}{seed + 1}")
        expect(page.get_by_role("alert")).to_contain_text("This run is not saved")
        expect(page.get_by_role("alert")).to_contain_text(cause)
        assert explorer.score("purity") > 0.5
        wait_until(lambda: explorer.ink("embedding", "base") > 1000)
    assert contents(saved) == before
    count = len(runs(fragile))
    explorer.press("Train")
    expect(page.get_by_role("alert")).to_have_count(0)
    wait_until(lambda: len(runs(fragile)) == count + 1)


def test_damaged_files_are_told_of_and_made_again(page, fragile):
    explorer = Explorer(page, fragile.url)
    folder = trained(explorer, fragile, f"{QUICK}30")
    purity = explorer.score("purity")
    explorer.wait_for("view.graph.screen")
    blank_the_end(folder / "vectors.npy")
    for path in fragile.home.glob("cache/[!.]*/*.npy"):
        cut_short(path)
    explorer.open(f"{QUICK}30&run={folder.name}")
    expect(page.get_by_text("so it was trained again")).to_be_visible()
    explorer.wait_for("view.graph.screen")
    assert explorer.score("purity") == purity


def test_a_second_server_shares_the_home_and_outlives_the_first_being_killed(page, fragile, tmp_path):
    explorer = Explorer(page, fragile.url)
    with serving(fragile.home, TMPDIR=tmp_path) as doomed:
        other = Explorer(page, doomed.url)
        folder = trained(other, doomed, f"{QUICK}40")
        before = contents(fragile.home / "owners")
        other.open(SLOW, wait=False)
        other.wait_for("view.hub.messages.live?.losses.length")
        workers = psutil.Process(doomed.process.pid).children(recursive=True)
        doomed.process.kill()
        doomed.process.wait()
        wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers))
        assert "Saved runs are safe" in page.get_by_role("dialog").evaluate(
            "d => getComputedStyle(d, ':after').content"
        )
    assert contents(fragile.home / "owners") == before and list(tmp_path.glob("nrl-*/*"))

    explorer.open(f"run={folder.name}")
    assert explorer.address["seed"] == "40"
    trained(explorer, fragile, f"{QUICK}41")
    with serving(fragile.home, TMPDIR=tmp_path):
        wait_until(lambda: not list(tmp_path.glob("nrl-*")))


@pytest.mark.parametrize(
    ("address", "told"),
    [
        ("?run=0123456789abcdef", "This run is not saved here"),
        ("?data=saved-0123456789abcdef", "upload it again"),
        ("?algorithm=gone&view.k=-3", "no algorithm called"),
    ],
)
def test_a_stale_address_says_what_is_gone_and_the_page_works_on(explorer, page, address, told):
    page.goto(f"{explorer.url}/{address}")
    expect(page.get_by_text(told)).to_be_visible()
    explorer.choose("Data set", "Les Mis")
    explorer.wait_for("view.scene?.size === 77 && view.embedding.screen")


def test_everything_draws_without_webgl(explorer, page):
    explorer.open("view.dimensions=3")
    assert page.evaluate("['webgl', 'webgl2'].every(kind => !document.createElement('canvas').getContext(kind))")
    explorer.wait_for("view.embedding.solid === 1")
    assert explorer.ink("embedding", "base") > 1000
    explorer.tab("Links")
    page.get_by_text("Reconstruction", exact=True).click()
    expect(page.locator(".js-plotly-plot .scatterlayer .js-line").first).to_be_attached()
