"""What later talk does to an action that is already noted: it is amended, or said to be done."""
