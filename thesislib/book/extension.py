"""The Sphinx extension: it connects the ledger, the dressed notebooks and the numbering to the build."""

import gc
import html
import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from thesislib.book.consistency import faults
from thesislib.book.harvest import harvest
from thesislib.book.ledger import Ledger
from thesislib.book.links import Target, roles, targets_of
from thesislib.book.markup import BOX, directives, markup_faults
from thesislib.book.pages.badges import badge
from thesislib.book.pages.coq_text import CoqCode
from thesislib.book.pages.generated import fill
from thesislib.book.pages.notebooks import dress
from thesislib.book.site import examples, numbering, paper, search, web
from thesislib.evidence.catalogue import enter_book

logger = logging.getLogger(__name__)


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


def connect_ledger(app: Sphinx) -> None:
    """Build the ledger, and register the hooks that need it or that serve one format."""
    ledger = harvest(app.srcdir)
    for page, fault in faults(ledger):
        logger.warning("%s", fault, location=page)
    app.connect("source-read", partial(translate, ledger, targets_of(ledger, app.srcdir)))
    if app.builder.format == "html":
        app.connect("doctree-resolved", web.bind_punctuation)
        app.connect("doctree-resolved", search.index_page, priority=900)
        app.connect("html-page-context", web.drop_thebe, priority=900)
        app.connect("build-finished", partial(write_files, ledger))
    elif app.builder.format == "latex":
        app.connect("doctree-resolved", paper.number_for_latex)
        app.connect("doctree-resolved", paper.fit_to_paper)


def translate(ledger: Ledger, targets: dict[str, Target], app: Sphinx, page: str, source: list[str]) -> None:
    """Check a page's plain Markdown, turn it into MyST, and put in what the ledger adds."""
    warn = partial(logger.warning, "%s", location=page)

    def to_myst(text: str) -> str:
        for fault in markup_faults(text):
            warn(fault)
        badged = BOX.sub(lambda box: box[0] + badge(box["label"] or "", ledger), text)
        return roles(directives(badged), page, targets, warn)

    if str(app.env.doc2path(page)).endswith(".ipynb"):
        source[0] = dress(source[0], ledger, page, to_myst, interactive=app.builder.format == "html")
    else:
        source[0] = fill(roles(source[0], page, targets, warn), ledger, page)


def write_files(ledger: Ledger, app: Sphinx, error: Exception | None) -> None:
    """Publish the ledger for programs, and what the pages' scripts load."""
    if error is None:
        claims = json.dumps(ledger.claims(), indent=1, allow_nan=False)
        (app.outdir / "claims.json").write_text(claims, encoding="utf-8")
        search.write_excerpts(app.outdir)
        web.write_notebook_scripts(app.outdir)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hooks. A late priority runs after Sphinx's own."""
    gc.set_threshold(100_000)  # or the collector spends much of the build rescanning the pages' trees
    for needed in ("sphinx_proof", "sphinx.ext.autodoc", "sphinx.ext.mathjax"):
        app.setup_extension(needed)
    app.connect("config-inited", configure)
    app.connect("builder-inited", use_every_core)
    app.connect("builder-inited", connect_ledger)
    app.connect("env-get-outdated", lambda app, env, *_: env.found_docs)  # any page may show a level from another
    app.connect("doctree-read", numbering.name_facts)
    app.connect("env-get-updated", numbering.renumber, priority=900)
    app.connect("autodoc-process-docstring", examples.add_imports)
    app.connect("html-page-context", search.add_scripts)
    app.add_directive("coq", CoqCode)
    app.add_css_file("book.css")
    app.add_js_file("book.js", defer="defer")
    app.set_html_assets_policy("always")  # or maths in the sidebar stays raw on pages that have none of their own
    return {"parallel_read_safe": True, "parallel_write_safe": True}
