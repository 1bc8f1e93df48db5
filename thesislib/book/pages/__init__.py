"""What the ledger adds to pages before Sphinx reads them: badges, folds, tables, errata and graphs."""
