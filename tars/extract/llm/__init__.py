"""All that asks a language model: for notes, and for an episode's write-up."""
