"""One score, and what a server of friends shares.

Each step is one function. Large tables are rewritten in batches, to fit a small host's memory.
"""

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    pass
