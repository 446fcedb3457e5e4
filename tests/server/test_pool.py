import os
import signal
import time

from kgbot.server.pool import Pool


def test_a_pool_outlives_a_worker_that_is_killed_while_idle():
    pool = Pool(1)
    try:
        worker = pool.schedule(os.getpid).result()
        os.kill(worker, signal.SIGKILL)
        while pool._pool.active:
            time.sleep(0.05)
        assert pool.schedule(os.getpid).result() != worker
    finally:
        pool.stop()
