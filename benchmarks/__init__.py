"""Speed, as ratios to a peer timed in the same run. docs/performance.md gives the methods."""
