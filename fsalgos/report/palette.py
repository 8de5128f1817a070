"""The colours of selectors, the same on the page and in the figure."""

COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#b5529b",
    "#e69f00",
    "#56b4e9",
    "#6a4fc2",
    "#8c613c",
    "#7a9a01",
    "#c9184a",
)
