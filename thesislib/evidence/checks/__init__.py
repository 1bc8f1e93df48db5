"""Running a statement, arguing it in steps or refuting it, and the record that each of these leaves."""
