"""The package's version, which packaging reads too."""

VERSION = "0.2.0"
