"""The preprocessing steps, one a file. A new step is one more file, and one more entry in `STEPS`."""

import re
from dataclasses import replace

from analysis.errors import UserError
from analysis.steps.absorbance import Absorbance
from analysis.steps.baseline import Baseline
from analysis.steps.crop import Crop
from analysis.steps.despike import Despike
from analysis.steps.detrend import Detrend
from analysis.steps.msc import Msc
from analysis.steps.normalize import Normalize
from analysis.steps.savgol import SavitzkyGolay
from analysis.steps.snv import Snv
from analysis.steps.step import Step
from analysis.wording import listed

STEPS: dict[str, type[Step]] = {
    kind.name: kind for kind in (Crop, Absorbance, Despike, SavitzkyGolay, Baseline, Snv, Msc, Detrend, Normalize)
}

_BETWEEN_SETTINGS = re.compile(r",(?= ?[a-z])", re.IGNORECASE)  # a list of bands has commas of its own


def parse_step(text: str) -> Step:
    """Reads 'savgol:window=11,order=2,derivative=1' or 'snv:off', as `str(step)` writes them."""
    name, _, rest = " ".join(text.lower().split()).partition(":")
    if (name := name.strip().replace("normalise", "normalize")) not in STEPS:
        raise UserError(f"There is no step “{name[:40]}”. The steps are {listed(STEPS, len(STEPS))}.")
    step, settings = STEPS[name](), {}
    for setting in filter(None, map(str.strip, _BETWEEN_SETTINGS.split(rest.strip(", ")))):
        key, equals, value = map(str.strip, setting.partition("="))
        if setting == "off":
            step = replace(step, on=False)
        elif not equals:
            raise step.refusal(f"“{setting[:40]}” is not a setting. Write the step like {step}.")
        elif key in settings:
            raise step.refusal(f"{key[:40]} is given twice.")
        else:
            settings[key] = value
    return step.tuned(settings)
