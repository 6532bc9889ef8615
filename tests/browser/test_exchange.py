"""An analyst's own files in, and the results out again."""

import io
import re

import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import expect

import nrl_core as nrl
from nrl_core.export import Outcome, offered

IDS = ["007", "7", "NA", "Señor", "<b>x</b>", "![](x)", "%{x}", "a b", "1.0", "=1+1", "Ana", "Bo"]
EDGES = "from;to\n" + "".join(f"{IDS[u]};{IDS[v]}\n" for u, v in nx.barbell_graph(6, 0).edges)
NODES = "person,team\n" + "".join(f"{name},{'**red**' if row < 6 else 'blue'}\n" for row, name in enumerate(IDS))


def drop(zone, **files):
    contents = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    payloads = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in contents.items()]
    zone.locator("input[type=file]").first.set_input_files(payloads)


def download(explorer, label):
    with explorer.page.expect_download() as started:
        explorer.page.get_by_role("link", name=re.compile(rf"^(download )?{label}$")).click()
    return started.value.path().read_bytes()


def visit(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def count(page, name):
    return page.locator(f'[data-count="{name}"] b')


def test_two_files_go_in_and_their_ids_come_out(explorer, page):
    page.goto(f"{explorer.url}/data")
    drop(page, **{"people.csv": NODES, "ties.csv": EDGES})
    expect(count(page, "Nodes")).to_have_text("12")
    expect(count(page, "Classes")).to_have_text("2")
    explorer.press("Open in Explore")
    explorer.finished()
    assert explorer.score("purity") == 1
    expect(page.locator(".lv-legend")).to_contain_text("**red**")

    explorer.tab("Export")
    vectors = download(explorer, "CSV")
    table = pd.read_csv(io.BytesIO(vectors), dtype={"id": str}, keep_default_na=False)
    assert table["id"].tolist() == [name.replace("=", "'=") for name in IDS]
    assert pd.read_parquet(io.BytesIO(download(explorer, "Parquet")))["id"].tolist() == IDS
    assert download(explorer, "Both pictures, PNG").startswith(b"\x89PNG")
    expect(page.locator("code").last).to_contain_text("nrl run ties.csv node2vec --nodes people.csv")
    page.locator(".lv-legend").get_by_role("button", name="blue").click()
    assert pd.read_csv(io.BytesIO(download(explorer, r"The selection \(6\)")))["label"].tolist() == ["blue"] * 6

    # A corrected file of the same name takes the old one's place, and opens as itself.
    visit(page, "Data")
    expect(count(page, "Classes")).to_have_text("2")
    drop(page, **{"people.csv": NODES.replace("blue", "teal")})
    page.wait_for_function("document.querySelector('.st-key-data-drop-2')")
    explorer.press("Open in Explore")
    explorer.finished()
    expect(page.locator(".lv-legend")).to_contain_text("teal")

    visit(page, "Data")
    explorer.tab("Vectors trained elsewhere")
    drop(page.get_by_role("tabpanel"), **{"theirs.csv": vectors})
    explorer.press("Score and explore")
    explorer.finished()
    expect(page.get_by_text("imported from theirs.csv")).to_be_visible()
    expect(page.locator('[data-score="link_auc"]')).to_have_count(0)
    assert explorer.score("purity") == 1
    expect(page.locator(".lv-legend")).to_contain_text("teal")


def test_bad_edges_are_mended_and_a_run_outlives_its_upload_and_travels(explorer, page):
    page.goto(f"{explorer.url}/data")
    page.get_by_text("Or paste edges").click()
    page.get_by_role("textbox", name="Edges").fill("from,to,weight\na,b,1\nb,c,heavy\nc,a,1\nc,d,2\ny,z,1")
    explorer.press("Read these edges")
    expect(page.get_by_role("alert")).to_contain_text("row 3: the weight 'heavy' is not a number")
    explorer.press("Ignore the weights")
    expect(count(page, "Nodes")).to_have_text("6")
    page.get_by_text("Keep only a part").click()
    page.get_by_text("The largest component").click()
    expect(count(page, "Nodes")).to_have_text("4")
    explorer.press("Open in Explore")
    explorer.finished()

    visit(page, "Data")
    explorer.tab("Saved graphs")
    page.get_by_role("button", name="Delete").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Pasted edges")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("tabpanel").get_by_text("Pasted edges")).to_have_count(0)

    visit(page, "Runs")
    expect(page.get_by_role("button", name="Rename")).to_be_visible()
    page.locator(".dvn-scroller").click(position={"x": 200, "y": 52})
    explorer.press("Rename")
    page.get_by_role("dialog").get_by_role("textbox").fill("![](x) first")
    explorer.press("Save")
    expect(page.get_by_role("paragraph").filter(has_text="![](x) first")).to_be_visible()
    file = download(explorer, "Download")
    explorer.press("Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("![](x) first")).to_have_count(0)

    explorer.press("Open a run file")
    drop(page.get_by_role("dialog"), **{"first.nrl": file})
    explorer.finished()
    assert explorer.inspect("view.scene.names") == ["a", "b", "c", "d"]
    assert explorer.address["run"].startswith("opened-")


def open_offline(explorer, run, path):
    path.write_bytes(offered(Outcome.of(run))["explore.html"]())
    explorer.page.context.set_offline(True)
    explorer.page.goto(path.as_uri())
    expect(explorer.view).to_have_attribute("data-state", "resting")


def test_the_web_page_works_offline(explorer, page, tmp_path):
    run = nrl.run("karate", "node2vec", tasks=["cluster"])
    open_offline(explorer, run, tmp_path / "karate.html")
    assert min(explorer.ink(pane, "base") for pane in ("graph", "embedding")) > 1_000
    expect(page.locator(".lv-legend")).to_contain_text(run.data.labels.names[0])
    rows = explorer.lasso_left_half("embedding")
    expect(explorer.pane("graph")).to_have_attribute("data-lit", str(len(rows)))

    final = explorer.inspect("[...view.embedding.screen.x]")
    page.get_by_role("slider", name="Training step").press("Home")
    expect(page.get_by_text("Step 0/")).to_be_visible()
    expect(explorer.view).to_have_attribute("data-state", "resting")
    assert not np.allclose(explorer.inspect("[...view.embedding.screen.x]"), final, atol=5)

    page.get_by_label("Colour by").select_option("Cluster")
    expect(page.locator(".lv-legend")).to_contain_text("Cluster 1")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 28)")


def test_the_web_page_of_a_collection_draws_the_selected_graphs(explorer, page, tmp_path):
    open_offline(explorer, nrl.run(nrl.load("hierarchies", graphs=30), "wl_kernel", tasks=[]), tmp_path / "graphs.html")
    expect(page.locator(".lv-card")).to_have_count(9)
    page.locator(".lv-card").first.click()
    expect(page.locator(".lv-card")).to_have_count(1)
