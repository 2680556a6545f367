"""Functional groups that commonly give a band at a position in an infrared, Raman or near-infrared spectrum.

The selection and the ranges are our own. Each table names the sources of its positions, which
docs/methods/bibliography.md lists in full. Where a source gives one position, the range allows for the usual shifts.
"""

from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core import quantities
from spectral_pca.analysis.core.conversion import converted_axis, x_converts
from spectral_pca.analysis.core.spectra import Spectra

_MOST = 3  # our choice, so that the possibilities fit two lines
_MID_INFRARED_ENDS = 4000  # cm⁻¹


@dataclass(frozen=True)
class Correlations:
    """A correlation table: for each vibration, the lowest and highest position at which it is usually seen."""

    ranges: tuple[tuple[float, float, str], ...]
    minerals: tuple[tuple[float, float, str], ...] = ()

    def at(self, position: float) -> list[str]:
        """The vibrations whose range holds the position, those whose middle is nearest first, and minerals last."""
        found = [
            (table, abs(low + high - 2 * position), name)
            for table, ranges in enumerate((self.ranges, self.minerals))
            for low, high, name in ranges
            if low <= position <= high
        ]
        return list(dict.fromkeys(name for *_, name in sorted(found)))[:_MOST]


INFRARED = Correlations(
    (  # in cm⁻¹
        # Organic groups: the tables of UCLA and UMass.
        (3200, 3650, "O–H stretch (alcohols, water)"),
        (3280, 3540, "N–H stretch (amines, amides)"),
        (3000, 3100, "=C–H stretch (alkenes, aromatics)"),
        (2840, 2980, "C–H stretch (alkyl chains, lipids)"),
        (2500, 3000, "O–H stretch (carboxylic acids)"),
        (2100, 2260, "C≡C or C≡N stretch"),
        (1730, 1755, "C=O stretch (esters, lipids)"),
        (1680, 1740, "C=O stretch (ketones, aldehydes, acids)"),
        (1620, 1680, "C=C stretch (alkenes)"),
        (1590, 1630, "aromatic ring stretch"),
        (1480, 1520, "aromatic ring stretch"),
        (1415, 1475, "CH₂ or CH₃ bend"),
        (1360, 1400, "CH₃ bend"),
        (1160, 1290, "C–O stretch (esters)"),
        (1100, 1140, "C–O stretch (ethers)"),
        (680, 860, "aromatic C–H bend"),
        # Biomolecules: Scientific Reports (2025), table 1.
        (1625, 1690, "amide I (proteins, amides)"),
        (1515, 1570, "amide II (proteins, amides)"),
        (1385, 1420, "COO⁻ stretch (fatty acids, amino acids)"),
        (1330, 1350, "CH₂ of side chains (collagen)"),
        (1230, 1320, "amide III (proteins)"),
        (1220, 1250, "PO₂⁻ stretch (nucleic acids, phospholipids)"),
        (1065, 1100, "PO₂⁻ stretch (nucleic acids, phospholipids)"),
        (1000, 1150, "C–O stretch (carbohydrates, alcohols)"),
        (955, 980, "phosphate stretch (nucleic acids, proteins)"),
        # Starch and minerals: Heritage Science (2020), table 6.
        (1625, 1660, "O–H bend (water)"),
        (1140, 1165, "C–O–C stretch (carbohydrates)"),
    ),
    minerals=(
        (1400, 1460, "carbonate stretch"),
        (1050, 1110, "Si–O stretch (silica, silicates)"),
        (865, 885, "carbonate bend"),
    ),
)
RAMAN = Correlations(
    (  # in cm⁻¹
        # Organic groups: Nanomaterials (2022), table 2, and Scientific Reports (2021), table 1.
        (3040, 3080, "aromatic C–H stretch"),
        (2830, 2990, "C–H stretch (alkyl chains, lipids)"),
        (1640, 1680, "C=C stretch (alkenes, unsaturated lipids)"),
        (1580, 1620, "aromatic ring stretch"),
        (775, 795, "O–P–O stretch (nucleic acids)"),
        # Connective tissue and bone: the study by shifted excitation (2012), tables 3 and 4.
        (1630, 1690, "amide I (proteins)"),
        (1505, 1535, "carotenoids"),
        (1430, 1470, "CH₂ or CH₃ bend"),
        (1405, 1430, "COO⁻ stretch"),
        (1330, 1350, "CH₂ wag"),
        (1230, 1300, "amide III (proteins)"),
        (1150, 1172, "carotenoids"),
        (1195, 1215, "tyrosine or hydroxyproline"),
        (1025, 1040, "phenylalanine or proline"),
        (995, 1010, "aromatic ring breathing (phenylalanine)"),
        (910, 945, "C–C stretch (proline, protein backbone)"),
        (845, 885, "C–C stretch (proline, hydroxyproline)"),
        (805, 825, "C–C or C–O–C stretch (collagen backbone)"),
        (750, 765, "ring breathing (tryptophan)"),
        # Cells: Scientific Reports (2020), table 2, and Chemical Science, table 1.
        (1720, 1750, "C=O stretch (esters)"),
        (1560, 1595, "ring stretch (guanine, adenine)"),
        (1478, 1495, "ring modes (nucleic acids)"),
        (1365, 1385, "glycosaminoglycans or nucleic acid bases"),
        (1290, 1320, "CH₂ twist (lipids)"),
        (1115, 1140, "C–C, C–O or C–N stretch (carbohydrates, proteins)"),
        (1085, 1105, "PO₂⁻ stretch (nucleic acids)"),
        (1050, 1070, "C–C stretch (lipids)"),
        (820, 860, "tyrosine"),
        (720, 745, "ring breathing (nucleic acid bases)"),
        (620, 660, "C–S stretch"),
        (490, 545, "S–S stretch"),
        (470, 492, "glycogen"),
    ),
    minerals=((1060, 1090, "carbonate stretch"), (950, 970, "phosphate stretch (apatite)")),  # as in bone
)
NEAR_INFRARED = Correlations(
    (  # in nm
        # Molecules (2020), table 1.
        (1160, 1230, "C–H second overtone"),
        (1355, 1400, "C–H combination"),
        (1470, 1570, "O–H first overtone (carbohydrates, alcohols)"),
        (1480, 1575, "N–H first overtone (proteins)"),
        (1660, 1790, "C–H first overtone"),
        (2035, 2065, "N–H combination (proteins)"),
        (2140, 2190, "amide combination (proteins)"),
        (2240, 2280, "O–H combination (carbohydrates, alcohols)"),
        (2280, 2305, "N–H combination (proteins)"),
        # AB Vista's guide.
        (1400, 1470, "O–H first overtone (water, alcohols)"),
        (1900, 1970, "O–H combination (water)"),
        (2065, 2130, "O–H combination (starch, alcohols)"),
        (2290, 2360, "C–H combination (oils, alkyl chains)"),
        # nirs4all.
        (950, 1000, "O–H second overtone (water, alcohols)"),
        (1010, 1050, "N–H second overtone"),
        (1125, 1160, "aromatic C–H second overtone"),
        (1660, 1695, "aromatic C–H first overtone"),
    ),
)


def possible_groups(measured: Spectra, position: float) -> list[str]:
    """What commonly gives a band at that position on these spectra's axis. It is empty for other kinds of axis."""
    axis = measured.x_quantity
    if axis == quantities.RAMAN_SHIFT:
        return RAMAN.at(position)
    if measured.y_quantity == quantities.INTENSITY:  # these may be emission lines, or Raman shifts called wavenumbers
        return []
    if position <= 0 or not x_converts(axis, quantities.WAVENUMBER):
        return []
    point = Spectra(np.array([position]), np.zeros((1, 1)), ("point",), x_quantity=axis)
    wavenumber = float(converted_axis(point, quantities.WAVENUMBER).x[0])
    return INFRARED.at(wavenumber) if wavenumber < _MID_INFRARED_ENDS else NEAR_INFRARED.at(1e7 / wavenumber)
