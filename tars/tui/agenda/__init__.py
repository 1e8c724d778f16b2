"""What is due: the list of actions and reminders, and telling the user when their time comes."""
