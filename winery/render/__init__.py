"""Pictures. Takes values and returns bytes; the only layer that imports Pillow."""
