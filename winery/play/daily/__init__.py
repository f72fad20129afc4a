"""The daily deals, their standings, and the recap."""
