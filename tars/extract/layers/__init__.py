"""An episode's title, topics, abstract and overview, as they are made without a language model."""
