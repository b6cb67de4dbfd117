"""The scripts that make every model, map and sound that Cadre ships. See docs/art.md."""
