"""What every mode shares: dealing, creating and changing a game, advice and fair play."""
