"""Files in, spectra out: one module a format."""
