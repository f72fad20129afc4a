"""A server's life: set-up, the day's post, champions, their role and moderation."""
