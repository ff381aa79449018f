import signal

import pytest

from gridmill.runtime.interrupts import interrupts_held


def test_an_interrupt_waits_for_the_end_of_the_block():
    steps = []

    def work():
        with interrupts_held():
            signal.raise_signal(signal.SIGINT)
            steps.append("finished")

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)
    assert steps == ["finished"]
