"""Methods that learn from gold keyphrases, and the feature table that they share."""
