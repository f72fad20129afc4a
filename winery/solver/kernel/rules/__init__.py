"""The rules as bit operations. Searches use only `moves`, which chooses between the others."""
