"""The `torch.distributed` that programs import. Its signatures and refusals are those of the Gloo backend."""
