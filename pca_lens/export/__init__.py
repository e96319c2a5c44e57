"""Outputs to files: spreadsheets, the report, scripts and settings."""
