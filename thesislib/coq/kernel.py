"""Questions to Coq itself. They are asked where nothing is imported, so that no notation or short name can mislead."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from thesislib.coq.project import LIBRARY, AuditError, Project, Source

AXIOMS = {
    "Classical_Prop.classic",
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
}
ASSUMPTIONS = "Print Assumptions everything"
PRINT_WHOLE = "Set Silent. Set Printing Width 100000000. Set Printing Depth 100000000. Unset Printing Notations."
Answers = dict[str, str]


def ask(project: Project, sources: Sequence[Source], theorems: Sequence[str], questions: Sequence[str]) -> Answers:
    """Return Coq's answers, from one run. An answer is empty if the question is an error.

    The constant ``everything`` rests on all the ``theorems``, since one search for axioms costs a second.
    """
    everything = "".join(f"let _ := @{theorem} in " for theorem in theorems) + "I"
    script = [f"Require {' '.join(source.module for source in sources)}.", f"Definition everything := {everything}."]
    asked = [ASSUMPTIONS, *questions]
    script += [PRINT_WHOLE, *(f'Redirect "{number}" {question}.' for number, question in enumerate(asked))]
    with tempfile.TemporaryDirectory() as folder:
        command = ["coqtop", "-q", "-quiet", "-Q", str(project.root), LIBRARY]
        done = subprocess.run(command, input="\n".join(script) + "\n", cwd=folder, capture_output=True, text=True)
        answers = {path.stem: path.read_text(encoding="utf-8").strip() for path in Path(folder).glob("*.out")}
    if done.returncode or not answers.get("0"):
        reason = done.stderr.partition("Error:")[2].partition("\n\n")[0] or done.stderr
        raise AuditError(f"Coq cannot load the theorems: {' '.join(reason.split())}")
    return {question: answers.get(str(number), "") for number, question in enumerate(asked)}


def has_type(theorem: str, statement: str) -> str:
    """A question that is an error unless the type is this very term. A bare ``Check`` would accept a coercion."""
    return f"Check ltac:(let T := type of @{theorem} in constr_eq T ({statement}); exact I)"


def other_axioms(answers: Answers) -> list[str]:
    """Return what the theorems assume beyond the four axioms of the standard library."""
    entries = [line.partition(" : ")[0] for line in answers[ASSUMPTIONS].splitlines()[1:] if not line.startswith(" ")]
    return [entry for entry in entries if entry not in AXIOMS]


def mentions(printed: dict[str, str]) -> dict[str, set[str]]:
    """Given what ``Print`` says of some constants, by full name, return which of them each one's term holds."""
    full = {text.split(maxsplit=1)[0]: name for name, text in printed.items() if text}
    words = {name: set(re.findall(r"[\w']+(?:\.[\w']+)+", text)) for name, text in printed.items()}
    return {name: {full[word] for word in words[name] & full.keys()} - {name} for name in printed}


def recheck(project: Project) -> None:
    """Run Coq's separate checker on each of the project's modules. The standard library is taken as checked."""
    modules, shares = list(project.sources), min(os.cpu_count() or 1, len(project.sources))

    def check(share: int) -> None:
        options = [word for module in modules[share::shares] for word in ("-norec", module)]
        command = ["coqchk", "-silent", "-Q", str(project.root), LIBRARY, *options]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise AuditError(f"coqchk refuses the proofs: {done.stdout}{done.stderr}")

    with ThreadPoolExecutor(shares) as pool:
        list(pool.map(check, range(shares)))
