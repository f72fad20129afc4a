"""What players see: functions from values to a `Screen`."""
