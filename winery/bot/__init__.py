"""The Discord side: commands, components and replies. The only layer that imports discord."""
