"""What a message is made of: controls, markup and `Screen`."""
