import os
import signal
import time

import pytest

from kgbot.errors import KgbotError
from kgbot.workers.pool import Pool, WorkerLostError


@pytest.mark.parametrize("fresh", [False, True])
def test_a_pool_outlives_a_worker_that_is_killed_while_idle(fresh):
    with Pool(1, fresh=fresh) as pool:
        worker = pool.start(os.getpid)()
        os.kill(worker, signal.SIGKILL)
        while pool.running:
            time.sleep(0.05)
        assert pool.start(os.getpid)() != worker
    with pytest.raises(KgbotError, match="worker processes failed"):
        pool.start(os.getpid)()


def test_a_crash_is_told_from_a_task_that_took_too_long():
    with Pool(1) as pool:
        for wait, status in (
            (pool.start(os._exit, 3), 3),
            (pool.start(time.sleep, 60, seconds=0.2), None),
        ):
            with pytest.raises(WorkerLostError) as loss:
                wait()
            assert loss.value.exit_status == status
