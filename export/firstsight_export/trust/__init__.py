"""`calibrate`: measuring how far a bundle's answers can be trusted."""
