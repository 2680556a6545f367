"""The lessons' mathematics: PCA done the slow, visible ways, on the same matrix as the fast one."""
