"""Making gentle deals, and checking that a deal is easy."""
