title: Provable Reinforcement Learning, Checked
author: the thesislib contributors, after the work of Laixi Shi and of Lin F. Yang and Mengdi Wang
copyright: "2027"
# "*.md" matches the top level only. A notebook that is missing from _toc.yml must stay visible, so that it fails the build.
exclude_patterns: [".*", "**/.*", "*.md", benchmarks, build, dist, examples, proofs, shared, tests, thesislib, vendor, venv, "*.egg-info"]
# The pages show the stored outputs, which nbval has reproduced.
execute: {execute_notebooks: "off", stderr_output: error}
parse: {myst_enable_extensions: [colon_fence, deflist, dollarmath]}
bibtex_bibfiles: [chapters/references.bib]
repository: {url: "", branch: main}  # the default is Jupyter Book's own repository
latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex
    author: The thesislib contributors \and \normalsize after the work of Laixi Shi, and of Lin F. Yang and Mengdi Wang
sphinx:
  recursive_update: true  # or a table below would wipe the options that Jupyter Book puts in it
  extra_extensions:
    - sphinx.ext.napoleon
    - thesislib.book.extension
  config:
    html_use_index: false
    copybutton_exclude: .linenos, .gp, .go  # prompts and outputs
    html_static_path: [vendor]
    mathjax_path: mathjax/tex-mml-chtml-mathjax-tex.js
    mathjax3_config:
      loader: {load: [a11y/assistive-mml], paths: {mathjax-tex: "[mathjax]"}}
      output: {displayOverflow: linebreak, fontPath: "[mathjax]", linebreaks: {inline: true}}
      options:  # screen readers get MathML; MathJax's own speech needs a worker, which a page on disk cannot start
        enableMenu: false
        menuOptions: {settings: {assistiveMml: true, enrich: false, speech: false, braille: false}}
    bibtex_reference_style: author_year
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_use_param: false  # or a text that two parameters share is printed twice
    napoleon_attr_annotations: false  # the docstrings give shapes, which say more than the types
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    latex_use_xindy: false
    latex_elements:
      extraclassoptions: openany,oneside
      figure_align: H
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      fvset: \fvset{fontsize=\scriptsize}
      preamble: |
        \setcounter{secnumdepth}{-1}  % the titles carry the sources' numbers
        \newenvironment{sphinxclassevidence}{\begin{leftbar}\small}{\end{leftbar}}
        \newenvironment{sphinxclasscoq}{\scriptsize}{}
        \newcommand{\DUrolek}[1]{\textbf{#1}}\newcommand{\DUrolec}[1]{\textcolor{gray}{#1}}
        \renewenvironment{leftbar}{\def\FrameCommand{{\color{gray}\vrule width 1.5pt}\hspace{8pt}}%
          \MakeFramed{\advance\hsize-\width\FrameRestore}}{\endMakeFramed}
