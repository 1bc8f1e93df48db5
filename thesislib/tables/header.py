"""Which column of a user's table plays which role."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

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
SYNONYMS = {"time": ("timestamp", "datetime", "date"), "truncated": ("timeout", "timeouts", "truncations")}
NEEDLESS_BESIDE = {"time": {"step"}, "truncated": {"episode", "next_state"}, "cost": {"reward"}}
JOINABLE = ("episode", "state", "action", "next_state")
PART = "__"

Columns = Mapping[str, str | Sequence[str] | None]


def column_key(name: object) -> str:
    """Reduce a column's name to its letters and digits, so that 'Next State' finds 'next_state'.

    >>> column_key(" Next State"), column_key("state'")
    ('nextstate', 'nextstate')
    """
    unprimed = re.sub(r"^ *(\w+)['’′] *$", r"next \1", str(name))
    return re.sub(r"[\W_]", "", unprimed.casefold())


def role_of(part: str) -> str:
    """Return the role to which a column belongs. A state of several columns has ``state``, ``state__1`` and so on."""
    return part.split(PART)[0]


@dataclass(frozen=True)
class Wanted:
    """The name to look for in each role. A role in ``MEANINGS`` that is neither filled nor ``harmless`` is refused.

    >>> Wanted({"state": "state", "allowed": "allowed"}).locate("the table", ["note", "is_allowed", "State"])
    ({'state': 2, 'allowed': 1}, ['note'])
    """

    names: Mapping[str, str]
    optional: Collection[str] = ()
    harmless: Collection[str] = ()

    @classmethod
    def of(cls, roles: Collection[str], columns: Columns, optional: Collection[str], harmless: Collection[str]) -> Self:
        """Apply the user's names. The parts of a next state are looked for as 'next_tier' and so on."""
        if unknown := set(columns) - set(roles):
            raise ValueError(f"columns: {min(unknown)!r} is not one of {', '.join(roles)}")
        names: dict[str, str] = {}
        for role in roles:
            given = columns.get(role, role)
            if role == "next_state" and role not in columns and "state__1" in names:
                given = [f"next_{name}" for part, name in names.items() if role_of(part) == "state"]
            parts = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
            if not parts and role not in optional:
                raise ValueError(f"columns: {role} needs the name of a column")
            if len(parts) > 1 and role not in JOINABLE:
                raise ValueError(f"columns: {role} must be one column, not {given!r}")
            names |= {f"{role}{PART}{i}" if i else role: str(name) for i, name in enumerate(parts)}
        may_lack = [part for part in names if role_of(part) in set(optional) - set(columns)]
        return cls(names, may_lack, [*harmless, *(role for role in columns if role not in names)])

    def find(self, header: Sequence[object]) -> dict[str, list[int]]:
        """List the columns with each role's name or, failing that, with a form such as 'is_allowed' or 'rewards'."""
        keys, found = [column_key(cell) for cell in header], {}
        for role, name in self.names.items():
            key = column_key(name)
            forms = [key] if key in keys or name != role else [f"is{key}", f"{key}s", *SYNONYMS.get(role, ())]
            if places := [i for i, key in enumerate(keys) if key in forms]:
                found[role] = places
        # An optional column gives way to a better one, and to any that the user named.
        for role in [role for role in self.optional if role in found]:
            claimed = any(found[role] == found.get(other) for other in self.names if other not in self.optional)
            partial = any(role_of(other) == role_of(role) and other not in found for other in self.names)
            if (role in NEEDLESS_BESIDE and NEEDLESS_BESIDE[role] <= found.keys()) or claimed or partial:
                del found[role]
        return found

    def locate(self, table: str, header: Sequence[object]) -> tuple[dict[str, int], list[str]]:
        """Return the place of each role's one column, and the names of the other columns."""
        found = self.find(header)
        places = {role: first for role, (first, *_) in found.items()}
        unused = [str(cell) for i, cell in enumerate(header) if i not in places.values()]
        for role, name in self.names.items():
            if len(found.get(role, ())) > 1:
                raise ValueError(f"{table} has more than one column named {name!r}")
            if role not in found and role not in self.optional:
                shown = ", ".join(repr(str(cell)[:40]) for cell in header[:20])
                hint = f"; rename one, or map the column {role_of(role)}=NAME" if "reward" in self.names else ""
                raise ValueError(f"{table} has no column {name!r}, only {shown}{hint}")
        if len(set(places.values())) < len(places):
            raise ValueError(f"columns: one column of {table} is given two roles in {dict(self.names)}")
        for role in MEANINGS:
            if role not in found and role not in self.harmless:
                self._refuse_unused(table, unused, role)
        return places, unused

    def _refuse_unused(self, table: str, unused: Sequence[str], role: str) -> None:
        words, meaning = MEANINGS[role]
        for cell in unused:
            if re.fullmatch(rf"(is|has|episode|game|next|action)*({words})s?(flag|state|actions?)?", column_key(cell)):
                if role not in self.names:
                    advice = f". If it {meaning}, that is not supported here"
                elif role == "step":
                    advice = f" but none named 'step'. If it {meaning}, map the column step={cell}"
                elif role == "terminated":
                    advice = (
                        " but none named 'terminated'. If it marks only true endings, and never a time limit or "
                        f"another cut, map the column terminated={cell}"
                    )
                else:
                    advice = f" but none named {role!r}. If it {meaning}, name it {role!r}, and true must mean yes"
                raise ValueError(f"{table} has a column {cell!r}{advice}; if not, rename or remove it")
