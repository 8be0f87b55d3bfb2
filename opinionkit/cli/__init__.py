"""The `opinionkit` command. It imports nothing slow before it can be stopped quietly."""

import signal
import sys


class _Stopped(BaseException):
    """Unwinds the command, which removes drafts and stops workers.

    A SystemExit from inside a plugin would be taken for that plugin's fault.
    """


def main() -> None:
    # A job that a shell starts in the background is meant to stay deaf to Ctrl-C.
    heard = [it for it in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(it) != signal.SIG_IGN]
    received: list[int] = []

    def end_at_once_from_now() -> None:
        for number in heard:
            signal.signal(number, signal.SIG_DFL)

    def stop(number: int, _: object) -> None:
        end_at_once_from_now()
        received.append(number)
        sys.excepthook = lambda *_: None  # A library that is being imported may print the stop.
        # Python drops what a finaliser or a callback raises, and the command would go on.
        sys.unraisablehook = lambda _: signal.raise_signal(number)
        raise _Stopped

    end_at_once_from_now()
    from opinionkit.cli.commands import run_command

    try:
        try:
            for number in heard:
                signal.signal(number, stop)
            run_command()
        finally:
            end_at_once_from_now()
    except BaseException:
        # On its way here, the stop may have been turned into any other error.
        if received:
            sys.exit(128 + received[0])
        raise
