"""What the summarizers share."""
