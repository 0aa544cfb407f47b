"""Running a stage as tasks over tables: in this process, in a pool, or on a cluster."""
