"""The page of personas, and handing a record from one to another."""
