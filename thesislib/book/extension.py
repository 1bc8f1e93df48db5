"""The Sphinx extension: it connects the ledger, the dressed notebooks and the numbering to the build."""

import gc
import html
import json
import os
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from thesislib.book.consistency import faults
from thesislib.book.harvest import harvest
from thesislib.book.ledger import Ledger
from thesislib.book.links import Target, link_faults, roles, targets_of
from thesislib.book.markup import directives, map_markdown, markup_faults
from thesislib.book.pages.coq_text import CoqCode
from thesislib.book.pages.generated import fill
from thesislib.book.pages.notebooks import dress
from thesislib.book.site.downloads import write_notebook_scripts
from thesislib.book.site.examples import add_imports
from thesislib.book.site.numbering import name_facts, number_for_latex, renumber
from thesislib.book.site.paper import fit_to_paper
from thesislib.book.site.punctuation import bind_punctuation
from thesislib.book.site.search import add_scripts, index_page, write_excerpts
from thesislib.evidence.catalogue import enter_book

logger = logging.getLogger(__name__)
_ledgers: dict[Path, Ledger] = {}
_targets: dict[Path, dict[str, Target]] = {}


def configure(app: Sphinx, config: Any) -> None:
    """Set what the pages rely on, and add the launch buttons once the repository's address is known."""
    enter_book(app.srcdir)
    config.nb_render_markdown_format = "myst"  # for maths in Markdown outputs
    config.smartquotes = False  # or an apostrophe in a title strips that page's lemma numbers in the PDF
    config.suppress_warnings = [*config.suppress_warnings, "myst.domains", "mystnb.unknown_mime_type"]
    config.numfig_format = {**config.numfig_format, "figure": "Figure %s"}
    config.html_show_search_summary = False  # search.js gives the excerpts
    config.html_context.setdefault("default_mode", "light")  # or every page logs an error
    config.html_theme_options["navbar_persistent"] = []  # or there are two search boxes, and phones get a dead menu
    static = Path(__file__).with_name("static")
    config.html_static_path.append(str(static))
    config.html_favicon = str(static / "icon.svg")
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        options = config.html_theme_options
        install = f'%pip install "thesislib[book] @ git+https://github.com/{repository}"'
        if (app.srcdir / "thesislib").is_dir():  # another book's repository does not hold the library
            options["extra_footer"] = (
                f"<p>Colab opens a notebook alone, so first run <code>{html.escape(install)}</code> there.</p>"
            )
        options.update(repository_url=f"https://github.com/{repository}", use_repository_button=True)
        options["launch_buttons"].update(
            colab_url="https://colab.research.google.com",
            binderhub_url="https://mybinder.org",
            notebook_interface="jupyterlab",
        )


def use_every_core(app: Sphinx) -> None:
    """Jupyter Book has no option for this, and two extensions that are safe to share out do not say so."""
    app.parallel = (os.cpu_count() or 1) + 1  # Sphinx keeps one for itself
    proofs: Any = type(app.env.get_domain("prf"))
    proofs.merge_domaindata = lambda *_: None  # its boxes are merged by a hook of their own
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True


def read_ledger(app: Sphinx, env: Any, *_: Any) -> list[str]:
    """Build the ledger. Any page may show a level from another page, so all are read afresh."""
    found = harvest(app.srcdir)
    _targets[app.srcdir] = targets_of(found, app.srcdir)
    _ledgers[app.srcdir] = Ledger(found)
    for page, fault in faults(_ledgers[app.srcdir]):
        logger.warning("%s", fault, location=page)
    return list(env.found_docs)


def translate(app: Sphinx, page: str, source: list[str]) -> None:
    """Check a page's plain Markdown, and turn it into MyST."""
    targets, is_notebook = _targets[app.srcdir], str(app.env.doc2path(page)).endswith(".ipynb")

    def to_myst(text: str) -> str:
        for fault in [*link_faults(text, page, targets), *(markup_faults(text) if is_notebook else [])]:
            logger.warning("%s", fault, location=page)
        return roles(directives(text) if is_notebook else text, targets)

    source[0] = map_markdown(source[0], to_myst) if is_notebook else to_myst(source[0])


def rewrite(app: Sphinx, page: str, source: list[str]) -> None:
    """Put the generated parts into a page before it is parsed."""
    ledger = _ledgers[app.srcdir]
    if str(app.env.doc2path(page)).endswith(".ipynb"):
        source[0] = dress(source[0], ledger, page, interactive=app.builder.format == "html")
    else:
        source[0] = fill(source[0], ledger, page)


def write_claims(app: Sphinx, error: Exception | None) -> None:
    """Publish the ledger for programs."""
    if error is None and app.builder.format == "html":
        claims = json.dumps(_ledgers[app.srcdir].claims(), indent=1, allow_nan=False)
        (app.outdir / "claims.json").write_text(claims, encoding="utf-8")


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """The theme declares Thebe's settings twice, which is a script error on every page. The book has no use for it."""
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "thebe" not in f"{script.filename}{script.attributes}"]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks. A late priority runs after Sphinx's own."""
    gc.set_threshold(100_000)  # or the collector spends much of the build rescanning the pages' trees
    for needed in ("sphinx_proof", "sphinx.ext.autodoc", "sphinx.ext.mathjax"):
        app.setup_extension(needed)
    app.connect("config-inited", configure)
    app.connect("builder-inited", use_every_core)
    app.connect("env-get-outdated", read_ledger)
    app.connect("source-read", translate)
    app.connect("source-read", rewrite)
    app.connect("doctree-read", name_facts)
    app.connect("env-get-updated", renumber, priority=900)
    app.connect("doctree-resolved", number_for_latex)
    app.connect("doctree-resolved", fit_to_paper)
    app.connect("doctree-resolved", bind_punctuation)
    app.connect("doctree-resolved", index_page, priority=900)
    app.connect("autodoc-process-docstring", add_imports)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_excerpts)
    app.connect("build-finished", write_notebook_scripts)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("build-finished", write_claims)
    app.add_directive("coq", CoqCode)
    app.add_css_file("book.css")
    app.add_js_file("book.js", defer="defer")
    app.set_html_assets_policy("always")  # or maths in the sidebar stays raw on pages that have none of their own
    return {"parallel_read_safe": True, "parallel_write_safe": True}
