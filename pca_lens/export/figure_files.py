"""Convert the SVG that the browser drew into a PDF with embedded text, or a PNG of a stated resolution."""

from typing import Literal
from xml.etree import ElementTree

lazy import vl_convert

from pca_lens.notes import Problem
from pca_lens.outputs.plotting.rendering import MM_PER_POINT

type FileFormat = Literal["pdf", "png"]

MAX_PIXEL_COUNT = 80_000_000


def convert_svg(svg: str, file_format: FileFormat, width_mm: float, height_mm: float, dpi: int) -> bytes:
    """Return `svg` as a file of this size. `dpi` applies to a PNG."""
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise Problem(f"The figure is not valid SVG: {error}.") from error
    # The converter would read a file or a URL that an image names.
    links = (value for element in root.iter() for name, value in element.items() if name.endswith("href"))
    if not all(link.startswith(("#", "data:image/png;base64,")) for link in links):
        raise Problem("The figure refers to something outside itself, so it was not converted.")
    # The converter takes a length without a unit as points.
    width, height = width_mm / MM_PER_POINT, height_mm / MM_PER_POINT
    root.attrib |= {"width": str(width), "height": str(height)}
    content = ElementTree.tostring(root, encoding="unicode")
    if file_format == "pdf":
        return vl_convert.svg_to_pdf(content)
    if (pixel_count := width * height * (dpi / 72) ** 2) > MAX_PIXEL_COUNT:
        raise Problem(
            f"At {dpi} dpi this PNG would have {pixel_count / 1e6:,.0f} million pixels, and the limit is "
            f"{MAX_PIXEL_COUNT / 1e6:.0f} million. Lower the resolution, or save a PDF."
        )
    return vl_convert.svg_to_png(content, ppi=dpi)
