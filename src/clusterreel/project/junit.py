"""A build as JUnit XML, which CI services show as tests. It has no clock, and quotes no cell."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from clusterreel.project.status import Status

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTED = frozendict(tests="testcase", failures="failure", errors="error", skipped="skipped")


def junit_xml(root: Path, statuses: Sequence[Status]) -> bytes:
    """A suite for each lesson, with a case for the lesson itself and one for each expectation."""
    suites = Element("testsuites", name="clusterreel")
    for status in statuses:
        suite = SubElement(suites, "testsuite", name=status.name)
        if status.error:
            _case(suite, "lesson", "error", [status.public_error(root)])
        else:
            # A difference may quote result.json, so it is left to the log.
            differs = ["The stored outputs differ from what the project gives."]
            _case(suite, "lesson", "failure", differs * bool(status.differences))
        for key in status.lesson.expect.changed():
            if status.error:
                _case(suite, f"expect.{key}", "skipped", ["The lesson failed."])
            else:
                _case(suite, f"expect.{key}", "failure", status.misses[key])
    for element in (suites, *suites):
        element.attrib |= {name: str(len([*element.iter(tag)])) for name, tag in _COUNTED.items()}
    indent(suites)
    xml: bytes = tostring(suites, "utf-8", xml_declaration=True)
    return xml + b"\n"


def _case(suite: Element, name: str, outcome: str, reasons: Sequence[str]) -> None:
    case = SubElement(suite, "testcase", classname=suite.attrib["name"], name=name)
    if reasons:
        text = _NOT_IN_XML.sub(" ", "\n".join(reasons))
        SubElement(case, outcome, message=text).text = text
