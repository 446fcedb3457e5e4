"""Work in other processes, so that every core is used and a crash costs one task.

- `pool.Pool`: the one process pool, for `kgbot tag`, `kgbot build` and the server
- `documents.read_files` and `analyse_the_rest`: documents through it, in their order
- `cluster.ClusterWorkers`: a Dask cluster in the place of `documents.Workers`
- `tagging.tag_paths`: files to analyses without a workspace, which is `kgbot tag`
"""
