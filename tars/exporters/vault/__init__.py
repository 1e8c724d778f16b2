"""A whole persona as a folder of linked Markdown pages."""
