format: jb-book
root: index
chapters:
  - file: variance
  - file: errata
