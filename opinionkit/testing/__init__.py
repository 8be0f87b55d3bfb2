"""The conformance suite that every plugin should pass, and the bundled ones do."""

from opinionkit.testing.suite import CheckResult, check_plugin, run_checks

__all__ = ["CheckResult", "check_plugin", "run_checks"]
