"""Undo and redo over immutable states, and the description of each change."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pca_lens.notes import format_count, join_items, quote_items, quote_text
from pca_lens.project import Project

MAX_UNDO_COUNT = 200

_ROLE_PHRASES = {"features": "use {} as a feature", "labels": "use {} as a label", "exclude": "exclude {}"}
_FIXED_PHRASES = {
    "rows": "change the row filter",
    "keep": "change the group filter",
    "ranges": "change the range filter",
    "steps": "change the steps",
    "flip": "flip a component",
    "display.typed": "change the new row",
    "display.lesson": "open a lesson",
}


@dataclass(frozen=True)
class HistoryEntry[T]:
    description: str  # of the change, such as "exclude 3 rows"
    state: T  # on the other side of the change


@dataclass
class History[T]:
    """The current state, with the entries that undo and redo restore. The last of each stack is next."""

    state: T
    undo_stack: list[HistoryEntry[T]] = field(default_factory=list)
    redo_stack: list[HistoryEntry[T]] = field(default_factory=list)

    def push(self, state: T, description: str) -> None:
        """Make `state` current. One that equals the current state leaves no entry."""
        if state != self.state:
            self.undo_stack = [*self.undo_stack, HistoryEntry(description, self.state)][-MAX_UNDO_COUNT:]
            self.state, self.redo_stack = state, []

    def undo(self) -> None:
        self._move(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._move(self.redo_stack, self.undo_stack)

    def copy(self) -> History[T]:
        return History(self.state, list(self.undo_stack), list(self.redo_stack))

    def __iter__(self) -> Iterator[T]:
        """Yield every state that is reachable."""
        yield self.state
        yield from (entry.state for entry in (*self.undo_stack, *self.redo_stack))

    def _move(self, source: list[HistoryEntry[T]], target: list[HistoryEntry[T]]) -> None:
        if source:
            entry = source.pop()
            target.append(HistoryEntry(entry.description, self.state))
            self.state = entry.state


def find_changed_settings(old: Project, new: Project) -> dict[str, tuple[Any, Any]]:
    """Map the name of each setting that differs to its old and new value, with None for a default."""
    old_values, new_values = old.to_dict(), new.to_dict()
    pairs = {name: (old_values.get(name), new_values.get(name)) for name in old_values | new_values}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def describe_change(old: Project, new: Project) -> str:
    """Return an imperative phrase for the first setting that differs, such as "exclude 3 rows"."""
    changed = find_changed_settings(old, new)
    # A column that changes its role leaves one option and enters another. The latter names the change.
    for name, phrase in _ROLE_PHRASES.items():
        old_columns, new_columns = changed.get(name, (None, None))
        if added := sorted({*(new_columns or ())} - {*(old_columns or ())}):
            return phrase.format(format_count(len(added), "column") if added[1:] else quote_items(added))
    if not changed:
        return ""
    name = "groups" if "groups" in changed else next(iter(changed))
    return _FIXED_PHRASES.get(name) or _describe_setting(name, *changed[name])


def describe_value(title: str, value: object) -> str:
    """Return the phrase for giving the setting `title` this `value`, where None is its default."""
    match value:
        case None:
            return f"reset {title}"
        case bool():
            return f"turn {title} {'on' if value else 'off'}"
        case tuple() | list():
            return f"set {title} to {join_items(map(str, value), max_count=2) or 'none'}"
        case _:
            return f"set {title} to {value if value != '' else 'none'}"


def _describe_setting(name: str, old_value: Any, new_value: Any) -> str:
    if name == "leave_out":
        if difference := _count_rows(new_value or "") - _count_rows(old_value or ""):
            return f"{'exclude' if difference > 0 else 'include'} {format_count(abs(difference), 'row')}"
        return "change the excluded rows"
    if name == "groups":
        return f"name the group {quote_text(new_value[-1][0])}" if new_value else "remove the named groups"
    return describe_value(name.rpartition(".")[2].replace("_", " "), new_value)


def _count_rows(row_ranges: str) -> int:
    """Count the rows in a list such as "1-50, 61", without the table. An open range counts as one."""
    ranges = re.findall(r"\b(\d{1,9})(?:\s*-\s*(\d{1,9}))?\b", re.sub(r'".*?"', "", row_ranges))
    return sum(int(last or first) - int(first) + 1 for first, last in ranges)
