"""What a server has of its own: set-up, the day's post, champions, divisions and moderation."""
