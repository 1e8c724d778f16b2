"""Reading back the folder of Markdown that `tars export --format md` writes."""
