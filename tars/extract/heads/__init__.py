"""The trained heads: what each is shown, how it is run, and the stretches of a turn that its odds pick out."""
