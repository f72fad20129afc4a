"""A server's screens and posts: set-up, the day's post, champions and moderation."""
