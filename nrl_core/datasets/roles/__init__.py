"""Which column is which, judged from the values. Headings are hints, and a close call becomes a question."""
