"""Training and evaluation of taggers. Training needs the `train` extra; evaluation does not."""
