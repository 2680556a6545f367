"""Spectra in, numbers out: bytes → Spectra → Recipe → PcaModel."""
