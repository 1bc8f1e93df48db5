"""The 101 numbered statements of the two sources, by the chapter that checks them."""


def _labels(prefix: str, *spans: tuple[int, int]) -> list[str]:
    return [f"{prefix}-{number}" for first, last in spans for number in range(first, last + 1)]


CHAPTERS = {
    3: _labels("shi-thm", (1, 1), (18, 18)) + _labels("shi-lem", (1, 6), (24, 26)),
    4: _labels("shi-thm", (2, 3)) + _labels("shi-lem", (7, 12), (27, 30)),
    5: _labels("shi-thm", (4, 9), (19, 19)) + _labels("shi-lem", (13, 20), (31, 35)),
    6: _labels("shi-thm", (10, 13)) + _labels("shi-lem", (36, 55)),
    7: _labels("shi-thm", (14, 17)) + _labels("shi-lem", (21, 23), (56, 69)),
    9: _labels("yw-prop", (1, 2)) + _labels("yw-thm", (1, 3)) + ["yw-fact-4"] + _labels("yw-lem", (5, 11)),
}
STATEMENTS = {label: chapter for chapter, labels in CHAPTERS.items() for label in labels}


def original(label: str) -> str:
    """Return the statement that a label repairs, or else the label."""
    return label[:-1] if label[:-1] in STATEMENTS and label.endswith("r") else label
