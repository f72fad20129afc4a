"""The oldest released schema. Nothing upgrades to it: a new database is made from `tables.py`."""

revision = "0004"
down_revision = None
