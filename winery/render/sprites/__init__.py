"""The parts that pictures are made of: cards, suits, the table and its marks."""
