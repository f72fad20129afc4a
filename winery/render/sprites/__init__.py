"""The small images that pictures are made from: cards, suits, the table and highlights."""
