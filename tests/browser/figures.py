"""Drive the figure editor, and read what it saves with poppler."""

import itertools
import subprocess
from xml.etree import ElementTree

from tests.browser.helpers import click_element, download_file


def open_editor(page):
    click_element(page, "Edit and save")
    wait_for_preview(page)


def wait_for_preview(page):
    page.wait_for_selector(".lens-editor[aria-busy=false] svg", timeout=120_000)


def save_figure(page, file_format, directory):
    download = download_file(page, f"as {file_format.upper()}")
    download.save_as(path := directory / download.suggested_filename)
    return path


def run_program(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def read_pdf_words(path):
    """Return the page's (width, height) in mm, and each word with its (left, top, right, bottom) in mm."""
    root = ElementTree.fromstring(run_program("pdftotext", "-bbox", path, "-"))

    def get_lengths(element, *names):
        return [float(element.get(name)) * 25.4 / 72 for name in names]

    (page,) = root.iterfind(".//{*}page")
    words = [(word.text, get_lengths(word, "xMin", "yMin", "xMax", "yMax")) for word in page]
    return get_lengths(page, "width", "height"), words


def read_pdf_font_sizes(path):
    """Return the font sizes in pt, to one decimal."""
    root = ElementTree.fromstring(run_program("pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", path))
    return {round(float(font.get("size")) / 3, 1) for font in root.iter("fontspec")}


def find_overlaps(words, tolerance=0.3):
    """Return the pairs of words that overlap. A box includes the font's line gap, of `tolerance` mm."""
    return [
        (first, second)
        for (first, a), (second, b) in itertools.combinations(words, 2)
        if min(a[2], b[2]) - max(a[0], b[0]) > 0 and min(a[3], b[3]) - max(a[1], b[1]) > tolerance
    ]
