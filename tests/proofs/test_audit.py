"""Each way in which a false statement could pass for proved, tried on a toy project. Every one of them compiles."""

import json
import subprocess

import pytest

from thesislib.coq.__main__ import check, store
from thesislib.coq.audit import audit
from thesislib.coq.kernel import ask, other_axioms, recheck
from thesislib.coq.project import AuditError, Project
from thesislib.coq.record import outdated, read_records, sealed, write_record

pytestmark = pytest.mark.coq
CLAIM = "Theorem shi_lem_1 : Statements.lemma_1. Proof."
PROOF = f"{CLAIM} intro n. apply le_n. Qed."
WITNESS = "Example shi_lem_1_witness : double 1 <= 2. Proof. exact (shi_lem_1 1). Qed."
TRUE, FALSE = "forall n, double n <= n + n", "forall n, double n <= n + 1"


def toy(root, proofs=PROOF, witness=WITNESS, statement=TRUE, before="", others=""):
    files = {
        "Math/Toy.v": "Definition triple n := 3 * n.",
        "Definitions/Toy.v": "(** Twice [n], or 2·n. *)\nDefinition double n := n + n.",
        "Statements/Toy.v": f"From Thesis Require Import Definitions.Toy.\n{before}\nModule Statements.\n"
        f"(** As printed. *)\nDefinition lemma_1 : Prop := {statement}.\n{others}\nEnd Statements.",
        "Proofs/Toy.v": f"From Thesis Require Import Definitions.Toy Statements.Toy.\n{proofs}\n{witness}",
    }
    (root / "_CoqProject").write_text("-Q . Thesis\n" + "\n".join(files))
    for file, text in files.items():
        (root / file).parent.mkdir(exist_ok=True)
        (root / file).write_text(text + "\n", encoding="utf-8")
        subprocess.run(["coqc", "-q", "-w", "-all", "-Q", ".", "Thesis", file], cwd=root, check=True)
    return Project(root)


def cheat(declarations, falsehood):
    return dict(statement=FALSE, proofs=f"{declarations} {CLAIM} destruct {falsehood}. Qed.")


SECTION = f"Section X. Hypothesis p : False. {CLAIM} destruct p. Qed. End X."
SHADOW = f"Module Statements. Definition lemma_1 := {TRUE}. End Statements. {PROOF}"
ESCAPES = {
    "admitted": (dict(statement=FALSE, proofs=f"{CLAIM} Admitted."), "holds `Admitted`"),
    "axiom": (cheat("Axiom p : False.", "p"), "holds `Axiom`"),
    "loose hypothesis": (cheat("Hypothesis p : False.", "p"), "assume Toy.p"),
    "borrowed name": (
        cheat("Module Classical_Prop. Hypothesis classic : False. End Classical_Prop.", "Classical_Prop.classic"),
        "could pass for the standard ones",
    ),
    "another standard axiom": (
        dict(proofs=f"Require ProofIrrelevance. {CLAIM} pose ProofIrrelevance.proof_irrelevance. intro. auto. Qed."),
        "assume ProofIrrelevance.proof_irrelevance",
    ),
    "endless loop": (cheat("#[bypass_check(guard)] Fixpoint f (n : nat) : False := f n.", "(f 0)"), "bypass_check"),
    "section hypothesis": (
        dict(proofs=SECTION, witness="Example shi_lem_1_witness := fun p => shi_lem_1 p 1."),
        "not exactly its statement",
    ),
    "second module": (dict(statement=FALSE, proofs=SHADOW), "must be a name in Statements/"),
    "notation": (dict(before='Local Notation "x <= y" := (le y x).'), "holds `Notation`"),
    "private definition": (dict(before="Definition double n := n + n."), "not in Definitions/"),
    "other folder": (dict(before="From Thesis Require Math.Toy."), "not in Definitions/"),
    "no witness": (dict(witness=""), "has no witness"),
    "idle witness": (
        dict(witness="Example shi_lem_1_witness : True. Proof. try apply shi_lem_1. exact I. Qed."),
        "does not use its theorem",
    ),
    "empty witness": (dict(witness="Example shi_lem_1_witness : Statements.lemma_1 := shi_lem_1."), "not restate it"),
}


@pytest.mark.parametrize("escape", ESCAPES)
def test_the_audit_refuses(escape, tmp_path):
    changes, reason = ESCAPES[escape]
    with pytest.raises(AuditError, match=reason):
        audit(toy(tmp_path, **changes))


def test_the_kernel_finds_an_admitted_proof_without_help_from_the_text(tmp_path):
    project = toy(tmp_path, **ESCAPES["admitted"][0])
    answers = ask(project, list(project.sources.values()), ["Thesis.Proofs.Toy.shi_lem_1"], [])
    assert list(other_axioms(answers)) == ["Toy.shi_lem_1"]


def test_any_sources_theorem_is_recorded(tmp_path):
    proofs, witness = (text.replace("shi_lem_1", "smith_cor_2_1") for text in (PROOF, WITNESS))
    assert audit(toy(tmp_path, proofs, witness))["smith-cor-2-1"]["proved"]["theorem"] == "smith_cor_2_1"


def test_the_record_holds_the_statement_its_links_and_the_nearest_theorems_in_the_term(tmp_path):
    later = "".join(
        f"Lemma helper_{n} : {TRUE}. Proof. exact shi_lem_{n - 1}. Qed.\n"
        f"Theorem shi_lem_{n} : Statements.lemma_1. Proof. red. simple apply helper_{n}. Qed.\n"
        f"Example shi_lem_{n}_witness := shi_lem_{n} 0.\n"
        for n in (2, 3)
    )
    refuted = "Theorem shi_lem_4_refuted : ~ Statements.lemma_4. Proof. easy. Qed."
    records = audit(toy(tmp_path, PROOF + "\n" + later + refuted, others="Definition lemma_4 : Prop := 0 = 1."))
    assert [records[f"shi-lem-{n}"]["proved"]["uses"] for n in (1, 2, 3)] == [[], ["shi-lem-1"], ["shi-lem-2"]]
    assert records["shi-lem-1"]["proved"]["statement"] == {
        "says": ["As printed."],
        "code": ["Definition lemma_1 : Prop := forall n, «double→Toy.double» n <= n + n."],
    }
    assert "proved" not in records["shi-lem-4"] and records["shi-lem-4"]["refuted"]["theorem"] == "shi_lem_4_refuted"
    assert records["Definitions/Toy"]["parts"] == [
        {"says": ["Twice [n], or 2·n."]},
        {"defines": ["Toy.double"], "code": ["Definition double n := n + n."]},
    ]


@pytest.fixture
def recorded(tmp_path):
    toy(tmp_path)
    store(tmp_path, [])
    check(tmp_path)
    assert list(outdated(tmp_path, read_records(tmp_path))) == []
    return tmp_path


def test_a_statement_that_is_edited_after_its_record_fails_with_and_without_coq(recorded):
    statement = recorded / "Statements/Toy.v"
    statement.write_text(statement.read_text().replace("n + n", "n + 1"))
    assert list(outdated(recorded, read_records(recorded))) == ["shi-lem-1"]
    with pytest.raises(AuditError, match="has not been compiled since"):
        check(recorded)
    toy(recorded, statement="forall n, double n <= double n")
    with pytest.raises(AuditError, match="record of shi-lem-1 is not what Coq says now"):
        check(recorded)


def test_a_record_that_is_edited_by_hand_fails_with_and_without_coq(recorded):
    path = recorded / "record/shi-lem-1.json"
    path.write_text(path.read_text("utf-8").replace("n + n", "n"), "utf-8")
    assert list(outdated(recorded, read_records(recorded))) == ["shi-lem-1"]
    with pytest.raises(AuditError, match="record of shi-lem-1 is not"):
        check(recorded)


def test_a_record_with_no_theorem_fails_even_with_the_right_hash(recorded):
    real = json.loads((recorded / "record/shi-lem-1.json").read_bytes())
    write_record(
        recorded, "shi-thm-1", sealed(recorded, {key: real[key] for key in ("proved", "witness")}, real["sources"])
    )
    with pytest.raises(AuditError, match="record of shi-thm-1 is not"):
        check(recorded)


def test_a_new_proof_changes_one_line_of_the_record_whatever_state_other_files_are_in(recorded):
    path = recorded / "record/shi-lem-1.json"
    before = path.read_text("utf-8").splitlines()
    toy(recorded, proofs=f"{CLAIM} intro n. constructor. Qed.")
    (recorded / "Math/Toy.v").write_text("Lemma half_written")
    store(recorded, ["shi-lem-1"])
    assert sum(old != new for old, new in zip(before, path.read_text("utf-8").splitlines(), strict=True)) == 1


def test_coqchk_refuses_a_damaged_compiled_file(tmp_path):
    project, compiled = toy(tmp_path), tmp_path / "Proofs/Toy.vo"
    compiled.write_bytes(compiled.read_bytes().replace(b"shi_lem_1", b"shi_lem_2"))
    with pytest.raises(AuditError, match="coqchk refuses"):
        recheck(project)
