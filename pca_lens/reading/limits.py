"""Size limits, checked before memory is allocated."""

from pca_lens.notes import Problem

MAX_BYTE_COUNT = 2**30
MAX_CELL_COUNT = 100_000_000
MAX_PIXEL_COUNT = 80_000_000


def check_byte_count(byte_count: int) -> None:
    if byte_count > MAX_BYTE_COUNT:
        raise Problem("The file is larger than the limit of 1 GB, as it is or once unpacked.")


def check_cell_count(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_CELL_COUNT:
        raise Problem(
            f"The table has {row_count:,} × {column_count:,} cells, and the limit is 100 million. "
            "Save fewer rows or columns."
        )
