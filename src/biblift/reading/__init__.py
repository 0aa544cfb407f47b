"""Read: files, folders, archives and standard input become JSON records with their places."""
