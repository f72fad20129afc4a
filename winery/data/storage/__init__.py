"""Connections, drivers, migrations and backups. The queries are in the sibling packages."""
