title: Smith's Paper, Checked
exclude_patterns: [".*", "**/.*"]
execute: {execute_notebooks: "off"}  # the pages show the stored outputs
sphinx:
  extra_extensions: [thesislib.book.extension]
