"""The `winery` command."""
