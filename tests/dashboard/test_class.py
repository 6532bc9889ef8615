"""A shared server on loopback, visited by tabs that speak its protocol."""

import gzip
import io
import json
import socket
import zipfile

import pytest

import nrl_core as nrl
from benchmarks import classroom
from nrl_core.storage.store import Store
from tests.support.visitors import Visitor, serving_a_class

pytestmark = pytest.mark.xdist_group("class")
LIMITS = "tabs=2,upload_mb=1,nodes=500,sweep_runs=4,trainings=2,absence_seconds=3"
QUICK = "data=les-miserables&algorithm=node2vec"
ENDLESS = "data=digits&algorithm=node2vec&walks_per_node=80&epochs=10"
EDGES = "source,target\n" + "".join(f"secret{n},secret{(n * step + 1) % 20}\n" for n in range(20) for step in (1, 3))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as trap:
        patch.setenv("NRL_HOME", str(home))
        owners_run = nrl.run("friends", "svd", tasks=["cluster"])
        Store().rename_run(owners_run.id, "The exam")
        patch.delenv("NRL_DATA", raising=False)
        # Anything that the server tried to fetch would arrive here, on loopback.
        for name in ("https_proxy", "HTTPS_PROXY"):
            patch.setenv(name, f"http://127.0.0.1:{trap.getsockname()[1]}")
        with serving_a_class(home, "--limit", LIMITS, LOKY_MAX_CPU_COUNT=2) as server:
            patch.undo()
            server.owners_run, server.trap = owners_run.id, trap
            yield server


@pytest.fixture
def server(shared):
    logged = len(shared.log)
    yield shared
    assert "Traceback" not in shared.log[logged:], shared.log[logged:]
    shared.trap.setblocking(False)
    with pytest.raises(BlockingIOError):
        shared.trap.accept()


def test_a_class_trains_at_once_with_no_error_and_no_lost_job(server):
    students = classroom.lesson(server, QUICK, 9)
    assert not classroom.lost(students) and not any(each.errors for each in students)
    finished = [each for each in students if each.saved]
    assert len(finished) >= 7 and classroom.trainings(students) == len({each.seed for each in finished}) < len(finished)


def test_a_browser_that_misses_the_first_pass_is_still_told_to_present(server):
    with Visitor(server).tab("present=1", "runs") as tab:
        assert tab.redraw().find("checkbox", "Present").default


def test_each_page_shows_the_place_and_closed_tabs_free_the_workers(server, request):
    hogs = [Visitor(server).tab(f"{ENDLESS}&seed={seed}") for seed in range(3)]
    request.addfinalizer(lambda: [hog.close() for hog in hogs])
    for hog in hogs[:2]:
        hog.until(lambda hog=hog: "%" in hog.status)
    hogs[2].until(lambda: hogs[2].place == "You are next in the queue")
    with Visitor(server).tab(f"{QUICK}&seed=77") as explore, Visitor(server).tab("data=friends", "compare") as compare:
        explore.until(lambda: explore.place == "You are number 2 in the queue")
        compare.set("selectbox", "Add a method", string_value="SVD")
        compare.until(lambda: compare.place == "You are number 3 in the queue")
        assert compare.find("selectbox", "Add a method")
        for hog in hogs:
            hog.close()
        assert explore.finished().place == "" and not any(hog.visitor.runs for hog in hogs)


def test_ten_quick_clicks_make_one_run_and_a_lost_connection_keeps_it(server):
    visitor = Visitor(server)
    with visitor.tab("data=digits&algorithm=svd").finished() as tab:
        tab.set("number_input", "Seed", double_value=5)
        train = tab.find("button", "Train").id
        for _ in range(10):
            tab._rerun(clicked=train)
        tab.until(lambda: "seed=5" in tab.query)
        tab.close()
        tab.connect()
        tab.redraw().finished()
        assert [json.loads(file.read_text())["facts"]["options"]["seed"] for file in visitor.runs] in ([0, 5], [5, 0])
        assert not tab.errors


def test_a_change_of_data_mid_run_ends_the_run_and_trains_the_new_data(server):
    visitor = Visitor(server)
    with visitor.tab(f"{ENDLESS}&seed=50") as tab:
        tab.until(lambda: "%" in tab.status)
        choice = next(each for each in tab.find("selectbox", "Data set").options if "arate" in each)
        tab.set("selectbox", "Data set", string_value=choice).finished()
        assert [json.loads(file.read_text())["facts"]["data_title"] for file in visitor.runs] == [choice]
        assert "data=karate" in tab.query and tab.find("button", "Stop").disabled and not tab.errors


def test_a_visitors_upload_runs_and_downloads_are_theirs_alone(server):
    ana, bo = Visitor(server), Visitor(server)
    with ana.tab(page="data") as tab:
        tab.upload("my-ties.csv", EDGES.encode())
        tab.press("Open in Explore").finished()
        address, (run,) = tab.query, ana.runs
        assert "secret7" in tab.text and "data=saved-" in address
    with ana.tab("mode=sweep&data=karate&algorithm=svd&grid.dimensions=2&seeds=1", "compare") as tab:
        tab.press("Start").says("1 of 1 run")
        file = tab.download_address("CSV")
        for _ in range(3):  # other pages go on running meanwhile
            tab.redraw()
    assert (ana.http.get(file).status_code, bo.http.get(file).status_code) == (200, 404)
    assert bo.http.get(file + "x").status_code == bo.http.get(f"{server.url}/_stcore/metrics").status_code == 404
    tries = [(address, "", "was never saved here"), ("", "runs", ""), ("", "data", "")]
    for name in (run.parent.name, server.owners_run, f"../../{ana.folder.name}/runs/{run.parent.name}"):
        tries += [(f"run={name}", "", "saved here"), (f"runs={name}", "compare", "saved here")]
    with bo.tab(page="runs") as tab:
        assert "No runs yet" in tab.text
    for query, page, sentence in tries:
        with bo.tab(query, page) as tab:
            assert sentence in tab.text and not any(word in tab.text for word in ("secret7", "my-ties", "The exam"))
    assert len(ana.runs) == 2


def test_a_session_that_comes_back_with_another_cookie_starts_afresh(server):
    with Visitor(server).tab(page="data") as tab:
        tab.upload("my-ties.csv", EDGES.encode())
        assert "my-ties" in str(tab.elements)
        tab.close()
        tab.visitor, tab.states = Visitor(server), {}
        tab.connect()
        assert "my-ties" not in str(tab.redraw().elements)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def test_nothing_names_a_file_on_the_server_or_makes_it_fetch(server, tmp_path):
    (planted := tmp_path / "planted.csv").write_text(EDGES)
    url = f"http://127.0.0.1:{server.trap.getsockname()[1]}/edges.csv"
    for query in (f"data={planted}", f"data={url}", f"data=karate&data.nodes={planted}&scheduler={url}"):
        with Visitor(server).tab(query) as tab:
            assert "secret7" not in tab.finished().text and "data=karate" in tab.query
    with Visitor(server).tab("data=cora") as tab:
        assert "Cora is not on this server" in tab.text and "PubMed" not in tab.text
    graph = '<graph><node id="a"/><node id="b"/><edge source="a" target="b"/>{}</graph></graphml>'
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{planted}" parse="text"/>'
    files = {
        "entity.graphml": f'<!DOCTYPE graphml [<!ENTITY x SYSTEM "file://{planted}">]><graphml>' + graph.format("&x;"),
        "schema.graphml": f'<!DOCTYPE graphml SYSTEM "{url}"><graphml>' + graph.format(include),
        "path.csv": str(planted),
        "address.json": json.dumps({"nodes": url, "links": str(planted)}),
        "climbing.zip": zipped(f"../../..{tmp_path}/edges.csv", "a,b\nb,c\n"),
        str(planted): "a,b\nb,c\n",
    }
    for name, content in files.items():
        with Visitor(server).tab(page="data") as tab:
            assert tab.upload(name, content) == 204 and "What to drop" not in tab.text
            assert "secret7" not in str(tab.elements) and not tab.errors
    assert [path.name for path in tmp_path.iterdir()] == ["planted.csv"] and planted.read_text() == EDGES


def test_each_limit_of_the_page_has_its_sentence(server):
    visitor = Visitor(server)
    with visitor.tab("mode=sweep&data=karate&seeds=1", "compare") as sweep, visitor.tab(page="data") as tab:
        assert "trains 4 runs at a time, and 9 are left" in sweep.text
        with visitor.tab() as third:
            assert "too many tabs open here. This server allows 2" in third.text
        tab.upload("long.csv", "".join(f"{n},{n + 1}\n" for n in range(600)))
        assert "over the limit of 500 nodes" in tab.text
        tab.upload("swelling.csv.gz", gzip.compress(b"a,b\n" * 2_000_000))
        assert "over the limit of 5,000,000 unpacked bytes" in tab.text
        assert tab.find("file_uploader").max_upload_size_mb == 1 and tab.upload("large.csv", bytes(1_200_000)) == 413
        # The page lets go of each file that it takes, so only those that it is never told of pile up.
        statuses = [tab.upload("again.bin", bytes(1_000_000), announced=False) for _ in range(6)]
        assert statuses[0] == 204 and statuses[-1] == 413 and "holds 5 MB of dropped files" in tab.redraw().text


def test_a_leaderboard_beyond_the_limit_goes_in_instalments_or_with_fewer_methods(server):
    methods = "svd,spectral,adjacency,kmeans,nmf"
    with Visitor(server).tab(f"mode=methods&data=friends&methods={methods}", "compare") as tab:
        assert "5 are left" in tab.text and "choose fewer methods" in tab.text
        tab.press("Start").says("Resume")
        assert "4 of 5 runs" in tab.text and "so far on validation" in tab.text
        tab.press("Resume").says("5 of 5 runs")
        assert not tab.errors


def test_a_third_pane_waits_for_room_and_then_trains(server):
    visitor = Visitor(server)
    with visitor.tab("data=karate&seeds=1", "compare") as tab:
        buttons = [each.button for each in tab.elements.values() if each.button.id.endswith("Three families")]
        tab.redraw(buttons[0].id).until(lambda: len(visitor.runs) == 3)
        assert "too many trainings" not in tab.text and not tab.errors


def test_an_address_sets_the_papers_preset_beside_the_default(server):
    visitor = Visitor(server)
    with visitor.tab("data=karate&paper=spectral&seeds=1", "compare") as tab:
        tab.says("Neighbours shared by A and B")
        assert len(visitor.runs) == 2 and "(paper)" in tab.text and "paper=" not in tab.query
