"""When things run: the command line and project set-up."""
