"""Making the deals of levels 1 to 6, and checking that a deal is easy."""
