"""What a running bot needs: its shared services, timed jobs and background work."""
