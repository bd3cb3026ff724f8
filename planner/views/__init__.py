"""Pictures of a level: in the terminal, as SVG, and as a page that replays a plan."""
