"""Teaching material that is computed from the data: courses, lessons, grading, and PCA stage by stage."""
