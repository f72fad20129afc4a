"""`/winery setup`: everything about a server, on one screen."""
