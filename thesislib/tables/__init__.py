"""Users' tables: files and data frames, their columns and their labels."""
