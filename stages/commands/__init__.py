"""What the recognizers' stages share, and the parts of `params.yaml` and `dvc.yaml` that `--commands` adds."""
