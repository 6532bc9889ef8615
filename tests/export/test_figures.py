"""A figure shows what the page showed."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager
from PIL import Image

import nrl_core as nrl
from nrl_core.export import Outcome
from nrl_core.export.figure import as_figure
from nrl_core.export.lettering import font_families
from nrl_core.view.look import Look, Viewpoint
from nrl_core.view.sizing import Sizing


@pytest.fixture(scope="module")
def outcome():
    return Outcome.of(nrl.run(nrl.load("les-miserables"), "svd", tasks=[]))


def texts(outcome):
    svg = ElementTree.fromstring(as_figure(outcome, "svg", True))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_links_have_their_numbers_and_both_names(outcome):
    written = texts(replace(outcome, links_drawn=4))
    assert {"1", "2", "3", "4", "Size: Degree"} <= set(written) and "5" not in written
    for name in outcome.data.display_names[outcome.new_links.arrays["pairs"][:4].ravel()]:
        assert any(name[:13] in text for text in written)


def test_a_selection_keeps_its_own_name_and_drops_those_of_strangers(outcome):
    row = outcome.data.display_names.tolist().index("Napoleon")
    written = texts(replace(outcome, selection=np.array([row])))
    assert written.count("Napoleon") == 2 and "Myriel" in written and "Valjean" not in written


def test_a_zoomed_figure_shows_only_the_part_that_was_in_view(outcome):
    drawing, row = outcome.drawing, outcome.data.display_names.tolist().index("Myriel")
    across, up = ((drawing.min(axis=0) + drawing.max(axis=0)) / 2 - drawing[row]) / np.ptp(drawing, axis=0).max()
    viewpoints = {"graph": Viewpoint(4, across, up), "embedding": Viewpoint(1, 5)}
    written = texts(replace(outcome, look=Look(viewpoints=viewpoints)))
    assert {"Myriel", "Napoleon"} <= set(written) and "Gavroche" not in written


def test_sizes_reach_the_figure(outcome):
    def ink(factor):
        look = Look(Sizing("", np.full(77, factor)))
        pixels = np.asarray(Image.open(io.BytesIO(as_figure(replace(outcome, look=look), "png", False))).convert("RGB"))
        return (pixels == (0, 0x72, 0xB2)).all(axis=2).sum()

    assert ink(1.0) > 2 * ink(0.5) > 0


def test_a_font_is_found_for_letters_that_the_usual_one_lacks(tmp_path, monkeypatch):
    builder, glyphs = FontBuilder(1000), {name: TTGlyphPen(None).glyph() for name in (".notdef", "rare")}
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({0x2A6A5: "rare"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "A Sans For Tests", "styleName": "Regular"})
    builder.setupPost()
    builder.save(tmp_path / "rare.ttf")
    monkeypatch.setattr(fontManager, "ttflist", list(fontManager.ttflist))
    fontManager.addfont(tmp_path / "rare.ttf")
    assert font_families(["Zoë", "\U0002a6a5"]) == ["DejaVu Sans", "A Sans For Tests", "sans-serif"]
    assert font_families(["Zoë"]) == ["DejaVu Sans", "sans-serif"]
