"""Teaching material: simulated gardens, real rule grids, lab checks and assignments."""
