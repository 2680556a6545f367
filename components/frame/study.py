"""A scene as the study that Diagnose and the exports read."""

from analysis.study import Study
from components import params
from components.scene import Scene


def study_of(scene: Scene) -> Study:
    dataset, unknowns = scene.dataset, scene.unknowns
    return Study(
        dataset.name,
        dataset.spectra,
        unknowns.spectra if unknowns else None,
        scene.samples,
        scene.k,
        scene.view[params.FLIPS],
        (*(["These spectra are simulated."] if dataset.simulated else []), *scene.notes),
        scene.remember,
    )
