"""Days, periods and time zones, and reading them as people type them."""

import zoneinfo

# A host's own time zones may be years old, so only those of the `tzdata` package are used.
zoneinfo.reset_tzpath([])
zoneinfo.ZoneInfo.clear_cache()
