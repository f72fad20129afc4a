"""Days, dates, times and time zones."""
