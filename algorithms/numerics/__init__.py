"""What the kernels of several algorithms share."""
