"""Queries on what is waiting to be sent, and on the messages that are kept up to date."""
