"""Tables, queries and migrations. The only layer that imports SQLAlchemy."""
