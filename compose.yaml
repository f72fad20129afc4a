# Untested: this has never been run. docs/hosting.md says how to use it.
services:
  winery:
    build: .
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]

volumes:
  data:
