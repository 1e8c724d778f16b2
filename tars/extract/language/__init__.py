"""Rules about English and Chinese that the rest share: clauses, grammar, dates and wording."""
