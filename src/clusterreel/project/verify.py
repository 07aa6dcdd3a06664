"""`verify`: a lesson's files against its manifest, and against a second rendering."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from clusterreel.algorithms.core.baseline import BASELINE
from clusterreel.errors import InputError, OptionError
from clusterreel.installed import version_differences
from clusterreel.output.files import has_digest
from clusterreel.output.manifest import MANIFEST, Manifest
from clusterreel.output.recipe import InputFile, Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.output.store import INDEX
from clusterreel.progress import Progress
from clusterreel.project.check import fault_lines
from clusterreel.project.differences import listed, result_differences
from clusterreel.project.index import LESSONS, listed_lessons, other_lessons
from clusterreel.project.rebuild import ROLES, files_near, unpacked
from clusterreel.project.status import stored_result


@dataclass(frozen=True)
class Verifier:
    given: Mapping[str, Sequence[Path]]  # by role: the inputs that the user has named
    code: Sequence[Path]  # the files that the user lets us run
    rebuild: bool
    pool: OutputSettings
    quiet: bool

    def problems(self, folder: Path) -> dict[Path, list[str]]:
        """What is wrong with a lesson's folder, or with a build's and each lesson in it."""
        if (folder / MANIFEST).exists() or not (folder / INDEX).exists():
            return {folder: self._of_lesson(folder, alone=True)}
        faults = Manifest.read(folder, INDEX).faults(folder)
        problems = {folder: list(fault_lines(faults))}
        inputs: set[InputFile] = set()
        digests = {} if LESSONS in faults else listed_lessons(folder)
        # A lesson that failed or left the project is not listed, but it is published with the rest.
        for name in [*digests, *other_lessons(folder, digests)]:
            lesson = folder / name
            if not (lesson / MANIFEST).is_file():
                problems[lesson] = [f"missing: {MANIFEST}"]
            elif name in digests and not has_digest(lesson / MANIFEST, digests[name]):
                problems[lesson] = [f"altered: {MANIFEST}, which is not the one that was built"]
            else:
                problems[lesson] = self._of_lesson(lesson, alone=False)
                inputs.update(_recipe_of(Manifest.read(lesson), lesson).inputs)
        for role, paths in self.given.items():
            for path in paths:
                if not any(item.role == role and _is_meant(path, item) for item in inputs):
                    problems[folder].append(f"no lesson here was made from {path}")
        return problems

    def _of_lesson(self, folder: Path, alone: bool) -> list[str]:
        manifest = Manifest.read(folder)
        recipe = _recipe_of(manifest, folder)
        problems = list(fault_lines(manifest.faults(folder)))
        inputs = {}
        for role in ROLES:
            item = recipe.input(role)
            if item is None and alone and self.given[role]:
                raise OptionError(
                    role, f"does not apply: this lesson was made from no {role} file."
                )
            if item and (path := self._find(item, folder, alone)):
                inputs[role] = path
                if not has_digest(path, item.sha256):
                    problems.append(f"the input changed: {path} is not the recorded {role} file")
        if self.rebuild and recipe.input("baseline"):
            if not (folder / BASELINE).is_file():
                return [*problems, f"it cannot be rebuilt without its {BASELINE}"]
            inputs["baseline"] = folder / BASELINE
        if self.rebuild:
            problems += self._rebuilt(folder, manifest, recipe, inputs)
        return problems

    def _find(self, item: InputFile, folder: Path, alone: bool) -> Path | None:
        """The file given for this input or, for a rebuild, one of its name near by."""
        given = self.given[item.role]
        if alone and given:
            return given[-1]
        found = [path for path in given if _is_meant(path, item)]
        if not found and self.rebuild:
            if not item.name:
                raise InputError(f"{folder} was made from an array in Python: rebuild it there.")
            if not (found := files_near(folder, item.name)):
                raise InputError(
                    f"{folder} was made from {item.name}. To rebuild it, give that with "
                    f"--{item.role} FILE."
                )
        return min(found, key=lambda path: not has_digest(path, item.sha256), default=None)

    def _rebuilt(
        self, folder: Path, manifest: Manifest, recipe: Recipe, inputs: Mapping[str, Path]
    ) -> list[str]:
        contents = {role: path.read_bytes() for role, path in inputs.items()}
        progress = Progress(folder.absolute().name, quiet=self.quiet)
        code = {path.name: path for path in self.code}
        with unpacked(recipe, contents, code) as job, TemporaryDirectory() as temporary:
            again = job.lesson().save(
                Path(temporary, "lesson"),
                formats=job.output.formats,
                jobs=self.pool.jobs,
                scheduler=self.pool.scheduler,
                progress=progress,
            )
            was, now = manifest.files, Manifest.read(again).files
            differing = [name for name in was | now if was.get(name) != now.get(name)]
            if not differing:
                if versions := version_differences(manifest.versions):
                    progress.say(f"the same files, though made with {', '.join(versions)}")
                return []
            problems = [f"a rebuild differs in {listed(differing)}"]
            problems += (f"cause: {cause}" for cause in _causes(manifest, recipe, job.recipe()))
            with suppress(InputError):
                problems += result_differences(stored_result(folder), stored_result(again))
            return problems


def _recipe_of(manifest: Manifest, folder: Path) -> Recipe:
    if manifest.recipe is None:
        raise InputError(f"{folder / MANIFEST} has no recipe, so it is not a lesson's.")
    return manifest.recipe


def _is_meant(path: Path, item: InputFile) -> bool:
    return path.name == item.name or has_digest(path, item.sha256)


def _causes(manifest: Manifest, recorded: Recipe, rebuilt: Recipe) -> list[str]:
    changed = {
        item.name: item for item in set(recorded.inputs) ^ set(rebuilt.seen_from(recorded).inputs)
    }
    causes = [f"input: the {changed[name].role} file {name} changed" for name in sorted(changed)]
    causes += (f"library version: made with {d}" for d in version_differences(manifest.versions))
    return causes or [
        "settings: the inputs and library versions are the recorded ones, so the manifest's "
        "settings did not make these files, unless another kind of processor did"
    ]
