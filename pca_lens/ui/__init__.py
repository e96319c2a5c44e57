"""What the pages share: session state, caches, controls and the browser components."""
