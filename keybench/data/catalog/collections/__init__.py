"""One reader for each published layout: `read(manifest, split, gold)` gives the split's documents."""
