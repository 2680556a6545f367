"""A match as tables to download."""

from analysis.exports.tables import Table
from analysis.mixtures.matching import Match


def amounts_table(found: Match) -> Table:
    header = ["Sample", *(each.name for each in found.references), "Residual (RMS)", "Residual (share of the spectrum)"]
    columns = found.samples, found.amounts.tolist(), found.residual_sizes.tolist(), found.residual_shares.tolist()
    return header, [[name, *amounts, size, share] for name, amounts, size, share in zip(*columns, strict=True)]


def references_table(found: Match) -> Table:
    header = ["Reference", "Present", "Misfit", "Limit", "Reason"]
    return header, [
        [each.name, "yes" if each.present else "no", each.misfit, each.limit, each.reason] for each in found.references
    ]
