"""Work in other processes, so that every core is used and a crash costs one task.

- `pool.Pool`: the one process pool, for `kgbot tag`, `kgbot build` and the server
- `reading.read_files` and `analysing.through_workers`: documents through it, in their order
- `cluster.ClusterWorkers`: a Dask cluster in the place of `analysing.LocalWorkers`
- `tagging.tag_paths`: files to analyses without a workspace, which is `kgbot tag`
"""
