"""`verify`: checks a dataset's files against its manifest, and then proves what its rows claim."""
