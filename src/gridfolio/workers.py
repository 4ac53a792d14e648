"""Where batches of independent jobs run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager

from gridfolio.errors import InputError
from gridfolio.text import Text

_PATIENCE_SECONDS = 10


def executor(scheduler: str | None = None) -> AbstractContextManager[Executor]:
    """Local processes, one for each core, or the Dask cluster whose scheduler has this address.

    Jobs carry their own data, since a cluster's workers may not see this machine's files. An exception that leaves
    the block abandons the unfinished jobs.
    """
    return _local_processes() if scheduler is None else _cluster(scheduler)


@contextmanager
def _local_processes() -> Iterator[Executor]:
    # Unlike the standard library's, loky's processes do not run the user's script again when they start.
    from loky import ProcessPoolExecutor

    with ProcessPoolExecutor() as pool:
        try:
            yield pool
        except BaseException:
            pool.shutdown(kill_workers=True)
            raise


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError(
            Text(
                'A scheduler needs Dask. Install it with: pip install "gridfolio[dask]"',
                '使用调度器需要安装 Dask：pip install "gridfolio[dask]"',
            )
        ) from None
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise InputError(
            Text(
                f"No Dask scheduler answers at '{address}'. Check that it runs, and give the address that it printed "
                "when it started, such as tcp://HOST:8786.",
                f"“{address}”处的 Dask 调度器没有响应。请确认它已启动，并填写其启动时显示的地址，如 tcp://主机:8786。",
            )
        ) from None
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError(
                Text(
                    f"The Dask scheduler at '{address}' has no workers. Start one with: dask worker {address}",
                    f"“{address}”处的 Dask 调度器没有工作进程。请先启动：dask worker {address}",
                )
            ) from None
        with client.get_executor(pure=False) as jobs:  # type: ignore[no-untyped-call]
            try:
                yield jobs
            except BaseException as error:
                if client.status == "running" or not isinstance(error, Exception):
                    jobs.shutdown(wait=False)
                    raise
                raise InputError(
                    Text(
                        f"The Dask scheduler at '{address}' stopped answering. Start it, and run the command again.",
                        f"与“{address}”处的 Dask 调度器的连接已中断。请重新启动它，再运行本命令。",
                    )
                ) from None
