"""Which column of a user's table plays which role."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

# Names that plainly mean something. To pass over such a column would change the answer without a word.
MEANINGS = {
    "terminated": (r"termin(al|at).*|done|end|ended|final|finished|over|absorbing", "marks where an episode ends"),
    "allowed": (
        r"(dis|not)?allow(ed)?|permitted|(il)?legal|(in)?valid|(in)?feasible|(un)?available|(in)?admissible|eligible"
        r"|(en|dis)abled|mask|forbidden|prohibited|banned|barred|blocked",
        "says which actions may be taken",
    ),
    "step": (r"(time)?step|t|time|stage|period|epoch|cycle|horizon", "makes the table depend on the step"),
    "discount": (r"discount(factor)?|gamma", "gives each row its own discount"),
}


def column_key(name: object) -> str:
    """Reduce a column's name to its letters and digits, so that 'Next State' finds 'next_state'.

    >>> column_key(" Next State")
    'nextstate'
    """
    return re.sub(r"[\W_]", "", str(name).casefold())


@dataclass(frozen=True)
class Wanted:
    """The name to look for in each role. A role in ``MEANINGS`` that is neither filled nor ``harmless`` is refused.

    >>> Wanted({"state": "state", "allowed": "allowed"}).locate("the table", ["note", "is_allowed", "State"])
    {'state': 2, 'allowed': 1}
    """

    names: Mapping[str, str]
    optional: Collection[str] = ()
    harmless: Collection[str] = ()

    def find(self, header: Sequence[object]) -> dict[str, list[int]]:
        """List the columns with each role's name or, failing that, with a form such as 'is_allowed' or 'rewards'."""
        keys, found = [column_key(cell) for cell in header], {}
        for role, name in self.names.items():
            key = column_key(name)
            forms = [key] if key in keys or name != role else [f"is{key}", f"{key}s"]
            if places := [i for i, key in enumerate(keys) if key in forms]:
                found[role] = places
        return found

    def locate(self, table: str, header: Sequence[object]) -> dict[str, int]:
        """Return the place of each role's one column."""
        found, mappable = self.find(header), "reward" in self.names
        places = {role: first for role, (first, *_) in found.items()}
        unused = [cell for i, cell in enumerate(header) if i not in places.values()]
        for role, name in self.names.items():
            if len(found.get(role, ())) > 1:
                raise ValueError(f"{table} has more than one column named {name!r}")
            if role not in found and role not in self.optional:
                if role == name == "terminated":
                    self._refuse_unused(table, unused, role)
                shown = ", ".join(repr(str(cell)[:40]) for cell in header[:20])
                hint = f"; rename one, or map the column {role}=NAME" * mappable
                raise ValueError(f"{table} has no column {name!r}, only {shown}{hint}")
        if len(set(places.values())) < len(places):
            raise ValueError(f"columns: one column of {table} is given two roles in {dict(self.names)}")
        for role in MEANINGS:
            if role not in found and role not in self.harmless:
                self._refuse_unused(table, unused, role)
        return places

    def _refuse_unused(self, table: str, unused: Sequence[object], role: str) -> None:
        words, meaning = MEANINGS[role]
        for cell in unused:
            if re.fullmatch(rf"(is|has|episode|game|next|action)*({words})s?(flag|state|actions?)?", column_key(cell)):
                if role not in self.names:
                    advice = f". If it {meaning}, that is not supported here"
                elif role == "terminated":
                    advice = (
                        " but none named 'terminated'. If it marks only true endings, and never a time limit or "
                        f"another cut, map the column terminated={cell}"
                    )
                else:
                    advice = f" but none named {role!r}. If it {meaning}, name it {role!r}, and true must mean yes"
                raise ValueError(f"{table} has a column {cell!r}{advice}; if not, rename or remove it")
