"""Reading and writing boards and moves as text."""
