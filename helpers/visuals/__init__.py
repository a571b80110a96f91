"""Figures, HTML views and explorers."""

from helpers.visuals.charts import bars, heatmap, histogram, intervals, lines, scatter, strips
from helpers.visuals.controls import Stepper, checkbox, choice, slider, textbox
from helpers.visuals.explorer import Explorer
from helpers.visuals.markup import beside, downloads, note, pulls, shaded, table
from helpers.visuals.picture import Picture
from helpers.visuals.sketches import sketch
from helpers.visuals.tagging import tagged
from helpers.visuals.trellis_explorer import TrellisExplorer, trellis_picture

__all__ = [
    "Explorer",
    "Picture",
    "Stepper",
    "TrellisExplorer",
    "bars",
    "beside",
    "checkbox",
    "choice",
    "downloads",
    "heatmap",
    "histogram",
    "intervals",
    "lines",
    "note",
    "pulls",
    "scatter",
    "shaded",
    "sketch",
    "slider",
    "strips",
    "table",
    "tagged",
    "textbox",
    "trellis_picture",
]
