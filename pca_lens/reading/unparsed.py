"""The cells of numeric columns that hold text: missing tokens, words and censored values."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_core.arrays import Array
from pca_lens.notes import Note, format_count, quote_items
from pca_lens.reading import vocabulary
from pca_lens.reading.cells import parse_cells
from pca_lens.reading.table import Table


@dataclass(frozen=True, eq=False)
class UnparsedCells:
    """The cells of one numeric column that hold text other than a standard missing token."""

    rows: Array  # (m,) row indices
    texts: Array  # (m,) of str
    words: Array  # (m,) true where the text is neither a missing token nor a censored value

    def __getitem__(self, selection: Array) -> UnparsedCells:
        return UnparsedCells(self.rows[selection], self.texts[selection], self.words[selection])


type UnparsedColumns = Mapping[str, UnparsedCells]


def resolve_unparsed_cells(table: Table, unparsed: UnparsedColumns) -> Table:
    """Substitute the censored values in `table.numbers`, in place, and add notes on all `unparsed` cells.

    A value below a limit becomes half the limit, and one above a limit becomes that limit. An unstated
    limit, as in "<LOD", is the column's smallest positive value.
    """
    counts = {outcome: Counter[str]() for outcome in _DESCRIPTIONS}
    names: dict[str, dict[str, None]] = {outcome: {} for outcome in _DESCRIPTIONS}
    for name, cells in unparsed.items():
        column = table.numbers[:, table.numeric_indices[name]]
        encoded = pa.array(cells.texts, pa.string()).dictionary_encode()
        texts, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        substitutes = np.full(len(texts), np.nan)
        for index, (text, count) in enumerate(zip(texts, np.bincount(codes).tolist(), strict=True)):
            outcome = "missing"
            if match := vocabulary.CENSORED_NUMBER.match(text):
                limit = parse_cells(pa.array([match[2]]), table.dialect.decimal or "point").values[0]
                outcome = "below" if match[1][0] in "<≤" and limit > 0 else "beyond"
                substitutes[index] = limit / 2 if outcome == "below" else limit
            elif vocabulary.BELOW_UNSTATED_LIMIT.match(text) and (column > 0).any():
                outcome, substitutes[index] = "unstated", column[column > 0].min() / 2
            counts[outcome][text] += count
            names[outcome][name] = None
        column[cells.rows] = substitutes[codes]
    notes = [
        Note(
            f"Read {format_count(texts.total(), 'cell')} in {quote_items(names[outcome])} as "
            f"{_DESCRIPTIONS[outcome]}: {quote_items([text for text, _ in texts.most_common()])}."
        )
        for outcome, texts in counts.items()
        if texts
    ]
    return replace(table, notes=(*table.notes, *notes))


_DESCRIPTIONS = frozendict(
    missing="missing",
    below="half the detection limit",
    unstated="half the column's smallest positive value",
    beyond="the stated limit",
)
