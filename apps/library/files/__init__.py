"""Reading music files. Needs no Django, so that a scan's processes start quickly."""
