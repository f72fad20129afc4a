"""The search that proves a win to be the shortest."""
