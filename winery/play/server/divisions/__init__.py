"""A server's weekly divisions: tables of six to twelve members of about the same strength."""
