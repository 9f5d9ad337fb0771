"""The named data sets: their manifests, downloads and layouts."""
