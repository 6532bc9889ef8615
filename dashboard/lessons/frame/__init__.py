"""What every lesson stands on: its declaration, the context it runs in, its drawings and the page around it."""
