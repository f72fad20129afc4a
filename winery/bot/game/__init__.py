"""The board message and its controls. It knows no mode: each has a `ModeView`."""
