"""The parts from which figures are built: style, points, labels, arrows, bars and images."""
