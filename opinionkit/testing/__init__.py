"""For plugins' tests: the conformance suite that the bundled ones pass too, and `consult`."""

from opinionkit.testing.consulting import consult
from opinionkit.testing.suite import CheckResult, check_plugin, run_checks

__all__ = ["CheckResult", "check_plugin", "consult", "run_checks"]
